"""The arithmetic, against other people's."""

import random

import numpy as np
import pytest
import pytrec_eval
from rank_bm25 import BM25Okapi
from scipy import stats

from hybrid import sample
from hybrid.analysis.normalize import runs
from hybrid.evaluate import metrics
from hybrid.evaluate.baseline import Baseline, all_text
from hybrid.evaluate.lift import lift
from hybrid.evaluate.output.trec import trec_files
from hybrid.evaluate.runs import Run, Topic
from hybrid.ingest.load import load_movies
from hybrid.schema.movie import Movie

FILMS = [f"film {number}" for number in range(30)] + ["a b", "a%20b", "a\tb", "a\u3000b", "#", "功夫"]


@pytest.mark.parametrize("scale", [[0, 1], [0, 1, 2, 3, 4], [0, 0.5, 1.25, 3]])
def test_metrics_agree_with_pytrec_eval_through_the_trec_files(scale):
    rng = random.Random(0)
    topics = [
        Topic(
            f"query {at:03} 一\n", {film: rng.choice(scale) for film in rng.sample(FILMS, rng.randint(1, 25))}
        )
        for at in range(200)
    ]
    rankings = [rng.sample(FILMS, rng.randint(1, len(FILMS))) for _ in topics]
    qrels, run = (text.splitlines() for _, text in trec_files(topics, [Run("mine", None, rankings, None)]))

    evaluator = pytrec_eval.RelevanceEvaluator(
        pytrec_eval.parse_qrel(qrels), {"ndcg_cut.10", "recip_rank", "set_recall"}
    )
    theirs = sorted(evaluator.evaluate(pytrec_eval.parse_run(run)).items())

    for (_, expected), (_, grades), ranking in zip(theirs, topics, rankings, strict=True):
        assert metrics.ndcg(ranking, grades) == pytest.approx(expected["ndcg_cut_10"])
        assert metrics.reciprocal_rank(ranking, grades) == pytest.approx(expected["recip_rank"])
        assert metrics.recall(ranking, grades) == pytest.approx(expected["set_recall"])


def test_a_tiny_grade_stays_relevant_in_the_qrels():
    _, qrels = next(trec_files([Topic("q", {"a": 0.0001, "b": 0, "c": 1})], []))
    assert pytrec_eval.parse_qrel(qrels.splitlines()) == {"q": {"a": 1, "b": 0, "c": 1000}}


def test_a_missing_film_stands_just_past_the_depth():
    grades = {"a": 2, "b": 1, "c": 0}
    assert metrics.mean_position(["c", "a", "x", "b"], grades, depth=100) == 3
    assert metrics.mean_position(["a"], grades, depth=100) == 51


def test_the_interval_is_that_of_a_paired_t_test():
    ours, baseline = np.random.default_rng(0).random((2, 40))
    found = lift(ours, baseline)
    assert found.interval == pytest.approx(tuple(stats.ttest_rel(ours, baseline).confidence_interval(0.95)))
    assert found.relative == pytest.approx(ours.mean() / baseline.mean() - 1)


def test_wins_losses_and_ties_are_counted():
    found = lift([1, 1, 0.1 + 0.2, 0], [0, 0.5, 0.3, 1])
    assert (found.won, found.lost, found.tied) == (2, 1, 1)


def test_one_query_has_no_interval_and_a_baseline_of_zero_no_percentage():
    found = lift([0.5], [0.0])
    assert (found.difference, found.interval, found.relative) == (0.5, None, None)


@pytest.mark.parametrize("query", ["toy story", "the the war of", "tom hanks 1995 zyzzyva", "功夫"])
def test_the_baseline_ranks_as_rank_bm25_does(query):
    movies, _ = load_movies(sample.FILMS)
    scores = BM25Okapi([runs(all_text(movie)) for movie in movies]).get_scores(runs(query))
    best = [movies[at].id for at in (-scores).argsort(kind="stable")[:50] if scores[at] > 0]
    assert best
    assert Baseline(movies, runs).search(query, 50) == best


def test_the_baseline_finds_nothing_without_a_shared_word():
    assert Baseline([Movie("1", "Heat")], runs).search("alien", 10) == []
    assert Baseline([Movie("1", "?")], runs).search("alien", 10) == []
