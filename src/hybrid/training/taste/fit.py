"""Fits every taste signal to one set of ratings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hybrid.personal import taste as columns
from hybrid.personal.signals import lead_worth
from hybrid.personal.taste import LIKED, TEXT_SCALE, Profile, RatedFilms, Taste
from hybrid.schema.arrays import Blobs, Floats, unit
from hybrid.schema.dataset import Ratings
from hybrid.schema.movie import Movie
from hybrid.training.taste.factors import fit_als, fit_bpr
from hybrid.training.taste.follows import fit_follows
from hybrid.training.taste.split import user_ends

_ERAS = columns.ERAS.stop - columns.ERAS.start


@dataclass
class Profiles:
    """Makes each user's profile when it is asked for, so that they are never all in memory."""

    ratings: Ratings
    factors: Floats

    def __post_init__(self) -> None:
        self._ends = user_ends(self.ratings)
        self.half_stars = np.rint(self.ratings.stars * 2).clip(0, 10).astype(np.uint8)

    def __getitem__(self, user: int) -> Profile:
        span = slice(self._ends[user], self._ends[user + 1])
        return Profile(self.factors[user], self.ratings.films[span], self.half_stars[span])

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for user in np.diff(self._ends).nonzero()[0].tolist():
            yield self.ratings.user_ids[user], self[user].encode()


def fit_taste(
    movies: Sequence[Movie], vectors: Floats, ratings: Ratings, seed: int
) -> tuple[Taste, Profiles]:
    """`vectors` holds each film's text vector."""
    doc_ids = np.bincount(ratings.films).nonzero()[0].astype(np.int32)
    rated, count = RatedFilms.of(doc_ids), len(doc_ids) + 1
    by_row = replace(ratings, films=rated.find(ratings.films))
    taste = Taste.blank(count)
    films = taste.films
    users, films[:, columns.BPR] = fit_bpr(by_row, count, seed)
    films[:, columns.ALS] = fit_als(by_row, count, seed)
    films[:, columns.ALS_SHORTNESS] = 1 / (np.linalg.norm(films[:, columns.ALS], axis=1) + 1e-4)
    _describe(films, by_row)
    own = [movies[doc_id] for doc_id in doc_ids.tolist()]
    _mark_genres(films[1:, columns.GENRES], own)
    years = np.array([movie.year for movie in own], np.float32)
    if np.isfinite(years).any():  # counted from the median, which a film of unknown year is taken to have
        films[1:, columns.YEAR] = np.nan_to_num(years - np.nanmedian(years))

    profiles = Profiles(ratings, users)
    taste.rated = rated
    taste.texts[1:] = np.rint(vectors[doc_ids] * TEXT_SCALE)
    taste.titles = Blobs.of([b"", *(movie.title.encode() for movie in own)])
    taste.followers, taste.follower_weights = fit_follows(
        by_row, lead_worth(profiles.half_stars), count, seed
    )
    return taste, profiles


def _mark_genres(marks: Floats, movies: Sequence[Movie]) -> None:
    commonest = Counter(genre for movie in movies for genre in movie.genres).most_common(marks.shape[1])
    for column, (genre, _) in enumerate(commonest):
        marks[:, column] = [genre in movie.genres for movie in movies]
    marks[:] = unit(marks)


def _describe(films: Floats, ratings: Ratings) -> None:
    """Fill in the counted columns, on scales that do not depend on the number of users."""
    count, ends = len(films), user_ends(ratings)
    # Someone who rates everything says less with each rating.
    voices = ((np.diff(ends) + 20.0) ** -0.7)[ratings.users]
    voices /= voices.mean()
    votes = np.bincount(ratings.films, minlength=count)
    likes = np.bincount(ratings.films, voices * (ratings.stars >= LIKED), count)
    films[:, columns.POPULARITY] = np.log1p(votes) / np.log1p(votes.max())
    films[:, columns.LIKES] = np.log1p(likes) / np.log1p(max(likes.max(), 1))
    # Earliness is high for the films that people rate first, which are the ones to show a newcomer.
    earliness = -np.log1p(np.arange(len(voices)) - ends[ratings.users])
    for column, values in (columns.MEAN_STARS, ratings.stars), (columns.EARLINESS, earliness):
        films[:, column] = np.bincount(ratings.films, (values - values.mean()).astype(float), count) / (
            votes + 3
        )

    sample = ratings.times[:: 1 + len(ratings.times) // 1_000_000]
    eras = np.quantile(sample, np.arange(1, _ERAS) / _ERAS).searchsorted(ratings.times)
    blur = np.exp(-np.abs(np.arange(_ERAS)[:, None] - np.arange(_ERAS)) / 1.2)
    counts = np.bincount(ratings.films * _ERAS + eras, voices, count * _ERAS).reshape(count, _ERAS) @ blur
    # Against the whole file's spread, so that a file without times says nothing here.
    usual = counts.sum(axis=0) / counts.sum()
    films[:, columns.ERAS] = (counts / usual + 4) / (counts.sum(axis=1, keepdims=True) + 4)
