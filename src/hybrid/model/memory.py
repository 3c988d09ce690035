"""Past queries and the films they turned out to want."""

from dataclasses import dataclass

import numpy as np

from hybrid.model.arrays import Bools, Floats, Ints, Rows

_NEIGHBOURS = 12


@dataclass
class Memory:
    postings: Rows  # term x past query; each query's weights have length 1
    votes: Rows  # past query x serial: 1 for the best grade, down to 0 for a film that was passed over

    def recall(self, terms: Ints, weights: Floats, serials: Ints, hidden: Bools | None = None) -> Floats:
        """For each film: how strongly similar queries wanted it, passed it over, and the nearest one's vote.

        `weights` has length 1. Training hides past queries, so that none votes for itself.
        """
        queries, shares, counts = self.postings.gather(terms)
        likeness = np.bincount(queries, shares * weights.repeat(counts))
        if hidden is not None:
            likeness[hidden[: len(likeness)]] = 0
        nearest = (likeness > 0.25).nonzero()[0]
        if not len(nearest) or not len(serials):
            return np.zeros((3, len(serials)), np.float32)
        nearest = nearest[(-likeness[nearest]).argsort(kind="stable")[:_NEIGHBOURS]]
        films, votes, counts = self.votes.gather(nearest)
        order = serials.argsort()
        rows = order.take(serials.searchsorted(films, sorter=order), mode="clip")
        pulls = likeness[nearest] ** 4
        pull = pulls.repeat(counts) * (serials[rows] == films)
        wanted = pull * votes
        total = pulls.sum() + 0.2
        return np.array(
            [
                np.bincount(rows, wanted, len(serials)) / total,
                np.bincount(rows, pull - wanted, len(serials)) / total,
                np.bincount(rows[: counts[0]], wanted[: counts[0]], len(serials)),
            ],
            np.float32,
        )
