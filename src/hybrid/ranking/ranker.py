"""Scores a pool, as one number a film and as named parts that add up to it."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from hybrid.analysis.fields import Field
from hybrid.query.parsed import Query
from hybrid.ranking.feature_table import FEATURES, FINER
from hybrid.ranking.features import features
from hybrid.schema.arrays import Floats
from hybrid.search.model import Model
from hybrid.store.candidates import Candidates

_AS_WRITTEN = 0.25  # how much better known a film must be to win by an alias or a looser spelling
_LEAD = 0.5
_TITLES = np.array([field <= Field.ALIAS for field in Field], np.float32)
_NAMES = [feature.part for feature in FEATURES] + ["baseline"]


class Scored(Struct, frozen=True):
    scores: Floats
    parts: Callable[[int], list[tuple[str, float]]]  # for one film; worked out only when asked for

    def plus(self, other: Scored) -> Scored:
        return Scored(self.scores + other.scores, lambda film: self.parts(film) + other.parts(film))


def named(name: str, scores: Floats) -> Scored:
    return Scored(scores, lambda film: [(name, float(scores[film]))])


def by_ranker(model: Model, query: Query, pool: Candidates, impacts: Floats) -> Scored:
    found = features(query, pool, impacts, finer=not model.ranker.ignored >= FINER)

    def parts(film: int) -> list[tuple[str, float]]:
        return list(zip(_NAMES, model.ranker.parts(found[film : film + 1])[0].tolist(), strict=True))

    return Scored(model.ranker.score(found), parts)


def typed_film(query: Query, pool: Candidates, impacts: Floats, scores: Floats) -> int | None:
    """The film whose title was typed. Among equals it is the better known, then the higher scored."""
    for typed in query.typed:
        slots = [query.whole_slots[term] for term in typed.terms]
        films = _TITLES.dot(impacts[slots[0]] + impacts[slots[-1]]).nonzero()[0]
        if typed.year and len(films):
            apart = np.abs(pool.number("year")[films] - typed.year)
            films = films[apart <= min(apart.min(), 1)]  # a festival and a release can be a year apart
        if len(films) > 1:
            claims = pool.priors[films] + _AS_WRITTEN * impacts[slots[0], Field.TITLE][films]
            films = films[np.lexsort((-scores[films], -claims))]
        if len(films):
            return int(films[0])
    return None


def with_lead(scored: Scored, film: int | None) -> Scored:
    """Lift this film to the top, if it is not there."""
    if film is None or (gap := scored.scores[scored.scores.argmax()] - scored.scores[film]) == 0:
        return scored
    lift = np.zeros_like(scored.scores)
    lift[film] = gap + _LEAD
    return scored.plus(named("typed title", lift))
