"""How well does each film suit this person? The features of the ranker's taste side.

Known users and visitors take the same path: all but the BPR factors is folded in from the films they liked.
"""

import math

import numpy as np
from numpy.typing import NDArray

from hybrid.personal.taste import (
    ALS,
    ALS_SHORTNESS,
    BPR,
    EARLINESS,
    ERAS,
    GENRES,
    LIKES,
    MEAN_STARS,
    POPULARITY,
    WIDTH,
    YEAR,
    Profile,
    Taste,
)
from hybrid.schema.arrays import Floats, Ints

# Each signal's hand-set weight, which training starts from, and the part of an explanation it counts towards.
SIGNALS = {
    "bpr": (0.15, "taste"),
    "als": (0.3, "taste"),
    "als lately": (0.3, "taste"),
    "genres": (0.4, "genres"),
    "era": (0.2, "period"),
    "popularity": (0.5, "popularity"),
    "likes": (0.5, "popularity"),
    "mean stars": (0.1, "rating"),
    "earliness": (0.1, "popularity"),
    "als cosine": (0.8, "taste"),
    "follows": (0.7, "follows"),
    "year": (0.0, "period"),
    "newer": (-0.1, "period"),
    "older": (-0.1, "period"),
    # The rest are the same for every film. They let the hidden layer weigh the others by who is asking.
    "mainstream": (0.0, "taste"),
    "visitor": (0.0, "taste"),
}
_PRODUCTS = 9  # the leading signals that are one inner product with a row of `Taste.films`

MAX_HISTORY = 256  # older films act only through the BPR factors
_LATELY = 40  # films whose followers count
_RECENT_WEIGHT = 3  # a like given in the request counts as this many stored ones

# What a film counts for, by half stars: as a like, and as a lead to follow.
_WORTH = np.array(
    [
        [0, 0, 0, 0, 0, 0, 0.05, 0.2, 1, 1, 1],
        [0.1, 0.1, 0.1, 0.1, 0.1, 0.2, 0.4, 0.6, 0.8, 1, 1],
    ],
    np.float32,
)
_FADING = np.exp(np.arange(-MAX_HISTORY + 1, 1, dtype=np.float32) / 12)
_BLANK = np.zeros((WIDTH, _PRODUCTS), np.float32)
_BLANK[[POPULARITY, LIKES, MEAN_STARS, EARLINESS], [5, 6, 7, 8]] = 1


def lead_worth(half_stars: NDArray[np.uint8]) -> Floats:
    worth: Floats = _WORTH[1][half_stars]
    return worth


def _direction(vector: Floats) -> Floats:
    return vector * (1 / math.sqrt(vector @ vector + 1e-12))


class Signals:
    """One person's history, boiled down to what it takes to describe any film."""

    def __init__(self, taste: Taste, profile: Profile | None, recent: Ints) -> None:
        """`recent` holds rows of `taste`, none of them 0. There is a profile, a recent film or both."""
        self._taste = taste
        self._rows, self._weights = _history(taste, profile, recent)
        films = taste.films.take(self._rows, axis=0)
        totals = self._weights.sum(axis=1, keepdims=True) + 1e-6
        liked, lately = self._weights @ films / totals
        self._leads = self._weights[1, -_LATELY:] / totals[1]

        self._products = products = _BLANK.copy()
        products[BPR, 0] = liked[BPR] if profile is None else profile.factors
        if profile is not None and len(recent):
            products[BPR, 0] += films[-len(recent) :, BPR].sum(axis=0) / (len(recent) + 2)
        products[BPR.start, 0] = 1
        products[ALS, 1] = _direction(liked[ALS])
        products[ALS, 2] = _direction(lately[ALS])
        products[GENRES, 3] = _direction(liked[GENRES])
        # When was this person active? Naive Bayes, tempered because their films are far from independent.
        era = np.exp(self._weights[1] @ np.log(films[:, ERAS]) * (1.6 / math.sqrt(totals[1, 0])))
        products[ERAS, 4] = era / era.sum()

        self._newest = films[:, YEAR].max()
        self._context = lately[POPULARITY], float(profile is None)

    @property
    def vector(self) -> Floats:
        """The query in the taste space."""
        return np.append(self._products[ALS, 1] + 0.5 * self._products[ALS, 2], np.float32(0.2))

    def features(self, doc_ids: Ints) -> Floats:
        """films x SIGNALS."""
        rows = self._taste.rated.find(doc_ids)
        films = self._taste.films.take(rows, axis=0)
        columns = np.empty((len(SIGNALS), len(rows)), np.float32)
        columns[:_PRODUCTS] = (films @ self._products).T
        np.log(columns[4], out=columns[4])
        columns[9] = columns[1] * films[:, ALS_SHORTNESS]
        followers, weights = self._followers()
        columns[10] = 3 * np.sqrt(
            np.bincount(followers.ravel(), weights.ravel(), len(self._taste.films))[rows]
        )
        columns[11] = films[:, YEAR] / 50
        ahead = films[:, YEAR] - self._newest
        columns[12:14] = np.log1p(np.maximum([ahead, -ahead], 0))
        columns.T[:, 14:] = self._context
        return columns.T

    def source(self, doc_id: Ints) -> str | None:
        """The title of the liked film that leads to this one most strongly."""
        followers, weights = self._followers()
        leads = (weights * (followers == self._taste.rated.find(doc_id))).sum(axis=1)
        leads *= self._weights[0, -_LATELY:] >= 1
        return self._taste.titles[self._rows[-_LATELY:][leads.argmax()]].decode() if leads.any() else None

    def _followers(self) -> tuple[Ints, Floats]:
        rows = self._rows[-_LATELY:]
        weights = self._taste.follower_weights.take(rows, axis=0) * self._leads[:, None]
        return self._taste.followers.take(rows, axis=0), weights


def _history(taste: Taste, profile: Profile | None, recent: Ints) -> tuple[Ints, Floats]:
    """The latest films' rows, oldest first, and their weights: as likes, and as leads that fade."""
    if profile is None:
        rows = recent[-MAX_HISTORY:]
        weights = _WORTH[:, -1:].repeat(len(rows), axis=1)
    else:
        rows = taste.rated.find(profile.doc_ids[-MAX_HISTORY:])
        weights = _WORTH.take(profile.half_stars[-MAX_HISTORY:], axis=1)
        if len(recent):
            rows = np.concatenate([rows, recent])[-MAX_HISTORY:]
            fresh = (_RECENT_WEIGHT * _WORTH[:, -1:]).repeat(len(recent), axis=1)
            weights = np.concatenate([weights, fresh], axis=1)[:, -MAX_HISTORY:]
    weights[1] *= _FADING[-len(rows) :]
    return rows, weights
