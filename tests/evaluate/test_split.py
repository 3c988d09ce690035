"""Nothing that is scored was trained on."""

import random

import pytest

from hybrid.analysis.query_keys import query_key, trained_queries
from hybrid.errors import InputError
from hybrid.evaluate.split import split
from hybrid.schema.dataset import Dataset, Impression, Judged


def judged(*queries):
    return [Judged(query, {0: 1}) for query in queries]


def trained_on(judgments=(), clicks=()):
    return trained_queries(Dataset([], judgments=judgments, clicks=clicks))


def keys(entries):
    return {query_key(entry.query) for entry in entries}


def test_overlap_is_seen_through_case_accents_punctuation_and_script():
    trained = trained_on(judged("Amélie", "spider-man", "无间道"), [Impression("HEAT", (0,), (0,))])
    found = split(judged("amelie", "Spider  Man!", "無間道", "heat", "heat 2"), trained, None, 0)
    assert ([entry.query for entry in found.test], found.train) == (["heat 2"], None)
    assert found.counts.overlapping == 4


def test_many_new_queries_are_scored_on_the_index_however_many_others_overlap():
    given = judged(*map(str, range(3000)))
    found = split(given, trained_on(given[100:]), None, 0)
    assert (keys(found.test), found.train) == (keys(given[:100]), None)


@pytest.mark.parametrize("seed", range(40))
def test_no_scored_query_reaches_the_model_that_is_scored(seed):
    rng = random.Random(seed)
    spellings = [f"{word} {n}" for word in ("heat", "Heat", "HEAT!") for n in range(rng.choice([1, 9, 200]))]
    given = judged(*spellings)
    earlier = rng.sample(given, round(rng.choice([0, 0.1, 0.6, 1]) * len(given)))
    limit = rng.choice([None, 1, 20])

    found = split(given, trained_on(earlier), limit, seed)

    assert 1 <= len(found.test) == found.counts.scored <= (limit or len(given))
    assert not keys(found.test) & keys(earlier if found.train is None else found.train)
    rng.shuffle(given)
    assert split(given, trained_on(earlier), limit, seed) == found


def test_a_sample_is_stated_and_follows_the_seed():
    given = judged(*map(str, range(50)))
    first, second = (split(given, trained_on(), 10, seed) for seed in (1, 2))
    assert first.test != second.test
    assert "a random 10 of 50 (seed 1)" in first.notes[-1]


def test_queries_with_nothing_to_find_are_counted_and_left_out():
    hopeless = [Judged("hopeless", {0: 0})]
    counts = split(judged("heat") + hopeless, trained_on(), None, 0).counts
    assert (counts.given, counts.without_relevant, counts.scored) == (2, 1, 1)
    with pytest.raises(InputError, match="grade above 0"):
        split(hopeless, trained_on(), None, 0)
