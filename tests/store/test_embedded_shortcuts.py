"""A large catalogue takes shortcuts: pruned BM25, which must stay exact, and quantised kNN."""

import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from support.planted import Oracle, film, ids, pack, random_films, random_filter, random_text_retriever

from hybrid.schema.arrays import unit
from hybrid.schema.filters import ALL, DocIds, Not, Range
from hybrid.store import bundle
from hybrid.store.embedded.segment import Segment
from hybrid.store.embedded.vectors import QUANTISE_FROM
from hybrid.store.retrieval import Retrieval, TextRetriever, VectorRetriever

COUNT = QUANTISE_FROM + 4000


@pytest.mark.parametrize("priors", ["falling", "shuffled"])
def test_pruning_never_changes_the_text_retriever(priors):
    rng = random.Random(5)
    films = random_films(8000, lengths=[1, 4, 9, 45])
    if priors == "shuffled":  # as among live updates
        for each in films:
            each.prior = rng.random()
    segment, oracle = Segment.of(pack(films), lazy=True), Oracle(films)
    assert segment.text.common
    for _ in range(50):
        request = Retrieval(random_filter(rng, len(films)), random_text_retriever(rng))
        oracle.check_text(request, segment.retrieve(request))


def test_an_obscure_film_can_win_on_a_common_word():
    films = [film(f"m{doc_id}", doc_id, "drama and so on", prior=1 - doc_id / 9000) for doc_id in range(9000)]
    for each in films[::2]:
        each.words = ["other"]
    films[-1].words = ["drama"] * 9
    answer = Segment.of(pack(films)).retrieve(
        Retrieval(ALL, TextRetriever({"drama": 8.0}, 3, prior_weight=3))
    )
    assert ids(answer.text) == ["m8999", "m1", "m3"]


@pytest.fixture(scope="module")
def films():
    """Text vectors with no clusters at all; taste vectors of very unequal length, which some films lack."""
    rng = np.random.default_rng(0)
    films = pack([film(f"m{doc_id}", doc_id, "", year=1900 + doc_id % 100) for doc_id in range(COUNT)])
    lengths = rng.lognormal(size=(COUNT, 1)) * (rng.random((COUNT, 1)) < 0.9)
    films.vectors = {
        "text": unit(rng.standard_normal((COUNT, 128), np.float32)),
        "taste": (rng.standard_normal((COUNT, 33)) * lengths).astype(np.float32),
    }
    return films


@pytest.fixture(scope="module")
def quantised(films, tmp_path_factory):
    path = tmp_path_factory.mktemp("segment") / "films"
    bundle.save(Segment.of(films), path)
    segment = bundle.load(Segment, path)
    assert all(index.codes is not None for index in segment.vectors.values())
    return segment


@pytest.mark.parametrize("space", ["text", "taste"])
@pytest.mark.parametrize("years", [None, 50, 5, 1])
def test_approximate_knn_keeps_the_exact_top_ten(films, quantised, space, years):
    vectors = films.vectors[space]
    wanted = Range("year", lte=1899 + years) if years else ALL
    eligible = (vectors.any(axis=1) & (np.arange(COUNT) % 100 < (years or 100))).nonzero()[0]
    kept = []
    for query in np.random.default_rng(1).standard_normal((30, vectors.shape[1]), np.float32):
        records = quantised.retrieve(Retrieval(wanted, None, [VectorRetriever(space, query, 10)])).vectors[0]
        rows = [int(movie_id[1:]) for movie_id in ids(records)]
        assert len(rows) == 10 and np.isin(rows, eligible).all()
        kept.append(np.isin(rows, eligible[np.argsort(-(vectors @ query)[eligible])[:10]]).mean())
    assert np.mean(kept) >= 0.95


def test_a_wide_filter_that_leaves_out_the_nearest_films_still_gives_the_best_of_the_rest(films, quantised):
    vectors = films.vectors["text"]
    query = vectors[vectors.any(axis=1)][0]
    order = np.argsort(-(vectors @ query))
    wanted = Not(DocIds(np.sort(films.doc_ids[order[:300]])))
    found = quantised.retrieve(Retrieval(wanted, None, [VectorRetriever("text", query, 10)])).vectors[0]
    rows = [int(movie_id[1:]) for movie_id in ids(found)]
    assert len(rows) == 10 and np.isin(rows, order[300:330]).all()


