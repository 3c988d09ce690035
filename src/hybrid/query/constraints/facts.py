"""What a catalogue holds, as far as reading constraints needs to know."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from hybrid.query.constraints.people import People
from hybrid.schema.columns import Column
from hybrid.schema.movie import Movie

_MOST_VALUES = 500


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

        def having(name: str) -> Sequence[Movie]:
            return () if name in hidden else movies

        years = [movie.year for movie in movies if movie.year]
        return cls(
            genres=_commonest(genre for movie in movies for genre in movie.genres),
            countries=_commonest(name for movie in having("countries") for name in movie.countries),
            languages=_commonest(name for movie in having("languages") for name in movie.languages),
            certificates=_commonest(movie.certificate for movie in having("certificate")),
            kinds=_commonest(movie.kind for movie in having("kind")),
            has_runtimes=any(movie.runtime for movie in having("runtime")),
            # Not the very newest, which may be a slip or a film that is only announced.
            newest_year=int(np.quantile(years, 0.998, method="higher")) if years else 0,
            ratings=_deciles([movie.rating for movie in having("rating") if movie.rating]),
            votes=_deciles([movie.votes for movie in having("votes") if movie.votes]),
            people=People.of(movies),
        )


def _commonest(values: Iterable[str | None]) -> list[str]:
    return [value for value, _ in Counter(filter(None, values)).most_common(_MOST_VALUES)]


def _deciles(values: Sequence[float]) -> list[float]:
    if not values:
        return []
    return [round(value, 2) for value in np.quantile(values, np.linspace(0, 1, 11), method="lower").tolist()]
