"""Splits a dataset so that nothing a model is scored on can reach its training."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from hybrid.errors import InputError
from hybrid.schema.arrays import Ints
from hybrid.schema.dataset import Dataset, Ratings
from hybrid.schema.movie import Movie
from hybrid.training.taste.split import Case, hold_out, select

_MAX_RATINGS = 2_000_000  # past this, users are sampled
_MAX_PEOPLE = 3000  # to score
_VISITOR_EVERY = 6
_HIDDEN_FILMS = 0.05  # the share that loses all its ratings, to stand for films that nobody has rated


class Split(NamedTuple):
    """Films are numbered by their place in `dataset.movies`."""

    dataset: Dataset
    ratings: Ratings  # the earlier ones, as in `dataset`
    held_out: int
    cases: list[Case]  # without the films that lost their ratings
    later_likes: list[Ints]  # each held-out person's, in order


def split_by_time(dataset: Dataset, seed: int) -> Split:
    """Hold out the last quarter of each user's ratings. Some users are held out whole, as visitors."""
    if (everything := dataset.ratings) is None or not len(everything.users):
        raise InputError(
            "There are no ratings of these films to evaluate: give a file of them with --ratings."
        )
    random = np.random.default_rng(seed)
    sampled = random.random(len(everything.user_ids)) < _MAX_RATINGS / len(everything.users)
    ratings = select(everything, sampled[everything.users])
    people = random.permutation(sampled.nonzero()[0])[:_MAX_PEOPLE]
    visitors = np.arange(len(people)) % _VISITOR_EVERY == _VISITOR_EVERY - 1
    earlier, cases = hold_out(ratings, people[~visitors].tolist(), people[visitors].tolist(), recents=[5])
    hidden = random.random(len(dataset.movies)) < _HIDDEN_FILMS
    earlier = select(earlier, ~hidden[earlier.films])
    if not cases or not len(earlier.users):
        raise InputError(
            "Too few ratings to hold any likes out: give a file in which users like several films each."
        )

    movies = _refolded(dataset.movies, earlier)
    order = sorted(range(len(movies)), key=lambda film: (-(movies[film].votes or 0), movies[film].id))
    doc_ids = np.argsort(order).astype(np.int32)
    earlier = replace(earlier, films=doc_ids[earlier.films])
    # Judgments and clicks stay out: they could tell of the later likes.
    before = Dataset([movies[film] for film in order], ratings=earlier, synonyms=dataset.synonyms)
    fair = [Case(user, doc_ids[recent], doc_ids[wanted[~hidden[wanted]]]) for user, recent, wanted in cases]
    return Split(
        before,
        earlier,
        len(ratings.users) - len(earlier.users),
        [case for case in fair if len(case.wanted)],
        [doc_ids[case.wanted] for case in cases],
    )


def _refolded(movies: Sequence[Movie], earlier: Ratings) -> list[Movie]:
    """Votes and mean ratings from the earlier ratings alone, since any others count the later ones."""
    votes = np.bincount(earlier.films, minlength=len(movies))
    means = np.bincount(earlier.films, earlier.stars, len(movies)) / votes.clip(1)
    return [
        msgspec.structs.replace(movie, votes=count or None, rating=mean or None)
        for movie, count, mean in zip(movies, votes.tolist(), means.tolist(), strict=True)
    ]
