"""What films are filtered, sorted and counted by."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, get_args

import numpy as np
from numpy.typing import NDArray

from hybrid.model.arrays import Bools, Ints, Longs, Lookup, Rows
from hybrid.store.embedded.postings import Postings, incidence
from hybrid.store.embedded.ranking import Ranking, best
from hybrid.store.protocol import Films, Filter, SortKey


@dataclass
class Attributes:
    serials: Ints
    ids: Lookup
    labels: Postings
    numbers: dict[SortKey, NDArray[np.float64]]  # NaN is unknown, and fails every comparison
    genre_names: list[str]
    genres: Rows  # film x genre

    @classmethod
    def of(cls, films: Films) -> Self:
        movies = films.movies
        genre_names, genres = incidence([tuple(dict.fromkeys(movie.genres)) for movie in movies])
        return cls(
            serials=films.serials.astype(np.int32),
            ids=Lookup.of(movie.id for movie in movies),
            labels=Postings.of(films.labels),
            numbers={
                key: np.array([getattr(movie, key) for movie in movies], np.float64)
                for key in get_args(SortKey)
            },
            genre_names=genre_names,
            genres=genres,
        )

    def allowed(self, wanted: Filter, current: Bools | None) -> Bools | None:
        """The `current` rows that pass the filter. None stands for all, and spares the legs some work."""
        allowed = current
        for passes in self._conditions(wanted):
            allowed = passes if allowed is None else allowed & passes
        return allowed

    def mask(self, rows: Ints | Longs) -> Bools:
        """True at these rows. A row of -1 is ignored."""
        mask = np.zeros(len(self.serials) + 1, np.bool_)
        mask[rows.astype(np.intp)] = True
        return mask[:-1]

    def _conditions(self, wanted: Filter) -> Iterator[Bools]:
        if wanted.labels:
            for start, stop in self.labels.spans(wanted.labels):
                yield self.mask(self.labels.rows[start:stop])
        if wanted.year_min is not None:
            yield self.numbers["year"] >= wanted.year_min
        if wanted.year_max is not None:
            yield self.numbers["year"] <= wanted.year_max
        if wanted.min_rating is not None:
            yield self.numbers["rating"] >= wanted.min_rating
        if wanted.ids is not None:
            yield self.mask(self.ids.find(wanted.ids))
        if wanted.without_ids:
            yield ~self.mask(self.ids.find(wanted.without_ids))
        if wanted.without_serials is not None and len(self.serials):
            yield ~self.mask(self._rows_of(wanted.without_serials))

    def _rows_of(self, serials: Ints) -> Longs:
        rows = self.serials.searchsorted(serials.astype(np.int32))
        return np.where(self.serials.take(rows, mode="clip") == serials, rows, -1)

    def highest(self, key: SortKey, matches: Bools, size: int) -> Ranking:
        rows = matches.nonzero()[0]
        return best(rows, np.fmax(self.numbers[key][rows], -np.inf), size)  # fmax puts the unknown last

    def count_genres(self, rows: Longs) -> dict[str, int]:
        counts = np.bincount(self.genres.gather(rows)[0]).tolist()
        return {name: count for name, count in zip(self.genre_names, counts, strict=False) if count}

    def count_decades(self, rows: Longs) -> dict[int, int]:
        years = self.numbers["year"][rows]
        decades, counts = np.unique(years[~np.isnan(years)].astype(np.int64) // 10 * 10, return_counts=True)
        return dict(zip(decades.tolist(), counts.tolist(), strict=True))
