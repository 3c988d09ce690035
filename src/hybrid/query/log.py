"""Past queries and the films they turned out to want."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.analysis.analyzer import stem
from hybrid.analysis.wordlists import STOP
from hybrid.schema.arrays import Blobs, Floats, Ints, Longs, Lookup, Rows

PAIR_WEIGHT = 0.5  # of a pair of words, against a word
_UNSEEN_IDF = 6.0
_NEIGHBOURS, _LEAST_LIKENESS, _SAME_QUERY = 24, 0.2, 0.8
_RECALLED, _LEAST_WANT = 10, 0.05


def grams(words: Sequence[str]) -> list[str]:
    """What queries are compared by. Words that no film has count too."""
    terms = list(map(stem, words))
    return list(
        dict.fromkeys([term for term in terms if term not in STOP] + [*map(" ".join, pairwise(terms))])
    )


class Votes(NamedTuple):
    doc_ids: Ints  # rising
    # Rows: wanted, passed over, the balance of those, and the nearest query's likeness.
    tallies: Floats  # a column for each doc id, then one for every other film
    wanted: list[tuple[str, int]]  # the handles of the films most wanted, with their term numbers

    @property
    def is_for_this_query(self) -> bool:
        """Whether a past query was all but the same."""
        return self.tallies.item(-1) > _SAME_QUERY

    def of(self, doc_ids: Ints) -> Floats:
        at = self.doc_ids.searchsorted(doc_ids)
        at[self.doc_ids.take(at, mode="clip") != doc_ids] = -1
        return self.tallies[:, at]


@dataclass
class QueryLog:
    grams: Lookup
    idf: Floats  # by gram
    postings: Rows  # gram x past query; each query's weights have length 1
    votes: Rows  # past query x film: up to 1 if it was wanted, down to -1 if it was passed over
    doc_ids: Ints  # by film, rising
    handles: Blobs  # by film
    numbers: Ints  # by film: its handle's term number, or -1

    def consult(self, words: Sequence[str], hidden: list[int] | None = None) -> Votes | None:
        """`hidden` are past queries that must not vote."""
        asked = grams(words)
        found = self.grams.probe(asked)
        if not (known := [at for at in found if at >= 0]):
            return None
        unseen = sum(" " not in gram for gram, at in zip(asked, found, strict=True) if at < 0)
        weights = self.idf.take(known)
        weights /= math.sqrt(weights.dot(weights) + unseen * _UNSEEN_IDF**2)
        queries, shares, counts = self.postings.gather(np.array(known))
        likeness = np.bincount(queries, shares * weights.repeat(counts), len(self.votes))
        if hidden is not None:
            likeness[hidden] = 0
        nearest = (likeness > _LEAST_LIKENESS).nonzero()[0]
        if not len(nearest):
            return None
        nearest = nearest[(-likeness[nearest]).argsort(kind="stable")[:_NEIGHBOURS]]
        return self._tally(nearest, likeness[nearest])

    def _tally(self, nearest: Longs, likeness: np.ndarray) -> Votes:
        voted, votes, counts = self.votes.gather(nearest)
        films = np.array(sorted(set(voted.tolist())), np.int32)  # a third of the time of `np.unique`
        columns = films.searchsorted(voted)
        pulls = likeness**3
        total = sum(pulls.tolist()) + 0.05
        cast = (pulls / total).repeat(counts) * votes
        balance, spoken = (np.bincount(columns, each, len(films) + 1) for each in (cast, abs(cast)))
        wanted = (spoken + balance) / 2
        tallies = np.empty((4, len(films) + 1), np.float32)
        tallies[:3] = wanted, spoken - wanted, balance / (spoken + 0.05 / total)
        tallies[3] = likeness[0]
        best = (tallies[0] > _LEAST_WANT).nonzero()[0]
        best = films[best[(-tallies[0][best]).argsort(kind="stable")[:_RECALLED]]]
        handles = [handle.decode() for handle in self.handles.take(best.tolist())]
        return Votes(
            self.doc_ids[films], tallies, list(zip(handles, self.numbers[best].tolist(), strict=True))
        )
