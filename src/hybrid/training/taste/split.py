"""Holding ratings out by time, for training the ranker out of fold and for evaluating it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.analysis.genres import genre_key
from hybrid.personal.taste import LIKED
from hybrid.schema.arrays import Bools, Ints, Longs
from hybrid.schema.dataset import Ratings
from hybrid.schema.movie import Movie

LATER_SHARE = 0.25
_ARRIVALS = (0.0, 5), (0.3, 2), (0.6, 5), (1.0, 5)  # how far into their likes, and with how many of them


class Case(NamedTuple):
    """Someone, and the films they went on to like."""

    user: int | None  # None: a visitor, of whom only `recent` is known
    recent: Ints
    wanted: Ints


def select(ratings: Ratings, kept: Bools) -> Ratings:
    columns = ratings.users[kept], ratings.films[kept], ratings.stars[kept], ratings.times[kept]
    return Ratings(ratings.user_ids, *columns)


def user_ends(ratings: Ratings) -> Longs:
    """User u's ratings are those from ends[u] to ends[u + 1]."""
    return np.append(0, np.bincount(ratings.users, minlength=len(ratings.user_ids)).cumsum())


def hold_out(
    ratings: Ratings, known: Sequence[int], visitors: Sequence[int], recents: Sequence[int] = ()
) -> tuple[Ratings, list[Case]]:
    """Take out the latest ratings of the `known` users and all those of the `visitors`.

    A visitor gives a case for each number in `recents`: after that many likes, with the last five of them.
    Without `recents` they come at any point of their history, and want every like that they do not bring:
    a model of only what newcomers like next leans on the order of rating, which is the site's and not theirs.
    """
    ends = user_ends(ratings)
    kept = np.ones(len(ratings.users), bool)
    cases = []

    def take_likes(start: int, stop: int) -> Ints:
        kept[start:stop] = False
        likes: Ints = ratings.films[start:stop][ratings.stars[start:stop] >= LIKED]
        return likes

    for user in known:
        start, stop = ends[user : user + 2].tolist()
        likes = take_likes(stop - int(LATER_SHARE * (stop - start) + 0.5), stop)
        cases.append(Case(user, likes[:0], likes))
    for user in visitors:
        likes = take_likes(*ends[user : user + 2].tolist())
        cases += [Case(None, likes[:count][-5:], likes[count:]) for count in recents]
        for share, count in () if recents else _ARRIVALS:
            brought = slice(start := int(share * max(len(likes) - count, 0)), start + count)
            cases.append(Case(None, likes[brought], np.delete(likes, brought)))
    return select(ratings, kept), [case for case in cases if len(case.wanted)]


def genre_queries(movie: Movie) -> list[str]:
    """Its genres, each spelled one way in every language, since a search treats them as one."""
    return [*dict.fromkeys(map(genre_key, movie.genres))]


def questions(case: Case, movies: Sequence[Movie]) -> Iterator[tuple[str, Ints]]:
    """Broad queries and their answers: the empty query, and each genre with two wanted films or more."""
    by_genre: dict[str, list[int]] = {}
    for doc_id in case.wanted.tolist():
        for genre in genre_queries(movies[doc_id]):
            by_genre.setdefault(genre, []).append(doc_id)
    yield "", case.wanted
    yield from ((genre, np.array(own, np.int32)) for genre, own in by_genre.items() if len(own) > 1)
