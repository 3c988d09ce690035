"""Turns a click log into graded films, allowing for people's habit of clicking whatever is on top.

The model: a film at position p is looked at with chance seen[p], and is then clicked if it is relevant, or
by a slip if it is not. Expectation-maximisation fits all of it to the log (Chuklin et al., 2015).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.catalog.dataset import Impression
from hybrid.text.normalize import runs

_POSITIONS = 30  # lower ones are seldom seen
_ROUNDS = 25
_UNSHOWN_TRUST = 0.3  # a film that was never shown may be relevant for all the log says


class Labelled(NamedTuple):
    """A query and what is known of its films."""

    query: str
    grades: dict[int, float]  # 0 to 1
    trust: dict[int, float]  # how surely a film is no better than its grade; 1 if left out
    others_trust: float = 1.0  # the same for the films without a grade


def label_clicks(log: Sequence[Impression]) -> tuple[list[Labelled], list[float]]:
    """The labelled queries, and the estimated chance of being seen at each position."""
    texts = {text: " ".join(runs(text)) for text in dict.fromkeys(impression.query for impression in log)}
    pairs: dict[tuple[str, int], int] = {}
    shown = [
        (
            pairs.setdefault((texts[it.query], film), len(pairs)),
            position,
            film in it.clicked or film == it.watched,
        )
        for it in log
        if texts[it.query]
        for position, film in enumerate(it.shown[:_POSITIONS])
        if film >= 0
    ]
    if not any(clicked for _, _, clicked in shown):
        return [], []
    pair, position, clicked = np.array(shown).T
    relevance, seen = _fit(pair, position, clicked > 0)
    looks = np.bincount(pair, seen[position])
    was_clicked = np.bincount(pair, clicked) > 0

    labelled: dict[str, Labelled] = {}
    grades, trust = (relevance * was_clicked).tolist(), np.clip(looks, _UNSHOWN_TRUST, 1).tolist()
    for (query, film), at in pairs.items():
        entry = labelled.setdefault(query, Labelled(query, {}, {}, _UNSHOWN_TRUST))
        entry.grades[film], entry.trust[film] = grades[at], trust[at]
    useful = [entry for entry in labelled.values() if max(entry.grades.values()) >= 0.2]
    return useful, (seen / seen[0]).tolist()


def _fit(pair: np.ndarray, position: np.ndarray, clicked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chance that each (query, film) is relevant, and that a relevant film is clicked at each position."""
    seen, slip, share = 0.8 / np.sqrt(np.arange(position.max() + 1) + 1), 0.1, 0.2
    clicks = np.bincount(position, clicked)
    for _ in range(_ROUNDS):
        evidence = np.where(clicked, -np.log(slip), np.log((1 - seen) / (1 - seen * slip))[position])
        odds = np.bincount(pair, evidence) + np.log(share / (1 - share))
        relevance = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
        relevant = relevance[pair]
        # Each estimate is smoothed, and kept from the ends where a small log would drive it.
        seen = np.clip(
            (clicks + 0.5) / (np.bincount(position, relevant + (1 - relevant) * slip) + 1), 0.02, 0.95
        )
        slips = (clicked @ (1 - relevant) + 0.1) / (seen[position] @ (1 - relevant) + 1)
        slip, share = float(np.clip(slips, 0.01, 0.5)), float(np.clip(relevance.mean(), 0.02, 0.6))
    return relevance, seen
