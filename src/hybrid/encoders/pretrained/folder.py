"""Reads a model's folder, as sentence-transformers or an ONNX export lays it out."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, cast, get_args

import msgspec
import numpy as np
from safetensors.numpy import load_file
from xxhash import xxh3_128

from hybrid.encoders.pretrained import bert
from hybrid.encoders.pretrained.encoder import Encoder, Pooling

SETTINGS = [
    *("config.json", "tokenizer.json", "tokenizer_config.json", "modules.json", "*Pooling/config.json"),
    *("sentence_bert_config.json", "config_sentence_transformers.json"),
]
_INT8 = ["onnx/model_quantized.onnx", "onnx/model_int8.onnx", "model_quantized.onnx", "model_int8.onnx"]
_SAFETENSORS = "model.safetensors"
_FLOAT = ["onnx/model.onnx", "model.onnx"]
_MOST_TOKENS = 512
_SAMPLES = ("他们在沙漠里寻找宝藏", "Они ищут сокровище")

# Families whose prefixes or pooling are given only in their model cards.
_CONVENTIONS: dict[str, dict[str, Any]] = {
    r"\be5-(small|base|large)": {"query_prefix": "query: ", "document_prefix": "passage: "},
    r"\bbge-": {"pooling": "cls"},
    r"\b(bge-\w+-en|arctic-embed-(xs|s|m|l)$|mxbai-embed-large)": {
        "pooling": "cls",
        "query_prefix": "Represent this sentence for searching relevant passages: ",
    },
    r"\bnomic-embed-text": {"query_prefix": "search_query: ", "document_prefix": "search_document: "},
}


def weight_files(folder: Path) -> list[str]:
    """The files that could hold this model's weights, best first."""
    return [*_INT8, *([_SAFETENSORS] if bert.can_build(_json(folder / "config.json")) else []), *_FLOAT]


def read(folder: Path, name: str) -> Encoder:
    """Raises whatever its libraries do about a file that they cannot use."""
    config = _json(folder / "config.json")
    tokenizer = np.fromfile(folder / "tokenizer.json", np.uint8)
    settings = _conventions(f"{config.get('_name_or_path', '')} {name}") | _declared(folder, config)
    encoder = Encoder(name, _graph(folder, config), tokenizer, **settings)
    digest = xxh3_128(msgspec.json.encode(settings, order="sorted"))
    digest.update(encoder.graph.data)
    digest.update(tokenizer.data)
    return replace(
        encoder,
        dimensions=len(encoder.encode_query("a film")),
        # A vocabulary for one language spells the others letter by letter, if at all.
        multilingual=any(len(encoder.tokens(text)) < 0.8 * len(text.replace(" ", "")) for text in _SAMPLES),
        digest=digest.hexdigest(),
    )


def _graph(folder: Path, config: dict[str, Any]) -> np.ndarray:
    for file in weight_files(folder):
        if (path := folder / file).is_file():
            graph = bert.build(config, load_file(path)) if file == _SAFETENSORS else path.read_bytes()
            return np.frombuffer(graph, np.uint8)
    raise ValueError(f"it has no ONNX file, nor the {_SAFETENSORS} of a BERT, RoBERTa or MPNet model")


def _conventions(names: str) -> dict[str, Any]:
    found = (settings for family, settings in _CONVENTIONS.items() if re.search(family, names, re.IGNORECASE))
    return {key: value for settings in found for key, value in settings.items()}


def _declared(folder: Path, config: dict[str, Any]) -> dict[str, Any]:
    lengths = [
        _json(folder / "sentence_bert_config.json").get("max_seq_length"),
        _json(folder / "tokenizer_config.json").get("model_max_length"),
        config.get("max_position_embeddings", _MOST_TOKENS) - bert.first_position(config),
    ]
    settings: dict[str, Any] = {"max_tokens": int(min(_MOST_TOKENS, *filter(None, lengths)))}
    prompts = _json(folder / "config_sentence_transformers.json").get("prompts") or {}
    if prefix := prompts.get("query"):
        settings["query_prefix"] = prefix
    if prefix := prompts.get("document") or prompts.get("passage"):
        settings["document_prefix"] = prefix
    for module in _json(folder / "modules.json"):
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            settings["pooling"] = _pooling(_json(folder / module["path"] / "config.json"))
        elif kind not in ("Transformer", "Normalize"):
            raise ValueError(f"its {kind} module is not supported")
    return settings


def _pooling(config: dict[str, Any]) -> Pooling:
    """Written as {"pooling_mode": "cls"}, or as {"pooling_mode_cls_token": true}."""
    flags = [key.split("_")[2] for key, on in config.items() if key.startswith("pooling_mode_") and on]
    mode = config.get("pooling_mode") or " and ".join(flags)
    if mode not in get_args(Pooling.__value__):
        raise ValueError(f"its pooling ({mode or 'not given'}) is not supported")
    return cast(Pooling, mode)


def _json(path: Path) -> Any:
    return msgspec.json.decode(path.read_bytes()) if path.is_file() else {}
