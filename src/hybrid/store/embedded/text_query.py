"""Answers a text retriever: BM25 with Elasticsearch's factor of k1 + 1, plus the prior.

A query of rare terms costs as much as their lists are long, however many films there are. For common terms,
rows come in order of falling prior, so past some row a film that has only those cannot catch up, and the
rest of their columns is never read (MaxScore: Turtle and Flood, 1995).
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from hybrid.schema.arrays import Bools, Floats, Longs
from hybrid.schema.filters import And, AnyTerm, Filter, Or
from hybrid.store.embedded.bm25 import TextIndex
from hybrid.store.embedded.columns.filters import Selection
from hybrid.store.embedded.ranking import NOTHING, Ranking, best, cutoff
from hybrid.store.retrieval import K1, TextRetriever

_HALF = np.array(32)  # of a 64-bit number
_NO_ROW = np.array([-1])
_HEAD = 2048  # the first rows, which are scored in full to learn what a place among the best takes

type _Common = list[tuple[Floats, float, float]]  # each common term's column, highest impact and weight


class TextQuery(Protocol):
    """One text retriever on one index."""

    count: int  # of the rows that match

    @property
    def matches(self) -> Bools: ...

    @property
    def rows(self) -> Longs:
        """The matches, rising."""

    def has(self, rows: Longs) -> Bools:
        """Which of these rows match."""

    def best(self) -> Ranking: ...


def text_queries(
    indexes: Sequence[TextIndex], retriever: TextRetriever, eligible: Sequence[Selection]
) -> list[TextQuery]:
    """A term weighs the same in every index. As in Lucene, a film counts until a rebuild removes it."""
    spans, films, frequencies = [], 0, [0] * len(retriever.terms)
    for index in indexes:
        spans.append(index.postings.spans(retriever.terms))
        films += index.films
        for term, (start, stop) in enumerate(spans[-1]):
            frequencies[term] += stop - start
    weights = [
        boost * (K1 + 1) * math.log((films + 1) / (frequencies[term] + 0.5))
        for term, boost in enumerate(retriever.terms.values())
    ]
    return [_query(index, retriever, spans[at], weights, eligible[at]) for at, index in enumerate(indexes)]


def _query(
    index: TextIndex,
    retriever: TextRetriever,
    spans: list[tuple[int, int]],
    weights: list[float],
    eligible: Selection,
) -> TextQuery:
    lists, common = [], []
    for term, (start, stop) in enumerate(spans):
        if start < stop and start in index.common:
            common.append((*index.common[start], weights[term]))
        elif start < stop:
            lists.append((slice(start, stop), stop - start, weights[term]))
    rare = _summed(index, *zip(*lists, strict=True)) if lists else NOTHING
    if common or retriever.match_all:
        rare_terms = {
            term
            for term, (start, stop) in zip(retriever.terms, spans, strict=True)
            if start == stop or start not in index.common
        }
        if not _needs_any(retriever.required, rare_terms):
            allowed = eligible.mask()
            rare = rare if allowed is None else rare.where(allowed.take(rare.rows))
            return _Broad(index, retriever, rare, common, allowed)
    return _Narrow(index, retriever, rare.where(eligible.mask(rare.rows)) if lists else rare, common)


def _needs_any(required: Filter, terms: set[str]) -> bool:
    """Whether only a film with one of the terms can pass."""
    match required:
        case AnyTerm():
            return terms.issuperset(required.terms)
        case And(parts):
            return any(_needs_any(part, terms) for part in parts)
        case Or(parts):
            return all(_needs_any(part, terms) for part in parts)
    return False


def _summed(
    index: TextIndex,
    spans: Sequence[slice],
    sizes: Sequence[int],
    weights: Sequence[float],
) -> Ranking:
    """Each row that is in any of the lists, in rising order, with the sum of its weighted impacts."""
    # Sorting (row, score) as one number is several times quicker than an argsort.
    rows = _joined(index.postings.rows, spans).astype("<i8")
    pairs = rows << _HALF
    weighted = np.array(weights, np.float32).repeat(sizes)
    np.multiply(_joined(index.impacts, spans), weighted, out=pairs.view("<f4")[::2])
    pairs.sort()
    rows = pairs >> _HALF
    is_first = np.empty(len(rows), np.bool_)
    is_first[:1], is_first[1:] = True, rows[1:] != rows[:-1]
    firsts = is_first.nonzero()[0]
    return Ranking(rows[firsts], np.add.reduceat(pairs.view("<f4")[::2], firsts))


def _joined(array: np.ndarray, spans: Sequence[slice]) -> np.ndarray:
    """For short pieces this takes half the time of `np.concatenate`."""
    return np.frombuffer(b"".join(map(array.data.__getitem__, spans)), array.dtype)


class _Narrow:
    """Only the rows of rare terms match."""

    def __init__(self, index: TextIndex, retriever: TextRetriever, rare: Ranking, common: _Common) -> None:
        self._index, self._retriever, self._rare, self._common = index, retriever, rare, common
        self.rows, self.count = rare.rows, len(rare.rows)

    @property
    def matches(self) -> Bools:
        matches = np.zeros(len(self._index.priors), np.bool_)
        matches[self.rows] = True
        return matches

    def has(self, rows: Longs) -> Bools:
        own = self.rows if self.count else _NO_ROW
        found: Bools = own.take(own.searchsorted(rows), mode="clip") == rows
        return found

    def best(self) -> Ranking:
        if not self.count:
            return NOTHING
        scores = _scores(self._index, self._retriever, self._common, self.rows)
        scores += self._rare.scores
        return best(self.rows, scores, self._retriever.size)


def _scores(index: TextIndex, retriever: TextRetriever, common: _Common, rows: Longs | slice) -> Floats:
    """Without the rare terms."""
    scores = index.priors[rows] * retriever.prior_weight
    for column, _, weight in common:
        scores += column[rows] * weight
    return scores


class _Broad:
    def __init__(
        self,
        index: TextIndex,
        retriever: TextRetriever,
        rare: Ranking,
        common: _Common,
        allowed: Bools | None,
    ) -> None:
        self._index, self._retriever, self._rare, self._common = index, retriever, rare, common
        self.matches = np.full(len(index.priors), retriever.match_all)
        self.matches[rare.rows] = True
        for column, _, _ in common:
            self.matches |= column > 0
        if allowed is not None:
            self.matches &= allowed
        self.count = int(np.count_nonzero(self.matches))

    @cached_property
    def rows(self) -> Longs:
        rows: Longs = self.matches.nonzero()[0]
        return rows

    def has(self, rows: Longs) -> Bools:
        found: Bools = self.matches[rows]
        return found

    def best(self) -> Ranking:
        rows = self._contenders().nonzero()[0]
        scores = self._scores(rows)
        scores[rows.searchsorted(self._rare.rows)] += self._rare.scores
        return best(rows, scores, self._retriever.size)

    def _scores(self, rows: Longs | slice) -> Floats:
        return _scores(self._index, self._retriever, self._common, rows)

    def _contenders(self) -> Bools:
        """The matches, less most of those that cannot be among the best."""
        if self.count <= _HEAD:
            return self.matches
        head = slice(max(_HEAD, len(self.matches) // 32))
        head_scores, in_head = self._scores(head), self._rare.rows.searchsorted(head.stop)
        head_scores[self._rare.rows[:in_head]] += self._rare.scores[:in_head]
        threshold = cutoff(head_scores[self.matches[head]], self._retriever.size)
        ceilings, prior_weight = self._index.prior_ceilings.data, max(self._retriever.prior_weight, 0)
        from_terms = sum(max(weight, 0) * most for _, most, weight in self._common)
        needed = threshold - from_terms - 1e-5 * (1 + abs(threshold))  # with room for rounding
        tail = slice(head.stop, bisect_left(ceilings, True, key=lambda prior: prior * prior_weight < needed))
        contenders = np.zeros_like(self.matches)
        contenders[head] = head_scores >= threshold
        contenders[tail] = self._scores(tail) > threshold  # a tie would go to the head
        contenders[self._rare.rows] = True
        contenders &= self.matches
        return contenders
