"""Answers a text leg: BM25 with Elasticsearch's factor of k1 + 1, plus the prior.

A query of rare terms costs as much as their lists are long, however many films there are. For common terms,
rows come in order of falling prior, so past some row a film that has only those cannot catch up, and the
rest of their columns is never read (MaxScore: Turtle and Flood, 1995).
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from hybrid.schema.arrays import Bools, Floats, Longs
from hybrid.store.embedded.bm25 import TextIndex
from hybrid.store.embedded.ranking import NOTHING, Ranking, best, cutoff
from hybrid.store.retrieval import K1, TextRetriever

_HALF = np.array(32)  # of a 64-bit number
_HEAD = 2048  # the first rows, which are scored in full to learn what a place among the best takes


class TextQuery(Protocol):
    """One text leg on one index."""

    count: int  # of the rows that match

    @property
    def matches(self) -> Bools: ...

    def best(self) -> Ranking: ...


def text_queries(
    indexes: Sequence[TextIndex], leg: TextRetriever, allowed: Sequence[Bools | None]
) -> list[TextQuery]:
    """A term weighs the same in every index. As in Lucene, a film counts until a rebuild removes it."""
    spans, films, frequencies = [], 0, [0] * len(leg.terms)
    for index in indexes:
        spans.append(index.postings.spans(leg.terms))
        films += index.films
        for term, (start, stop) in enumerate(spans[-1]):
            frequencies[term] += stop - start
    weights = [
        boost * (K1 + 1) * math.log((films + 1) / (frequencies[term] + 0.5))
        for term, boost in enumerate(leg.terms.values())
    ]
    return [_query(index, leg, spans[at], weights, allowed[at]) for at, index in enumerate(indexes)]


def _query(
    index: TextIndex,
    leg: TextRetriever,
    spans: list[tuple[int, int]],
    weights: list[float],
    allowed: Bools | None,
) -> TextQuery:
    lists, common = [], []
    for term, (start, stop) in enumerate(spans):
        if start < stop and start in index.common:
            common.append((*index.common[start], weights[term]))
        elif start < stop:
            lists.append((slice(start, stop), stop - start, weights[term]))
    rare = _summed(index, allowed, *zip(*lists, strict=True)) if lists else NOTHING
    return _Broad(index, leg, rare, common, allowed) if common or leg.match_all else _Narrow(index, leg, rare)


def _summed(
    index: TextIndex,
    allowed: Bools | None,
    spans: Sequence[slice],
    sizes: Sequence[int],
    weights: Sequence[float],
) -> Ranking:
    """Each allowed row that is in any of the lists, in rising order, with the sum of its weighted impacts."""
    # Sorting (row, score) as one number is several times quicker than an argsort.
    rows = _joined(index.postings.rows, spans).astype("<i8")
    pairs = rows << _HALF
    weighted = np.array(weights, np.float32).repeat(sizes)
    np.multiply(_joined(index.impacts, spans), weighted, out=pairs.view("<f4")[::2])
    if allowed is not None:
        pairs = pairs[allowed[rows].nonzero()[0]]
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

    def __init__(self, index: TextIndex, leg: TextRetriever, rare: Ranking) -> None:
        self._index, self._leg, self._rare, self.count = index, leg, rare, len(rare.rows)

    @property
    def matches(self) -> Bools:
        matches = np.zeros(len(self._index.priors), np.bool_)
        matches[self._rare.rows] = True
        return matches

    def best(self) -> Ranking:
        scores = self._index.priors[self._rare.rows] * self._leg.prior_weight
        scores += self._rare.scores
        return best(self._rare.rows, scores, self._leg.size)


class _Broad:
    """`common` holds each common term's column, its highest impact and the term's weight."""

    def __init__(
        self,
        index: TextIndex,
        leg: TextRetriever,
        rare: Ranking,
        common: list[tuple[Floats, float, float]],
        allowed: Bools | None,
    ) -> None:
        self._index, self._leg, self._rare, self._common = index, leg, rare, common
        self.matches = np.full(len(index.priors), leg.match_all)
        self.matches[rare.rows] = True
        for column, _, _ in common:
            self.matches |= column > 0
        if allowed is not None:
            self.matches &= allowed
        self.count = int(np.count_nonzero(self.matches))

    def best(self) -> Ranking:
        rows = self._contenders().nonzero()[0]
        scores = self._scores(rows)
        scores[rows.searchsorted(self._rare.rows)] += self._rare.scores
        return best(rows, scores, self._leg.size)

    def _scores(self, rows: Longs | slice) -> Floats:
        """Without the rare terms."""
        scores = self._index.priors[rows] * self._leg.prior_weight
        for column, _, weight in self._common:
            scores += column[rows] * weight
        return scores

    def _contenders(self) -> Bools:
        """The matches, less most of those that cannot be among the best."""
        if self.count <= _HEAD:
            return self.matches
        head = slice(max(_HEAD, len(self.matches) // 32))
        head_scores, in_head = self._scores(head), self._rare.rows.searchsorted(head.stop)
        head_scores[self._rare.rows[:in_head]] += self._rare.scores[:in_head]
        bar = cutoff(head_scores[self.matches[head]], self._leg.size)
        ceilings, prior_weight = self._index.prior_ceilings.data, max(self._leg.prior_weight, 0)
        from_terms = sum(max(weight, 0) * most for _, most, weight in self._common)
        needed = bar - from_terms - 1e-5 * (1 + abs(bar))  # with room for rounding
        tail = slice(head.stop, bisect_left(ceilings, True, key=lambda prior: prior * prior_weight < needed))
        contenders = np.zeros_like(self.matches)
        contenders[head] = head_scores >= bar
        contenders[tail] = self._scores(tail) > bar  # a tie would go to the head
        contenders[self._rare.rows] = True
        contenders &= self.matches
        return contenders
