"""The hand-written gradients, against finite differences."""

import numpy as np
import pytest

from hybrid.ranking.scorer import Scorer
from hybrid.training import bpr
from hybrid.training.vectors.tuning import softmax_loss


def finite_differences(function, array, step=1e-6):
    slopes = np.zeros_like(array)
    for at in np.ndindex(array.shape):
        array[at] += step
        above = function()
        array[at] -= 2 * step
        slopes[at] = (above - function()) / (2 * step)
        array[at] += step
    return slopes


@pytest.mark.parametrize("seed", range(3))
def test_bpr_gradient(seed):
    rng = np.random.default_rng(seed)
    arrays = [rng.normal(size=shape) for shape in (5, (5, 4), 4, 4)]
    scorer = Scorer(list("abcde"), [0.0] * 5, *arrays)
    grades = -np.sort(-rng.integers(3, size=(3, 20))).astype(float)
    batch = bpr.Batch(rng.normal(size=(3, 20, 5)) / 2, grades, rng.normal(size=(3, 20)), rng.random((3, 20)))
    weights = bpr.pair_weights(rng.normal(size=(3, 20)), batch)
    _, slopes = bpr.loss(scorer, batch, weights)
    for array, slope in zip(arrays, slopes, strict=True):
        assert slope.any()
        assert slope == pytest.approx(
            finite_differences(lambda: bpr.loss(scorer, batch, weights)[0], array), abs=1e-5
        )


@pytest.mark.parametrize("seed", range(3))
def test_softmax_gradient(seed):
    sums = np.random.default_rng(seed).normal(size=(12, 7))
    films = np.array([0, 1, 1, 2, 3, 0])
    same_film = films[:, None] == films
    expected = finite_differences(lambda: softmax_loss(sums, same_film)[0], sums)
    assert softmax_loss(sums, same_film)[1] == pytest.approx(expected, abs=1e-5)


def test_training_finds_a_planted_rule_that_no_weighted_sum_can_express():
    rng = np.random.default_rng(0)
    pools = rng.normal(size=(600, 20, 2)).astype(np.float32)
    examples = [bpr.Example(pool, (pool[:, 0] * pool[:, 1] > 0.5).astype(np.float32)) for pool in pools]
    linear, hidden = (
        bpr.fit(examples[100:], Scorer.of({"a": 0, "b": 0}), units=units, l2=0.1) for units in (0, 16)
    )
    assert np.mean([bpr.ndcg(hidden, example) for example in examples[:100]]) > 0.9
    assert np.mean([bpr.ndcg(linear, example) for example in examples[:100]]) < 0.8


def test_training_is_stable_when_scores_lie_far_apart():
    rng = np.random.default_rng(0)
    pools = rng.normal(size=(200, 20, 2)).astype(np.float32)
    examples = [bpr.Example(pool, (pool[:, 0] > 0).astype(np.float32)) for pool in pools]
    trained = bpr.fit(examples, Scorer.of({"a": 100, "b": 0}), l2=0, rate=0.1)
    assert trained.linear == pytest.approx([100, 0], abs=10)


def test_weights_follow_their_names_and_a_feature_that_is_gone_keeps_its_usual_value():
    rng = np.random.default_rng(0)
    arrays = [rng.normal(size=shape).astype(np.float32) for shape in (3, (3, 4), 4, 4)]
    stored = Scorer(["a", "gone", "b"], [0.0, 0.7, 0.0], *arrays)
    a, b, new = rng.normal(size=(3, 50)).astype(np.float32)
    before = stored.score(np.column_stack([a, np.full_like(a, 0.7), b]))
    after = stored.over(["new", "b", "a"]).score(np.column_stack([new, b, a]))
    assert after - after[0] == pytest.approx(before - before[0], abs=1e-4)
