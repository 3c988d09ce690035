"""Is one system better than another on the same queries, or just lucky?"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy.special import stdtrit

CONFIDENCE = 0.95
_TIE = 1e-9


class Lift(Struct):
    difference: float  # of the means
    interval: tuple[float, float] | None  # around the difference; one query gives none
    relative: float | None  # the difference as a share of the baseline's mean, unless that is 0
    won: int
    lost: int
    tied: int


def lift(scores: Sequence[float], baseline: Sequence[float]) -> Lift:
    """Both hold a score for each query. The interval is that of a paired t-test."""
    gaps = np.subtract(scores, baseline)
    size, difference, base = len(gaps), float(gaps.mean()), float(np.mean(baseline))
    interval = None
    if size > 1:
        margin = float(stdtrit(size - 1, (1 + CONFIDENCE) / 2) * gaps.std(ddof=1) / size**0.5)
        interval = difference - margin, difference + margin
    won, lost = int((gaps > _TIE).sum()), int((gaps < -_TIE).sum())
    return Lift(difference, interval, difference / base if base else None, won, lost, size - won - lost)
