"""Scores a pool, as one number a film and as named parts that add up to it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hybrid.model.arrays import Floats
from hybrid.model.model import Model
from hybrid.search.feature_table import FEATURES
from hybrid.search.features import features
from hybrid.search.pool import Pool
from hybrid.search.query import Query
from hybrid.text.fields import Field

_AS_WRITTEN = 0.25  # how much better known a film must be to win by an alias or a looser spelling
_LEAD = 0.5
_NAMES = [feature.part for feature in FEATURES] + ["baseline"]


class Scored(NamedTuple):
    scores: Floats
    parts: Callable[[int], list[tuple[str, float]]]  # for one film; worked out only when asked for

    def plus(self, other: "Scored") -> "Scored":
        return Scored(self.scores + other.scores, lambda film: self.parts(film) + other.parts(film))


def named(name: str, scores: Floats) -> Scored:
    return Scored(scores, lambda film: [(name, float(scores[film]))])


def by_ranker(model: Model, query: Query, pool: Pool, impacts: Floats) -> Scored:
    found = features(query, pool, impacts)

    def parts(film: int) -> list[tuple[str, float]]:
        return list(zip(_NAMES, model.ranker.parts(found[film : film + 1])[0].tolist(), strict=True))

    return Scored(model.ranker.score(found), parts)


def typed_film(query: Query, pool: Pool, impacts: Floats, scores: Floats) -> int | None:
    """The film whose title was typed. Among equals it is the better known, then the higher scored."""
    for typed in query.typed:
        slots = [query.whole_slots[term] for term in typed.terms]
        titles = impacts.take(slots, axis=0)[:, : Field.ALIAS + 1]
        films = np.add.reduce(titles, (0, 1)).nonzero()[0]
        if typed.year and len(films):
            apart = np.abs(pool.years[films] - typed.year)
            films = films[apart <= min(apart.min(), 1)]  # a festival and a release can be a year apart
        if len(films):
            claims = pool.priors[films] + _AS_WRITTEN * titles[0, Field.TITLE, films]
            return int(films[np.lexsort((-scores[films], -claims))[0]])
    return None


def with_lead(scored: Scored, film: int | None) -> Scored:
    """Lift this film to the top, if it is not there."""
    if film is None or (gap := scored.scores.max() - scored.scores[film]) == 0:
        return scored
    lift = np.zeros_like(scored.scores)
    lift[film] = gap + _LEAD
    return scored.plus(named("typed title", lift))
