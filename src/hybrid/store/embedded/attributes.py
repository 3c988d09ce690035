"""What films are filtered, sorted and counted by."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self, get_args

import numpy as np
from numpy.typing import NDArray

from hybrid.schema.arrays import Bools, Ints, Longs, Lookup, Rows
from hybrid.store.documents import Documents
from hybrid.store.embedded.postings import Postings, incidence
from hybrid.store.embedded.ranking import Ranking, best
from hybrid.store.retrieval import Filter, SortKey

# People filter by the same few genres and years, so their masks are kept, as Elasticsearch keeps its own.
_KEPT_MASKS = 48


@dataclass
class Attributes:
    doc_ids: Ints
    ids: Lookup
    labels: Postings
    numbers: dict[SortKey, NDArray[np.float64]]  # NaN is unknown, and fails every comparison
    genre_names: list[str]
    genres: Rows  # film x genre

    @classmethod
    def of(cls, films: Documents) -> Self:
        movies = films.movies
        genre_names, genres = incidence([tuple(dict.fromkeys(movie.genres)) for movie in movies])
        return cls(
            doc_ids=films.doc_ids.astype(np.int32),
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
        masks = list(map(self._labelled, wanted.labels))
        if wanted.year_min is not None:
            masks.append(self._bounded("year", np.greater_equal, wanted.year_min))
        if wanted.year_max is not None:
            masks.append(self._bounded("year", np.less_equal, wanted.year_max))
        if wanted.min_rating is not None:
            masks.append(self._bounded("rating", np.greater_equal, wanted.min_rating))
        if wanted.ids is not None:
            masks.append(self.mask(self.ids.find(wanted.ids)))
        if wanted.without_ids:
            masks.append(~self.mask(self.ids.find(wanted.without_ids)))
        if wanted.without_doc_ids is not None and len(self.doc_ids):
            masks.append(~self.mask(self._rows_of(wanted.without_doc_ids)))
        for mask in masks:
            current = mask if current is None else current & mask
        return current

    def mask(self, rows: Ints | Longs) -> Bools:
        """True at these rows. A row of -1 is ignored."""
        return _mask(rows, len(self.doc_ids))

    # Neither cache refers to `self`, so that an old generation's files are let go at once.
    @cached_property
    def _labelled(self) -> Callable[[str], Bools]:
        labels, size = self.labels, len(self.doc_ids)
        return lru_cache(_KEPT_MASKS)(
            lambda label: _mask(labels.rows[slice(*labels.spans([label])[0])], size)
        )

    @cached_property
    def _bounded(self) -> Callable[[SortKey, np.ufunc, float], Bools]:
        numbers = self.numbers
        return lru_cache(_KEPT_MASKS)(lambda key, compare, bound: compare(numbers[key], bound))

    def _rows_of(self, doc_ids: Ints) -> Longs:
        rows = self.doc_ids.searchsorted(doc_ids.astype(np.int32))
        return np.where(self.doc_ids.take(rows, mode="clip") == doc_ids, rows, -1)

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


def _mask(rows: Ints | Longs, size: int) -> Bools:
    mask = np.zeros(size + 1, np.bool_)
    mask[rows.astype(np.intp)] = True
    return mask[:-1]
