"""Floors on public data, a little under what docs/relevance.md reports."""

import gzip
import importlib.util
import random

import numpy as np
import pytest
from support import command, servers

import hybrid

FLOORS = {
    "judged": {"known-films": 0.912, "new-films": 0.877, "rerank": 0.923},
    "cold": {"all": 0.877},
    "clicks": {"all": 0.884},
    "topics": {"all": 0.355},
    "titles-en": None,  # the suite's own bars
    "titles-zh": None,
}


@pytest.fixture(scope="module")
def scoring(shared):
    spec = importlib.util.spec_from_file_location("score", shared / "relevance/score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def build(*arguments):
    name = servers.unique_name()
    built = command.run("index", *arguments, *command.on(name, None))
    assert built.code == 0, built.stderr
    return hybrid.open(name)


class Suite:
    def __init__(self, scoring, folder):
        self.scoring = scoring
        self.suite, self.cases = scoring.load(folder)
        options = [part for option, path in self.suite["options"].items() for part in (option, folder / path)]
        self.index = build(folder / self.suite["catalog"], *options)

    def score(self, index=None, **fields):
        found = [(index or self.index).search(**case["request"] | fields).hits for case in self.cases]
        scores = self.scoring.score_cases(
            self.suite, self.cases, [[hit.id for hit in hits] for hits in found]
        )
        return self.scoring.group_means(self.cases, scores)


@pytest.fixture(scope="module")
def suites(scoring, shared):
    built = {}
    return lambda name: built.get(name) or built.setdefault(name, Suite(scoring, shared / "relevance" / name))


@pytest.mark.parametrize("name", FLOORS)
def test_the_floor_holds(suites, name):
    suite = suites(name)
    floors, scores = FLOORS[name] or suite.suite["bars"], suite.score()
    assert {group: score for group, score in scores.items() if score < floors[group]} == {}


def test_each_stage_beats_the_one_before(suites):
    bm25, knn, fused, ranked = (
        suites("judged").score(mode=mode) for mode in ("bm25", "knn", "fused", "ranked")
    )
    for group in ranked:
        assert ranked[group] > fused[group] > max(bm25[group], knn[group])


def test_twenty_judgments_do_no_harm_and_thousands_help(suites, shared, tmp_path):
    with gzip.open(shared / "data/msrd/judgments.tsv.gz", "rt", encoding="utf-8") as file:
        header, *rows = file
    chosen = random.Random(0).sample(sorted({row.split("\t")[0] for row in rows}), 20)
    few = tmp_path / "few.tsv"
    few.write_text(header + "".join(row for row in rows if row.split("\t")[0] in chosen), encoding="utf-8")
    cold = suites("cold")
    none = cold.score()["all"]
    assert cold.score(build(shared / "data/msrd/movies.jsonl.gz", "--judgments", few))["all"] > none - 0.001
    assert cold.score(suites("judged").index)["all"] > none + 0.015


def test_a_user_does_not_disturb_typed_titles(suites):
    titles = suites("titles-en")
    anonymous, personal = titles.score(), titles.score(user="414")
    assert all(personal[group] >= anonymous[group] - 0.005 for group in anonymous)


@pytest.mark.parametrize("vectors", ["fused", "word2vec", "doc2vec"])
def test_funny_is_near_comedies_with_every_kind_of_vectors(suites, shared, vectors):
    catalogue = shared / "data/ml-latest-small/movies.csv"
    index = suites("titles-en").index if vectors == "fused" else build(catalogue, "--vectors", vectors)
    hits = index.search("funny", mode="knn", k=20).hits
    assert np.mean(["Comedy" in hit.genres for hit in hits]) > 0.6


def test_pronounceable_nonsense_seldom_finds_anything(suites):
    """A few such words are real names, or one slip from a common word."""
    rng = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = [
        "".join(rng.choices(syllables, k=rng.randint(3, 4))) + rng.choice(["", "k", "n"]) for _ in range(1000)
    ]
    assert sum(bool(suites("cold").index.search(word).hits) for word in words) <= 10
