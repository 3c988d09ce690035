"""Floors on public data, a little under what docs/relevance.md reports."""

import importlib.util
import random
from functools import cache

import numpy as np
import pytest
from support import command, servers

import hybrid

FLOORS = {
    "judged": {"known-films": 0.910, "new-films": 0.877, "rerank": 0.923},
    "cold": {"all": 0.878},
    **dict.fromkeys(["titles-en", "titles-zh", "typing", "intent", "intent-zh"]),  # the suites' own goals
}


@pytest.fixture(scope="module")
def scoring(shared):
    spec = importlib.util.spec_from_file_location("score", shared / "relevance/score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache  # several suites have the same files
def build(*arguments):
    name = servers.unique_name()
    built = command.run("index", *arguments, *command.on(name, None))
    assert built.code == 0, built.stderr
    return hybrid.open(name)


class Suite:
    def __init__(self, scoring, folder):
        self.scoring = scoring
        self.suite, self.cases = scoring.load(folder)
        files = self.suite.get("options", {})
        options = [part for option, path in files.items() for part in (option, (folder / path).resolve())]
        self.index = build((folder / self.suite["catalog"]).resolve(), *options)

    def score(self, index=None, every=1, **fields):
        cases = self.cases[::every]
        found = [(index or self.index).search(**case["request"] | fields).hits for case in cases]
        scores = self.scoring.score_cases(self.suite, cases, [[hit.id for hit in hits] for hits in found])
        return self.scoring.group_means(cases, scores)


@pytest.fixture(scope="module")
def suites(scoring, shared):
    return lambda name: Suite(scoring, shared / "relevance" / name)


@pytest.mark.parametrize("name", [pytest.param("judged", marks=pytest.mark.slow), *list(FLOORS)[1:]])
def test_the_floor_holds(suites, name):
    suite = suites(name)
    floors, scores = FLOORS[name] or suite.suite["bars"], suite.score()
    assert {group: score for group, score in scores.items() if score < floors[group]} == {}


@pytest.mark.slow
def test_the_ranker_beats_each_stage_before_it(suites):
    bm25, knn, fused, ranked = (
        suites("judged").score(every=5, mode=mode) for mode in ("bm25", "knn", "fused", "ranked")
    )
    for group in ranked:
        assert ranked[group] > max(fused[group], bm25[group], knn[group])


@pytest.mark.slow
def test_thousands_of_judgments_help(suites):
    cold = suites("cold")
    assert cold.score(suites("judged").index, every=3)["all"] > cold.score(every=3)["all"] + 0.015


@pytest.mark.slow
@pytest.mark.parametrize("query", ["", "2019 romance movies", "horror before 1980"])
def test_labels_do_not_put_obscure_films_first_in_a_list_without_words(suites, query):
    votes = [hit.votes or 0 for hit in suites("judged").index.search(query).hits]
    assert np.median(votes) > 1000


def test_a_user_does_not_disturb_typed_titles(suites):
    titles = suites("titles-en")
    anonymous, personal = titles.score(every=3), titles.score(every=3, user="414")
    assert all(personal[group] >= anonymous[group] - 0.005 for group in anonymous)


def test_funny_is_near_comedies(suites):
    hits = suites("titles-en").index.search("funny", mode="knn", k=20).hits
    assert np.mean(["Comedy" in hit.genres for hit in hits]) > 0.6


def test_pronounceable_nonsense_seldom_finds_anything(suites):
    """A few such words are real names, or one slip from a common word."""
    rng = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = [
        "".join(rng.choices(syllables, k=rng.randint(3, 4))) + rng.choice(["", "k", "n"]) for _ in range(1000)
    ]
    index = suites("cold").index
    assert sum(bool(index.search(word).hits) for word in words) <= 10
