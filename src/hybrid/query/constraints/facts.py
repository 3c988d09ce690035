"""What a catalogue holds, as far as reading constraints needs to know."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import batched, chain
from operator import attrgetter
from typing import Any, Self

import numpy as np

from hybrid.query.constraints.people import People
from hybrid.schema.columns import Column
from hybrid.schema.movie import Movie

_MOST_VALUES = 500
_CHUNK = 2000  # films
_LISTS = ("genres", "countries", "languages")
_SINGLES = ("certificate", "kind", "runtime", "year", "rating", "votes")


@dataclass
class CatalogFacts:
    """Values are spelled as in the catalogue, the commonest first. A field that it lacks has none."""

    genres: list[str] = field(default_factory=list)
    countries: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    certificates: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    has_runtimes: bool = False
    newest_year: int = 0
    ratings: list[float] = field(default_factory=list)  # the least, the nine deciles and the greatest
    votes: list[float] = field(default_factory=list)  # the same
    people: People = field(default_factory=lambda: People.of([]))

    @classmethod
    def of(cls, movies: Sequence[Movie], columns: Sequence[Column] = ()) -> Self:
        """A hidden column counts as missing, or a query's text could filter on it."""
        hidden = {column.field for column in columns if column.hidden}
        counts: defaultdict[str, Counter[Any]] = defaultdict(Counter)
        for some in batched(movies, _CHUNK, strict=False):  # a large catalogue is slow to go through
            for name in (*_LISTS, *_SINGLES):
                if name not in hidden or name in ("genres", "year"):
                    values = filter(None, map(attrgetter(name), some))
                    counts[name].update(chain.from_iterable(values) if name in _LISTS else values)
        years = [*counts["year"].elements()]
        return cls(
            genres=_commonest(counts["genres"]),
            countries=_commonest(counts["countries"]),
            languages=_commonest(counts["languages"]),
            certificates=_commonest(counts["certificate"]),
            kinds=_commonest(counts["kind"]),
            has_runtimes=bool(counts["runtime"]),
            # Not the very newest, which may be a slip or a film that is only announced.
            newest_year=int(np.quantile(years, 0.998, method="higher")) if years else 0,
            ratings=_deciles([*counts["rating"].elements()]),
            votes=_deciles([*counts["votes"].elements()]),
            people=People.of(movies),
        )


def _commonest(counts: Counter[str]) -> list[str]:
    return [value for value, _ in counts.most_common(_MOST_VALUES)]


def _deciles(values: Sequence[float]) -> list[float]:
    if not values:
        return []
    return [round(value, 2) for value in np.quantile(values, np.linspace(0, 1, 11), method="lower").tolist()]
