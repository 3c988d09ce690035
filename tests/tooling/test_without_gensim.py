"""A bare `pip install` has no gensim."""

import sys

import pytest

import hybrid
from hybrid import sample


@pytest.fixture(autouse=True)
def without_gensim(monkeypatch):
    for name in ("gensim", "gensim.models"):
        monkeypatch.setitem(sys.modules, name, None)


def test_a_build_skips_two_stages_in_one_line(run_hybrid, index_name):
    built = run_hybrid("index", sample.FILMS, "--index", index_name)
    assert built.code == 0
    [line] = [line for line in built.stderr.splitlines() if "gensim" in line]
    assert "stages 1 and 2" in line
    hits = hybrid.open(index_name).search("time travel", mode="knn", k=5).hits
    assert "Back to the Future" in [hit.title for hit in hits]


@pytest.mark.parametrize("kind", ["word2vec", "doc2vec"])
def test_vectors_that_need_it_say_how_to_get_it(run_hybrid, index_name, kind):
    refused = run_hybrid("index", sample.FILMS, "--vectors", kind, "--index", index_name)
    assert refused.code == 2
    assert "scripts/install-gensim" in refused.stderr
