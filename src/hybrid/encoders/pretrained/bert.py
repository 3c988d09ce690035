"""The int8 ONNX graph of a BERT-style model, built from its weights.

It takes one unpadded text, so it needs no attention mask, and it uses onnxruntime's fused operators.
"""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from hybrid.schema.arrays import Floats

MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert", "mpnet")
_FUSED = "com.microsoft"
# Weights keep to seven bits: without VNNI, x86 adds pairs of products in 16 bits, and eight would overflow.
_WEIGHT_LEVELS, _TABLE_LEVELS = 63, 127
_SMALL = 384  # dimensions
_RENAMED = {
    r"^(bert|roberta|mpnet)\.": "",  # a checkpoint that was saved with a task's head
    r"attn\.q": "self.query",  # the rest are MPNet's
    r"attn\.k": "self.key",
    r"attn\.v": "self.value",
    r"attn\.o": "output.dense",
    r"attention\.LayerNorm": "attention.output.LayerNorm",
}
_RELATIVE = "encoder.relative_attention_bias.weight"


def can_build(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in MODEL_TYPES
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def first_position(config: Mapping[str, Any]) -> int:
    """RoBERTa and its kin count positions from past the padding token."""
    return int(config.get("pad_token_id", 1)) + 1 if config.get("model_type") in MODEL_TYPES[1:] else 0


def build(config: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> bytes:
    """input_ids (1 x tokens) -> last_hidden_state (1 x tokens x dimensions)"""
    graph = _Graph(config, weights)
    hidden = graph.embeddings()
    for layer in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{layer}")
    graph.nodes.append(helper.make_node("Identity", [hidden], ["last_hidden_state"]))
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    states = helper.make_tensor_value_info(
        "last_hidden_state", TensorProto.FLOAT, [1, "tokens", config["hidden_size"]]
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", [ids], [states], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def _as_in_bert(name: str) -> str:
    for pattern, replacement in _RENAMED.items():
        name = re.sub(pattern, replacement, name)
    return name


def _quantise(rows: Floats, levels: int) -> tuple[np.ndarray, Floats]:
    """Each row as int8, and its scale."""
    scales = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-12) / levels
    scaled = rows / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales.astype(np.float32)


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> None:
        self.config = config
        self.weights = {_as_in_bert(name): array for name, array in weights.items()}
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def embeddings(self) -> str:
        table, scales = _quantise(self._weight("embeddings.word_embeddings.weight"), _TABLE_LEVELS)
        words = self._node("Cast", self._node("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        words = self._node("Mul", words, self._node("Gather", scales[:, None], "input_ids"))
        places = self._weight("embeddings.position_embeddings.weight")[first_position(self.config) :]
        if (types := "embeddings.token_type_embeddings.weight") in self.weights:
            places = places + self._weight(types)[0]
        length = self._node("Shape", "input_ids", start=1)
        used = self._node("Slice", places[None], np.array([0]), length, np.array([1]))
        return self._add_and_normalise(words, used, "embeddings")

    def layer(self, hidden: str, name: str) -> str:
        attended = self._attention(hidden, f"{name}.attention.self")
        attended = self._dense(attended, f"{name}.attention.output.dense")
        hidden = self._add_and_normalise(attended, hidden, f"{name}.attention.output")
        wide = self._node("Gelu", self._dense(hidden, f"{name}.intermediate.dense"), domain=_FUSED)
        return self._add_and_normalise(self._dense(wide, f"{name}.output.dense"), hidden, f"{name}.output")

    def _attention(self, hidden: str, name: str) -> str:
        roles, heads = (
            [f"{name}.{role}" for role in ("query", "key", "value")],
            self.config["num_attention_heads"],
        )
        if _RELATIVE in self.weights:  # the quicker operator below takes no bias by position
            inputs = [*(self._dense(hidden, role) for role in roles), "", "", self._relative_bias]
            return self._node("MultiHeadAttention", *inputs, domain=_FUSED, num_heads=heads)
        weight, bias = (
            np.concatenate([self._weight(f"{role}.{part}") for role in roles]) for part in ("weight", "bias")
        )
        matrix, scales = _quantise(weight, _WEIGHT_LEVELS)
        levels, scale, zero = outputs = [f"{name}.{part}" for part in ("levels", "scale", "zero")]
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [hidden], outputs))
        return self._node(
            "QAttention", levels, matrix.T, bias, scale, scales, "", zero, domain=_FUSED, num_heads=heads
        )

    @cached_property
    def _relative_bias(self) -> str:
        """1 x heads x tokens x tokens. As in T5, distances from 8 to 128 share eight buckets each way."""
        places = np.arange(self.config["max_position_embeddings"])
        ahead = places - places[:, None]
        far = 8 + (2 * np.log2(np.maximum(abs(ahead), 8) / 8)).astype(int)
        buckets = 16 * (ahead > 0) + np.where(abs(ahead) < 8, abs(ahead), np.minimum(far, 15))
        length = self._node("Shape", "input_ids", start=1)
        square = self._node("Concat", length, length, axis=0)
        used = self._node("Slice", buckets.astype(np.int32), np.array([0, 0]), square)
        return self._node("Gather", self._weight(_RELATIVE).T[None], used, axis=2)

    def _dense(self, hidden: str, name: str) -> str:
        matrix, scales = _quantise(self._weight(f"{name}.weight"), _WEIGHT_LEVELS)
        bias = self._weight(f"{name}.bias")
        if self.config["hidden_size"] <= _SMALL:
            return self._node("DynamicQuantizeMatMul", hidden, matrix.T, scales, "", bias, domain=_FUSED)
        # In larger models a few tokens have huge activations, so each token needs a scale of its own.
        largest = self._node("ReduceMax", self._node("Abs", hidden), axes=[-1])
        scaled = self._node("Div", hidden, largest)
        product = self._node("DynamicQuantizeMatMul", scaled, matrix.T, scales, domain=_FUSED)
        return self._node("Add", self._node("Mul", product, largest), bias)

    def _add_and_normalise(self, hidden: str, residual: str, name: str) -> str:
        gain, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self.config.get("layer_norm_eps", 1e-12)
        return self._node(
            "LayerNormalization", self._node("Add", hidden, residual), gain, bias, epsilon=epsilon
        )

    def _weight(self, name: str) -> Floats:
        return self.weights[name].astype(np.float32, copy=False)

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name
