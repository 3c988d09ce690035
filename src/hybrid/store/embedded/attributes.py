"""What films are filtered, sorted and counted by."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import and_, or_
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hybrid.analysis.labels import label
from hybrid.schema.arrays import Bools, Ints, Longs, Lookup, Rows
from hybrid.schema.filters import ALL, And, AnyTerm, DocIds, Equals, Filter, Ids, Not, Or, Range
from hybrid.store.documents import Documents
from hybrid.store.embedded.postings import Postings, incidence
from hybrid.store.embedded.ranking import Ranking, best

# People filter by the same few genres and years, so their masks are kept, as Elasticsearch keeps its own.
_KEPT_MASKS = 48


@dataclass
class Attributes:
    doc_ids: Ints
    ids: Lookup
    labels: Postings
    numbers: dict[str, NDArray[np.float64]]  # NaN is unknown, and fails every comparison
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
                for key in ("year", "rating", "votes")
            },
            genre_names=genre_names,
            genres=genres,
        )

    def allowed(self, wanted: Filter, current: Bools | None, text: Postings) -> Bools | None:
        """The `current` rows that pass the filter. None stands for all, and spares the legs some work."""
        if wanted is ALL:
            return current
        mask = self._passing(wanted, text)
        return mask if current is None else current & mask

    def _passing(self, wanted: Filter, text: Postings) -> Bools:
        match wanted:
            case Equals(column, values):
                return reduce(or_, (self._labelled(label(column, str(value))) for value in values))
            case Range(column, gte, lte, gt, lt):
                bounds = (np.greater_equal, gte), (np.less_equal, lte), (np.greater, gt), (np.less, lt)
                return reduce(
                    and_, (self._bounded(column, *bound) for bound in bounds if bound[1] is not None)
                )
            case Ids(ids):
                return self.mask(self.ids.find(ids))
            case DocIds(doc_ids):
                return self.mask(self._rows_of(doc_ids) if len(self.doc_ids) else doc_ids[:0])
            case AnyTerm(terms):
                return self.mask(np.concatenate([text.rows[start:stop] for start, stop in text.spans(terms)]))
            case And(filters):
                return reduce(and_, (self._passing(each, text) for each in filters))
            case Or(filters):
                return reduce(or_, (self._passing(each, text) for each in filters))
            case Not(inner):
                return ~self._passing(inner, text)
        raise NotImplementedError(wanted)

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
    def _bounded(self) -> Callable[[str, np.ufunc, float], Bools]:
        numbers = self.numbers
        return lru_cache(_KEPT_MASKS)(lambda key, compare, bound: compare(numbers[key], bound))

    def _rows_of(self, doc_ids: Ints) -> Longs:
        rows = self.doc_ids.searchsorted(doc_ids.astype(np.int32))
        return np.where(self.doc_ids.take(rows, mode="clip") == doc_ids, rows, -1)

    def highest(self, key: str, matches: Bools, size: int) -> Ranking:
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
