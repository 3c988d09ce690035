"""Turns a click log into graded films, allowing for people's habit of clicking whatever is on top.

The model: a film at position p is looked at with chance seen[p], and is then clicked if it is relevant, or
by a slip if it is not. Expectation-maximisation fits all of it to the log (Chuklin et al., 2015).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from hybrid.catalog.dataset import Impression
from hybrid.model.arrays import Floats
from hybrid.model.queries import query_key

_POSITIONS = 30  # lower ones are seldom seen
_ROUNDS = 15
_STEPS = 30  # a ranker's belief is read off in this many steps
_LEAST_LOOKS = 0.5  # keeps one stray click far down the page from outweighing all the rest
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


def chances_of_relevance(gaps: Floats, evidence: Floats) -> tuple[Floats, Floats]:
    """Combine the clicks with what a ranker already believes: `gaps` is how far it put each film behind.

    So a skip low on the page, which says next to nothing, is not taken for a verdict. Evidence is NaN for
    a film that was never shown. Also gives the log likelihood of each film's clicks under that ranker.
    """
    shown = ~np.isnan(evidence)
    if not shown.any():
        return np.zeros_like(gaps), np.zeros_like(gaps)
    steps = np.quantile(gaps[shown], np.linspace(0, 1, _STEPS)).searchsorted(gaps)
    counts = np.bincount(steps[shown], minlength=_STEPS + 1)
    shares = np.full(len(counts), 0.2)
    for _ in range(_ROUNDS):
        chances = expit(logit(shares)[steps[shown]] + evidence[shown])
        shares = (np.bincount(steps[shown], chances, len(counts)) + 0.01) / (counts + 1)
    chances = expit(logit(shares)[steps] + np.where(shown, evidence, _UNSHOWN))
    likelihoods = np.logaddexp(np.log(shares)[steps] + np.nan_to_num(evidence), np.log1p(-shares)[steps])
    return chances.astype(np.float32), likelihoods.astype(np.float32)


def _fit(pair: np.ndarray, position: np.ndarray, clicked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The evidence for each (query, film), and how often a relevant film is clicked at each position."""
    seen, slip, share = 0.8 / np.sqrt(np.arange(position.max() + 1) + 1), 0.1, 0.2
    clicks = np.bincount(position, clicked)
    for _ in range(_ROUNDS):
        evidence = np.where(clicked, -np.log(slip), np.log((1 - seen) / (1 - seen * slip))[position])
        relevance = expit(np.bincount(pair, evidence) + logit(share))
        relevant = relevance[pair]
        # Each estimate is smoothed, and kept from the ends where a small log would drive it.
        seen = np.clip(
            (clicks + 0.5) / (np.bincount(position, relevant + (1 - relevant) * slip) + 1), 0.02, 0.95
        )
        slips = (clicked @ (1 - relevant) + 0.1) / (seen[position] @ (1 - relevant) + 1)
        slip, share = float(np.clip(slips, 0.01, 0.5)), float(np.clip(relevance.mean(), 0.02, 0.6))
    return np.bincount(pair, evidence), seen
