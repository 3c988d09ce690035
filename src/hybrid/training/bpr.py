"""Trains a scorer to maximise log sigmoid(score(better) - score(worse)) (Rendle et al., UAI 2009)."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Floats

_BETTER = 12  # of a query's candidates, the best graded that stand first in a pair
_THINNED = 3  # past the hardest candidates, one in this many is kept
_LAST = -1e6  # the offset of padding, which must never outscore a film
_BATCH = 32
_NOISE = 0.2
_MIN_STEPS, _MAX_STEPS = 200, 6000


class Example(NamedTuple):
    """One query's candidates."""

    features: Floats  # films x features
    grades: Floats  # a film should outrank those with a lower grade
    offsets: Floats | None = None  # a part of each score that is not being trained


class Batch(NamedTuple):
    """Examples padded to one size, best graded first."""

    features: Floats  # examples x films x features
    grades: Floats
    offsets: Floats
    real: Floats  # 0 for padding


def fit(
    examples: Sequence[Example],
    prior: Scorer,
    *,
    units: int = 0,
    l2: float = 10.0,
    epochs: int = 12,
    rate: float = 0.01,
    hardest: int = 40,
    members: int = 1,
    seed: int = 0,
) -> Scorer:
    """Start from the linear scorer `prior`, which L2 pulls towards as hard as `l2` queries pull away.

    So a little data moves the model a little. `units` is the size of the hidden layer. Several
    `members`, each trained from its own random start, are averaged into one scorer.
    """
    useful = [example for example in examples if len(example.grades) and np.ptp(example.grades) > 0]
    if not useful:
        return prior
    data = pad(useful, prior, hardest)
    # Train on standardised features, so that one rate and one L2 suit them all.
    real = data.features[:2000][data.real[:2000] > 0]
    mean, spread = real.mean(axis=0), np.maximum(real.std(axis=0), 0.1)
    np.divide(data.features - mean, spread, out=data.features)
    steps = int(np.clip(epochs * len(useful) // _BATCH, _MIN_STEPS, _MAX_STEPS))

    def train(random: np.random.Generator) -> list[Floats]:
        return _descend(
            data, replace(prior, linear=prior.linear * spread), units, l2 / len(useful), steps, rate, random
        )

    with ThreadPoolExecutor(members) as threads:
        trained = threads.map(train, np.random.default_rng(seed).spawn(members))
        linears, hiddens, biases, outputs = zip(*trained, strict=True)
    hidden = np.hstack(hiddens)
    return Scorer(
        prior.features,
        mean.tolist(),
        np.mean(linears, axis=0) / spread,
        hidden / spread[:, None],
        np.hstack(biases) - (mean / spread) @ hidden,
        np.hstack(outputs) / members,
    )


def _descend(
    data: Batch, prior: Scorer, units: int, l2: float, steps: int, rate: float, random: np.random.Generator
) -> list[Floats]:
    """Adam, at a rate that falls to zero. Returns a scorer's arrays."""
    start = prior.linear
    hidden = random.normal(0, len(start) ** -0.5, (len(start), units)).astype(np.float32)
    weights = [start.copy(), hidden, np.zeros(units, np.float32), np.zeros(units, np.float32)]
    centres = [start, *map(np.zeros_like, weights[1:])]
    moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]
    for step in range(1, steps + 1):
        rows = random.integers(len(data.grades), size=_BATCH)
        _, slopes = loss(
            Scorer(prior.features, prior.usual, *weights), Batch(*(array[rows] for array in data))
        )
        pace = rate * (1 - step / (steps + 1)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for weight, slope, centre, (first, second) in zip(weights, slopes, centres, moments, strict=True):
            slope += l2 * (weight - centre)
            first += 0.1 * (slope - first)
            second += 0.001 * (slope * slope - second)
            weight -= pace * first / (np.sqrt(second) + 1e-8)
    return weights


def pad(examples: Sequence[Example], prior: Scorer, hardest: int) -> Batch:
    """Keep the films that the prior puts highest, and a sample of the rest.

    The choice must not look at grades: keeping every good film but only the high-scoring bad ones would
    teach that a low score is a good sign.
    """
    longest = max(len(example.grades) for example in examples)
    places = np.r_[: min(hardest, longest), hardest:longest:_THINNED]
    shape = len(examples), len(places)
    data = Batch(
        np.zeros((*shape, len(prior.linear)), np.float32), *(np.zeros(shape, np.float32) for _ in range(3))
    )
    data.offsets[:] = _LAST
    for row, (features, grades, offsets) in enumerate(examples):
        scores = prior.score(features) + (0 if offsets is None else offsets)
        kept = np.argsort(-scores, kind="stable")[places[places < len(scores)]]
        kept = kept[np.argsort(-grades[kept], kind="stable")]
        data.features[row, : len(kept)] = features[kept]
        data.grades[row, : len(kept)] = grades[kept]
        data.offsets[row, : len(kept)] = 0 if offsets is None else offsets[kept]
        data.real[row, : len(kept)] = 1
    return data


def pair_weights(scores: Floats, batch: Batch) -> Floats:
    """examples x better x worse: what swapping each pair would cost in nDCG.

    So every query counts alike, however many pairs it has, and mistakes near the top count more. A pair
    that the scorer is very sure is the other way round is probably mislabelled, and counts less.
    """
    ranks = (-scores).argsort(axis=1).argsort(axis=1)
    discounts = (1 / np.log2(np.arange(scores.shape[1]) + 2)).astype(scores.dtype)
    best = batch.grades[:, :_BETTER]
    ideal = best @ discounts[: best.shape[1]]
    gains: Floats = np.maximum(best[:, :, None] - batch.grades[:, None, :], 0)
    reached = discounts[ranks]
    gains *= np.abs(reached[:, :_BETTER, None] - reached[:, None, :])
    gains *= (batch.real / np.maximum(ideal, 1e-6)[:, None])[:, None, :]
    gains /= 1 + _NOISE * _odds(scores)
    return gains


def _odds(scores: Floats) -> Floats:
    """examples x better x worse: the odds that the scorer gives to the wrong order."""
    odds: Floats = np.exp(np.clip(scores[:, None, :] - scores[:, :_BETTER, None], -30, 30))
    return odds


def loss(scorer: Scorer, batch: Batch, weights: Floats | None = None) -> tuple[float, list[Floats]]:
    """The mean loss, and its gradient for each of the scorer's arrays with the pairs' weights held fixed."""
    features = batch.features.reshape(-1, len(scorer.linear))
    active = np.maximum(features @ scorer.hidden + scorer.bias, 0)
    scores = (features @ scorer.linear + active @ scorer.output).reshape(batch.grades.shape) + batch.offsets
    if weights is None:
        weights = pair_weights(scores, batch)
    odds = _odds(scores)
    pulls = weights * odds / (1 + odds)
    by_score = pulls.sum(axis=1)
    by_score[:, :_BETTER] -= pulls.sum(axis=2)
    by_score = by_score.ravel() / len(scores)
    by_unit = np.outer(by_score, scorer.output)
    by_unit *= active > 0
    value = float((weights * np.log1p(odds)).sum()) / len(scores)
    return value, [by_score @ features, features.T @ by_unit, by_unit.sum(axis=0), by_score @ active]


def ndcg(scorer: Scorer, example: Example, k: int = 10) -> float:
    """How well the scorer orders one query's candidates, for choosing between models on held-out examples."""
    scores = scorer.score(example.features) + (0 if example.offsets is None else example.offsets)
    found = example.grades[np.argsort(-scores, kind="stable")[:k]]
    discounts = 1 / np.log2(np.arange(len(found)) + 2)
    ideal = np.sort(example.grades)[::-1][:k] @ discounts
    return float(found @ discounts / ideal) if ideal > 0 else 0.0
