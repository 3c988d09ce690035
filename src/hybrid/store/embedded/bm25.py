"""BM25 as Lucene scores it, with Elasticsearch's factor of k1 + 1.

Most terms are lists of rows. A common one is also a dense column, so that any film's score for it is one
look-up. Rows come in order of falling prior, so past some row a film that has only common terms cannot
catch up, and the rest of those columns is never read (MaxScore: Turtle and Flood, 1995).
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hybrid.model.arrays import Bools, Floats, Longs, Lookup, Rows
from hybrid.store.embedded.postings import Postings, row_of_each_entry, transpose
from hybrid.store.embedded.ranking import Ranking, best, cutoff
from hybrid.store.protocol import K1, B, Films, TextLeg

_COMMON_SHARE = 1 / 16  # a term is common if this share of the films has it,
_COMMON_FILMS = 2000  # and at least this many
_HEAD = 2048  # the first rows, which are scored in full to learn what a place among the best takes
_EXACT_LENGTHS = 24  # Lucene's one-byte norm keeps four significant bits of any length beyond this


def term_weight(boost: float, frequency: int, films: int) -> float:
    """The part of a term's score that is the same for every film."""
    return boost * (K1 + 1) * math.log1p((films - frequency + 0.5) / (frequency + 0.5))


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
    def of(cls, films: Films, mean_length: float | None = None) -> Self:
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


def _dense_columns(by_term: Rows, size: int) -> dict[int, tuple[Floats, float]]:
    columns = {}
    for term in (np.diff(by_term.ends) >= max(size * _COMMON_SHARE, _COMMON_FILMS)).nonzero()[0]:
        start, stop = by_term.ends[term : term + 2]
        column = np.zeros(size, np.float32)
        column[by_term.columns[start:stop]] = by_term.values[start:stop]
        columns[int(start)] = column, float(column.max())
    return columns


class TextQuery:
    """One text leg on one index: which rows it matches, and the best of them."""

    def __init__(
        self,
        index: TextIndex,
        leg: TextLeg,
        spans: Sequence[tuple[int, int]],
        weights: Sequence[float],
        allowed: Bools | None,
    ) -> None:
        self._index, self._leg = index, leg
        self._common: list[tuple[Floats, float]] = []
        self._common_ceiling = 0.0
        rows, impacts, rare_weights = [], [], []
        for (start, stop), weight in zip(spans, weights, strict=True):
            if stop - start >= _COMMON_FILMS and start in index.common:
                column, most = index.common[start]
                self._common.append((column, weight))
                self._common_ceiling += max(weight, 0) * most
            elif stop > start:
                rows.append(index.postings.rows[start:stop])
                impacts.append(index.impacts[start:stop])
                rare_weights.append(weight)
        self._broad = bool(self._common) or leg.match_all
        # Unless the query is broad only the rows of its terms are read, and so only they are cleared.
        self._rare_scores = (np.zeros if self._broad else np.empty)(len(index.priors), np.float32)
        self._has_rare = np.zeros(len(index.priors), np.bool_)
        if rows:
            every_row = np.concatenate(rows, dtype=np.intp)
            scores = np.concatenate(impacts) * np.array(rare_weights, np.float32).repeat(list(map(len, rows)))
            self._rare_scores[every_row] = 0
            np.add.at(self._rare_scores, every_row, scores)
            self._has_rare[every_row] = True
        self.matches = self._match(allowed)

    def _match(self, allowed: Bools | None) -> Bools:
        if self._leg.match_all:
            return np.ones_like(self._has_rare) if allowed is None else allowed
        matches = self._has_rare
        for column, _ in self._common:
            matches = matches | (column > 0)
        return matches if allowed is None else matches & allowed

    def best(self) -> Ranking:
        rows = (self._contenders() if self._broad else self.matches).nonzero()[0]
        return best(rows, self._scores(rows), self._leg.size)

    def _scores(self, rows: Longs | slice) -> Floats:
        scores = self._index.priors[rows] * self._leg.prior_weight
        scores += self._rare_scores[rows]
        for column, weight in self._common:
            scores += column[rows] * weight
        return scores

    def _contenders(self) -> Bools:
        """The matches, less most of those that cannot be among the best."""
        head = slice(max(_HEAD, len(self.matches) // 32))
        head_scores = self._scores(head)
        bar = cutoff(head_scores[self.matches[head]], self._leg.size)
        ceilings, prior_weight = self._index.prior_ceilings.data, max(self._leg.prior_weight, 0)
        needed = bar - self._common_ceiling - 1e-5 * (1 + abs(bar))  # with room for rounding
        tail = slice(head.stop, bisect_left(ceilings, True, key=lambda prior: prior * prior_weight < needed))
        contenders = self._has_rare.copy()
        contenders[head] = head_scores >= bar
        contenders[tail] = self._scores(tail) > bar  # a tie would go to the head
        contenders &= self.matches
        return contenders
