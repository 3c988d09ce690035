"""Turns a click log into graded films, allowing for people's habit of clicking whatever is on top.

The model: a film at position p is looked at with chance seen[p], and is then clicked if it is relevant, or
by a slip if it is not. Expectation-maximisation fits all of it to the log (Chuklin et al., 2015).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

from hybrid.analysis.query_keys import query_key
from hybrid.schema.arrays import Floats
from hybrid.schema.dataset import Impression

_POSITIONS = 30  # lower ones are seldom seen
_ROUNDS = 15
_STEPS = 20  # a ranker's belief is read off in this many steps
_LEAST_LOOKS = 0.5  # keeps one stray click far down the page from outweighing all the rest
_LEAST_CHANCE = 0.15  # below it, differences between films are slips of the finger, and there are many
_UNSHOWN = -0.4  # whatever ranked the page thought less of the films that it left out


class Clicked(NamedTuple):
    """What the log says of the films shown for one query."""

    grades: dict[int, float]  # clicks for each time it was looked at, scaled so that the best has 1
    evidence: dict[int, float]  # how much likelier its clicks and skips are if it is relevant, as a log


def weigh_clicks(log: Sequence[Impression]) -> tuple[dict[str, Clicked], list[float]]:
    """The queries that got a click, and how often each position is looked at against the first."""
    keys = {text: query_key(text) for text in dict.fromkeys(impression.query for impression in log)}
    pairs: dict[tuple[str, int], int] = {}
    shown = [
        (pairs.setdefault((key, film), len(pairs)), position, film in seen.clicked or film == seen.watched)
        for seen in log
        if (key := keys[seen.query])
        for position, film in enumerate(seen.shown[:_POSITIONS])
        if film >= 0
    ]
    if not any(clicked for _, _, clicked in shown):
        return {}, []
    pair, position, clicked = np.array(shown).T
    evidence, looks = _fit(pair, position, clicked > 0)
    rates = np.bincount(pair, clicked) / np.maximum(np.bincount(pair, looks[position]), _LEAST_LOOKS)

    queries: dict[str, Clicked] = {}
    for (query, film), rate, odds in zip(pairs, rates.tolist(), evidence.tolist(), strict=True):
        found = queries.get(query) or queries.setdefault(query, Clicked({}, {}))
        found.grades[film], found.evidence[film] = rate, odds
    return {
        query: found._replace(grades={film: rate / best for film, rate in found.grades.items()})
        for query, found in queries.items()
        if (best := max(found.grades.values()))
    }, (looks / looks[0]).tolist()


def chances_of_relevance(gaps: Floats, evidence: Floats) -> Floats:
    """Combine the clicks with what a ranker already believes: `gaps` is how far it put each film behind.

    So a skip low on the page, which says next to nothing, is not taken for a verdict. Evidence is NaN for
    a film that was never shown.
    """
    shares = _shares(gaps, evidence, ordered=False)
    chances: Floats = expit(logit(shares) + np.nan_to_num(evidence, nan=_UNSHOWN)).astype(np.float32)
    chances[chances < _LEAST_CHANCE] = 0
    return chances


def log_likelihoods(gaps: Floats, evidence: Floats) -> Floats:
    """How well the ranker's order accounts for each film's clicks; 0 for a film that was never shown."""
    shares = _shares(gaps, evidence, ordered=True)
    likelihoods: Floats = np.logaddexp(np.log(shares) + np.nan_to_num(evidence), np.log1p(-shares))
    return likelihoods


def _shares(gaps: Floats, evidence: Floats, ordered: bool) -> np.ndarray:
    """For each film, the share of those as far behind that are relevant. If `ordered`, it never rises."""
    shown = ~np.isnan(evidence)
    if not shown.any():
        return np.full(len(gaps), 0.01)
    # Steps with as many shown films in each, and none wider than a point of score.
    edges = np.union1d(np.quantile(gaps[shown], np.linspace(0, 1, _STEPS)), np.arange(_STEPS))
    steps = edges.searchsorted(gaps)
    counts = np.bincount(steps[shown], minlength=len(edges) + 1) + 1
    shares = np.full(len(counts), 0.2)
    for _ in range(_ROUNDS):
        chances = expit(logit(shares)[steps[shown]] + evidence[shown])
        shares = (np.bincount(steps[shown], chances, len(counts)) + 0.01) / counts
        if ordered:
            shares = isotonic_regression(shares, weights=counts, increasing=False).x
    by_film: np.ndarray = shares[steps]
    return by_film


def _fit(pair: np.ndarray, position: np.ndarray, clicked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The evidence for each (query, film), and how often a relevant film is clicked at each position."""
    seen, slip, share = 0.8 / np.sqrt(np.arange(position.max() + 1) + 1), 0.1, 0.2
    clicks = np.bincount(position, clicked)
    for _ in range(_ROUNDS):
        evidence = np.where(clicked, -np.log(slip), np.log((1 - seen) / (1 - seen * slip))[position])
        relevance = expit(np.bincount(pair, evidence) + logit(share))
        relevant = relevance[pair]
        # Each estimate is smoothed, and kept from the ends where a small log would drive it.
        chances = np.bincount(position, relevant + (1 - relevant) * slip) + 1
        # People read from the top. Without that, a poor film that is always first would pass for unseen.
        seen = isotonic_regression((clicks + 0.5) / chances, weights=chances, increasing=False).x.clip(
            0.02, 0.95
        )
        slips = (clicked @ (1 - relevant) + 0.1) / (seen[position] @ (1 - relevant) + 1)
        slip, share = float(np.clip(slips, 0.01, 0.5)), float(np.clip(relevance.mean(), 0.02, 0.6))
    return np.bincount(pair, evidence), seen
