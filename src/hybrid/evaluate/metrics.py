"""How good is one ranking? Where trec_eval has the measure, this is its definition.

A film with a grade above 0 is relevant. A film without a grade is not.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

Film = TypeVar("Film", bound=Hashable)


def relevant[Film: Hashable](grades: Mapping[Film, float]) -> set[Film]:
    return {film for film, grade in grades.items() if grade > 0}


def ndcg[Film: Hashable](ranking: Sequence[Film], grades: Mapping[Film, float], k: int = 10) -> float:
    """The gain of a film is its grade."""
    ideal = _discounted(sorted(grades.values(), reverse=True)[:k])
    return _discounted(grades.get(film, 0) for film in ranking[:k]) / ideal if ideal else 0.0


def reciprocal_rank[Film: Hashable](ranking: Sequence[Film], grades: Mapping[Film, float]) -> float:
    return next((1 / position for position, film in enumerate(ranking, 1) if grades.get(film, 0) > 0), 0.0)


def recall[Film: Hashable](films: Iterable[Film], grades: Mapping[Film, float]) -> float:
    wanted = relevant(grades)
    return len(wanted.intersection(films)) / len(wanted) if wanted else 0.0


def mean_position[Film: Hashable](ranking: Sequence[Film], grades: Mapping[Film, float], depth: int) -> float:
    """Of the relevant films, from 1. A missing one stands just past `depth`, so hiding it never pays."""
    positions = {film: position for position, film in enumerate(ranking, 1)}
    return fmean(positions.get(film, depth + 1) for film in relevant(grades))


def _discounted(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(position + 1) for position, gain in enumerate(gains, 1))
