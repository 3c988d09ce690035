"""Choosing, loading and running a pretrained model."""

import json
import stat
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

import hybrid
from hybrid.encoders.pretrained import cache
from hybrid.encoders.pretrained.choice import ENGLISH, MULTILINGUAL, choose_encoder
from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.encoders.pretrained.load import load
from hybrid.errors import InputError
from hybrid.schema.movie import Movie

TEXTS = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
COOK = "a rodent who secretly cooks French food"


def encode(encoder, texts):
    return np.concatenate(list(encoder.encode_documents(texts)))


@pytest.fixture(scope="module")
def english():
    return load(ENGLISH)


@pytest.fixture
def folder(english, tmp_path):
    """The English model as an ONNX export."""
    source, folder = Path(try_to_load_from_cache(ENGLISH, "config.json")).parent, tmp_path / "model"
    (folder / "1_Pooling").mkdir(parents=True)
    for name in ("config.json", "tokenizer.json", "modules.json", "1_Pooling/config.json"):
        (source / name).copy(folder / name)
    english.graph.tofile(folder / "model_int8.onnx")
    return folder


@pytest.fixture
def encoded(monkeypatch):
    """Every text that is encoded as a film."""
    texts, encode_documents = [], Encoder.encode_documents
    monkeypatch.setattr(
        Encoder, "encode_documents", lambda self, given: texts.extend(given) or encode_documents(self, given)
    )
    return texts


def test_the_graph_gives_the_cosines_that_sentence_transformers_documents(english):
    a, b, c = encode(english, TEXTS)
    assert [a @ b, a @ c, b @ c] == pytest.approx([0.666, 0.105, 0.141], abs=0.02)
    assert not english.multilingual


def test_a_vector_does_not_depend_on_its_neighbours(english):
    assert (encode(english, TEXTS[:1]) == encode(english, ["long " * 300, *TEXTS])[1]).all()


def test_a_query_is_read_past_the_models_length(english):
    start, (shark,) = "A quiet village in the hills. " * 50, encode(english, ["a shark attack"])
    ending = "A shark attacks the swimmers. " * 40
    assert english.encode_query(start + ending) @ shark > english.encode_query(start * 2) @ shark + 0.3


def test_a_folders_pooling_and_prefixes_are_honoured(english, folder):
    settings = folder / "config_sentence_transformers.json"
    settings.write_text(json.dumps({"prompts": {"query": "query: ", "document": "passage: "}}))
    prefixed = load(str(folder))
    assert prefixed.encode_query("a dog") == pytest.approx(english.encode_query("query: a dog"))
    assert encode(prefixed, ["a dog"]) == pytest.approx(encode(english, ["passage: a dog"]))
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    by_first_token = load(str(folder))
    assert by_first_token.encode_query("a dog") @ prefixed.encode_query("a dog") < 0.9
    assert len({english.digest, prefixed.digest, by_first_token.digest}) == 3


@pytest.mark.parametrize("file", ["model_int8.onnx", "tokenizer.json", "1_Pooling/config.json"])
def test_a_damaged_folder_is_named(folder, file):
    (folder / file).write_text("{}")
    with pytest.raises(InputError, match=r"Cannot use the encoder .*model"):
        load(str(folder))


@pytest.mark.parametrize(
    ("plot", "name"),
    [
        ("A sheriff hunts the shark that is eating the bathers of his island.", ENGLISH),
        ("Robots fight aliens.", ENGLISH),
        ("Un jefe de policía persigue al tiburón que devora a los bañistas de su isla.", MULTILINGUAL),
        ("警长追捕一条吃人的大白鲨。", MULTILINGUAL),
        ("", None),
    ],
)
def test_auto_goes_by_the_language_of_the_plots(go_offline, plot, name):
    go_offline()
    encoder, notes = choose_encoder("auto", [Movie("1", "Film", plot=plot)])
    assert encoder is None and [name in note for note in notes] == [True] * bool(name)


def test_offline_auto_goes_on_and_a_named_encoder_fails(films, go_offline, run_hybrid, index_name, tmp_path):
    go_offline()
    (catalogue := tmp_path / "films.json").write_text(json.dumps(films))
    built = run_hybrid("index", catalogue, "--index", index_name, "--encoder", "auto")
    assert built.code == 0 and "Cannot download" in built.stdout + built.stderr
    with pytest.raises(InputError, match=f"Cannot download the encoder {MULTILINGUAL}"):
        hybrid.build(films, index_name, encoder="multilingual")
    assert hybrid.open(index_name).search("deep water").hits


def test_a_rebuild_needs_no_network_and_encodes_only_what_changed(films, es, index_name, go_offline, encoded):
    hybrid.build(films, index_name, es, encoder="auto")
    go_offline()
    encoded.clear()
    index = hybrid.build([*films[1:], films[0] | {"plot": f"A tale of {index_name}."}], index_name, es)
    assert len(encoded) == 1 and index_name in encoded[0]
    assert index.search(COOK).hits[0].title == "Small Kitchen"


def test_a_rebuild_outlives_the_folder_and_a_damaged_cache(films, folder, index_name, tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_HOME", str(tmp_path / "home"))
    hybrid.build(films, index_name, encoder=folder)
    folder.rename(tmp_path / "elsewhere")
    vectors = tmp_path / "home/embeddings/vectors.sqlite"
    assert stat.S_IMODE(vectors.parent.stat().st_mode) == 0o700
    vectors.write_bytes(b"damaged" * 999)
    assert hybrid.build(name=index_name).search(COOK).hits[0].title == "Small Kitchen"
    assert vectors.read_bytes().startswith(b"SQLite")


def test_the_cache_evicts_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_VECTORS", 2)

    def at(time):
        monkeypatch.setattr(cache.time, "time", lambda: time)
        return cache.VectorCache(tmp_path / "vectors")

    at(1).put([b"a", b"b"], [b"A", b"B"])
    assert dict(at(2).get([b"a"])) == {b"a": b"A"}
    at(3).put([b"c"], [b"C"])
    at(3).trim()
    assert dict(at(4).get([b"a", b"b", b"c"])) == {b"a": b"A", b"c": b"C"}
