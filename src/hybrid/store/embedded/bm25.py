"""The index for BM25 as Lucene scores it.

Most terms are lists of rows. A common one is also a dense column, so that any film's score for it is one
look-up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hybrid.schema.arrays import Bools, Floats, Longs, Lookup, Rows
from hybrid.store.documents import Documents
from hybrid.store.embedded.postings import Postings, row_of_each_entry, transpose
from hybrid.store.retrieval import K1, B

_COMMON_SHARE = 1 / 16  # a term is common if this share of the films has it,
_COMMON_FILMS = 2000  # and at least this many
_SEARCH_COST = 1000  # finding one row in a list takes as long as clearing a mask of this many
_EXACT_LENGTHS = 24  # Lucene's one-byte norm keeps four significant bits of any length beyond this


def _as_lucene_stores(lengths: Longs) -> Longs:
    excess = np.maximum(lengths - _EXACT_LENGTHS, 0)
    dropped_bits = np.maximum(np.frexp(excess)[1] - 4, 0)
    stored: Longs = lengths - excess % (1 << dropped_bits)
    return stored


@dataclass
class TextIndex:
    postings: Postings
    impacts: Floats  # beside postings.rows: the part of the score that depends on the film, 0 to 1
    common: dict[int, tuple[Floats, float]]  # by the start of a term's span: each film's impact, and the most
    priors: Floats
    prior_ceilings: Floats  # the highest prior from each row on
    films: int  # those with any term
    mean_length: float

    @classmethod
    def of(cls, films: Documents, mean_length: float | None = None) -> Self:
        """`mean_length` puts the scores on the scale of another index."""
        counts, size = films.counts, len(films.counts)
        lengths = np.bincount(row_of_each_entry(counts.ends), counts.values, size).astype(np.int64)
        with_terms = int(np.count_nonzero(lengths))
        mean_length = mean_length or (float(lengths.sum() / with_terms) if with_terms else 1.0)
        norms = (K1 * (1 - B + B * _as_lucene_stores(lengths) / mean_length)).astype(np.float32)
        by_term = transpose(counts, len(films.terms))
        by_term.values = (by_term.values / (by_term.values + norms[by_term.columns])).astype(np.float32)
        priors = films.priors.astype(np.float32)
        return cls(
            postings=Postings(Lookup.of(films.terms), by_term.ends, by_term.columns),
            impacts=by_term.values,
            common=_dense_columns(by_term, size),
            priors=priors,
            prior_ceilings=np.maximum.accumulate(priors[::-1])[::-1].copy(),
            films=with_terms,
            mean_length=mean_length,
        )

    def has_any(self, terms: Sequence[str], rows: Longs | None) -> Bools:
        """For each of the rows, or of all."""
        spans = [span for span in self.postings.spans(terms) if span[0] < span[1]]
        lists = [self.postings.rows[start:stop] for start, stop in spans if start not in self.common]
        if rows is not None and len(rows) * len(lists) * _SEARCH_COST < len(self.priors):
            found, narrow = np.zeros(len(rows), np.bool_), rows.astype(np.int32)
            for own in lists:
                found |= own.take(own.searchsorted(narrow), mode="clip") == narrow
        else:
            found = np.zeros(len(self.priors), np.bool_)
            for own in lists:
                found.put(own, True)
            found = found if rows is None else found.take(rows)
        for start, _ in spans:
            if start in self.common:
                column = self.common[start][0]
                found |= (column if rows is None else column.take(rows)) > 0
        return found


def _dense_columns(by_term: Rows, size: int) -> dict[int, tuple[Floats, float]]:
    columns = {}
    for term in (np.diff(by_term.ends) >= max(size * _COMMON_SHARE, _COMMON_FILMS)).nonzero()[0]:
        start, stop = by_term.ends[term : term + 2]
        column = np.zeros(size, np.float32)
        column[by_term.columns[start:stop]] = by_term.values[start:stop]
        columns[int(start)] = column, float(column.max())
    return columns
