"""Pick the best rows. Rows rise with the doc id, so a tie goes to the lower row."""

import numpy as np
from msgspec import Struct

from hybrid.schema.arrays import Bools, Floats, Longs


class Ranking(Struct, frozen=True):
    rows: Longs
    scores: Floats

    def where(self, kept: Bools | None) -> Ranking:
        if kept is None:
            return self
        places = kept.nonzero()[0]
        return Ranking(self.rows[places], self.scores[places])


NOTHING = Ranking(np.empty(0, np.int64), np.empty(0, np.float32))


def cutoff(scores: Floats, size: int) -> float:
    """The least score among the `size` best, or minus infinity if there are not that many."""
    if not 0 < size <= len(scores):
        return -np.inf
    scores = scores.copy()
    scores.partition(-size)
    return scores.item(-size)


def best(rows: Longs, scores: Floats, size: int) -> Ranking:
    """The `size` highest scores, best first. `rows` must be in rising order."""
    if len(rows) > 2 * size + 64:
        kept = (scores >= cutoff(scores, size)).nonzero()[0]
        rows, scores = rows[kept], scores[kept]
    order = (-scores).argsort(kind="stable")[:size]
    return Ranking(rows[order], scores[order])
