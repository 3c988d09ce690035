"""What follows what: sparse film-to-film weights, from films that one person rated close together."""

import numpy as np
from scipy import sparse

from hybrid.schema.arrays import Floats, Ints, Longs
from hybrid.schema.dataset import Ratings
from hybrid.training.taste.sampling import Groups

_NEIGHBOURS = 96
_REACH = 40
_STEPS = np.concatenate([np.arange(-_REACH, 0), np.arange(1, _REACH + 1)])
_STEP_WEIGHTS = (np.exp(-np.abs(_STEPS) / 20) * np.where(_STEPS > 0, 1, 0.5)).astype(np.float32)
_MAX_VISITS = 300  # ratings of one film to look around; more would barely change its neighbours
_CHUNK = 128  # films at a time


def fit_follows(ratings: Ratings, worth: Floats, count: int, seed: int) -> tuple[Ints, Floats]:
    """Each film's strongest followers and their weights, padded with zeros. `worth` weighs each rating."""
    random = np.random.default_rng(seed)
    visits = Groups.of(ratings.films, np.arange(len(worth), dtype=np.int32), count)
    # Dividing by both films' popularity keeps the best-known films from following everything.
    mass = np.bincount(ratings.films, worth, count) + 5
    as_leader, as_follower = mass**-0.75, mass**-0.25
    followers = np.zeros((count, _NEIGHBOURS), np.int32)
    weights = np.zeros((count, _NEIGHBOURS), np.float32)
    for first in range(0, count, _CHUNK):
        ends = visits.ends[first : first + _CHUNK + 1]
        sizes = np.diff(ends)
        chances = np.minimum(_MAX_VISITS / np.maximum(sizes, 1), 1)
        kept = random.random(sizes.sum()) < chances.repeat(sizes)
        leaders = np.arange(len(sizes)).repeat(sizes)[kept]
        around = _surroundings(
            ratings, worth, visits.members[ends[0] : ends[-1]][kept].astype(np.int64), count
        )
        scales = (as_leader[first : first + _CHUNK] / chances)[leaders].astype(np.float32)
        sums = (
            sparse.csr_array((scales, (leaders, np.arange(len(leaders)))), (len(sizes), len(leaders)))
            @ around
        )
        sums.data *= as_follower[sums.indices]
        for row, start, stop in zip(range(first, count), sums.indptr, sums.indptr[1:], strict=False):
            best = np.arange(start, stop)
            if len(best) > _NEIGHBOURS:
                best = best[sums.data[start:stop].argpartition(-_NEIGHBOURS)[-_NEIGHBOURS:]]
            followers[row, : len(best)], weights[row, : len(best)] = sums.indices[best], sums.data[best]
    return followers, weights


def _surroundings(ratings: Ratings, worth: Floats, at: Longs, count: int) -> sparse.csr_array:
    """ratings x films: what the same person rated before and after each of these ratings."""
    near = at[:, None] + _STEPS
    same = (
        (ratings.users.take(near, mode="clip") == ratings.users[at, None]) & (near >= 0) & (near < len(worth))
    )
    values = worth.take(near, mode="clip") * same * _STEP_WEIGHTS * worth[at, None]
    ends = np.arange(len(at) + 1) * len(_STEPS)
    return sparse.csr_array(
        (values.ravel(), ratings.films.take(near, mode="clip").ravel(), ends), (len(at), count)
    )