def test_the_coarse_codes_of_a_huge_catalogue_keep_the_top_ten_of_word_sums(films, monkeypatch):
    """They need the structure that text has: on pure noise they keep about 0.9."""
    monkeypatch.setattr("hybrid.store.embedded.vectors.COARSEN_FROM", COUNT)
    rng = np.random.default_rng(2)
    words = rng.standard_normal((10_000, 128), np.float32)
    titles = unit(words[rng.integers(len(words), size=(COUNT, 4))].sum(axis=1))
    segment = Segment.of(replace(films, vectors={"text": titles}))
    assert segment.vectors["text"].codes.size < 32 * COUNT
    kept = []
    for query in words[rng.integers(len(words), size=(30, 2))].sum(axis=1):
        found = ids(segment.retrieve(Retrieval(ALL, None, [VectorRetriever("text", query, 10)])).vectors[0])
        kept += [f"m{row}" in found for row in np.argsort(-(titles @ query))[:10]]
    assert np.mean(kept) >= 0.95


@pytest.mark.parametrize("years", [1, 10, 20, 60])
def test_a_filter_on_a_huge_catalogue_keeps_the_top_ten_of_word_sums(films, monkeypatch, tmp_path, years):
    monkeypatch.setattr("hybrid.store.embedded.vectors.ROW_CODES_FROM", COUNT // 2)
    monkeypatch.setattr("hybrid.store.embedded.vectors._WORTH_CODES", 3)  # ten years then use the row codes
    rng = np.random.default_rng(3)
    words = rng.standard_normal((3000, 128), np.float32)
    titles = unit(words[rng.integers(len(words), size=(COUNT, 4))].sum(axis=1))
    titles[::13] = 0
    bundle.save(Segment.of(replace(films, vectors={"text": titles})), tmp_path / "films")
    segment = bundle.load(Segment, tmp_path / "films")
    assert segment.vectors["text"].row_codes is not None
    eligible, kept = (titles.any(axis=1) & (np.arange(COUNT) % 100 < years)).nonzero()[0], []
    for query in words[rng.integers(len(words), size=(30, 2))].sum(axis=1):
        request = Retrieval(
            Range("year", lte=1899 + years), None, [VectorRetriever("text", query, 10, floor=None)]
        )
        rows = [int(movie_id[1:]) for movie_id in ids(segment.retrieve(request).vectors[0])]
        assert len(set(rows)) == 10 and np.isin(rows, eligible).all()
        kept.append(np.isin(rows, eligible[np.argsort(-(titles[eligible] @ query))[:10]]).mean())
    assert np.mean(kept) >= 0.95


COUNTING_THREADS = """
import os, pathlib, sys, faiss
from hybrid.schema.filters import ALL, Range
from hybrid.store import bundle
from hybrid.store.embedded import vectors
from hybrid.store.embedded.segment import Segment
from hybrid.store.retrieval import Retrieval, VectorRetriever
vectors._WORTH_CODES = 3  # so that these few films take a huge catalogue's way
faiss.omp_set_num_threads(2)
segment, threads = bundle.load(Segment, pathlib.Path(sys.argv[1])), os.listdir("/proc/self/task")
for space, index in segment.vectors.items():
    for wanted in ALL, *(Range("year", lte=year) for year in (1900, 1909, 1959)):
        segment.retrieve(Retrieval(wanted, None, [VectorRetriever(space, index.vectors[1], 10)]))
print(len(os.listdir("/proc/self/task")) - len(threads))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="threads are counted in /proc")
def test_knn_starts_no_threads(films, monkeypatch, tmp_path):
    """faiss's would spin between queries, and take the cores of a server's other workers."""
    monkeypatch.setattr("hybrid.store.embedded.vectors.ROW_CODES_FROM", COUNT // 2)
    bundle.save(Segment.of(films), tmp_path / "films")
    command = [sys.executable, "-c", COUNTING_THREADS, tmp_path / "films"]
    assert subprocess.check_output(command, text=True) == "0\n"


def test_asking_for_more_neighbours_than_there_are_gives_them_all(quantised, films):
    retriever = VectorRetriever("text", films.vectors["text"][0], 10_000, floor=None)
    assert (
        len(set(quantised.retrieve(Retrieval(Range("year", lte=1909), None, [retriever])).vectors[0]))
        == COUNT // 10
    )


def test_the_same_films_give_the_same_bytes(films, quantised):
    assert b"".join(bundle.pieces(Segment.of(films))) == b"".join(bundle.pieces(quantised))
