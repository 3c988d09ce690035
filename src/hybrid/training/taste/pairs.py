"""Draws what the film vectors are trained on: pairs of films that go together, and films that do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hybrid.personal.taste import DISLIKED, RatedFilms
from hybrid.schema.arrays import Ints
from hybrid.schema.dataset import Ratings
from hybrid.schema.movie import Movie
from hybrid.training.taste.sampling import Groups, Positions
from hybrid.training.taste.sessions import Sessions

_RANDOM_NEGATIVES = 128


@dataclass(frozen=True)
class Recipe:
    """The weight of each idea; 0 turns it off. docs/personal.md shows what each one earns."""

    final_film: float = 0.03  # share of the pairs that end in the session's final film
    walks: float = 0.1  # share of the pairs that come from a random walk
    same_genre: float = 0.5  # worth of a negative from the same genre, in random negatives
    dislikes: float = 0.5  # worth of a negative that the session's owner disliked
    sides: float = 0.5  # share of the steps in which a film stands on its side information alone
    text: float = 0.5  # the text vector's share of a similarity


RECIPE = Recipe()


class Pairs(NamedTuple):
    """Rows of the model. Row 0 means none."""

    anchors: Ints
    partners: Ints
    hard: Ints  # 2 x pairs: a film of the anchor's genre, and one that the person disliked
    random: Ints  # shared by all the pairs


class PairSource:
    """Nothing is counted in advance, so memory is linear in the sessions however long they are."""

    def __init__(
        self, sessions: Sessions, rated: RatedFilms, movies: Sequence[Movie], ratings: Ratings | None
    ) -> None:
        """`movies` are those of rows 1 and up."""
        self._count = count = len(movies) + 1
        sizes = np.diff(sessions.ends)
        self._films = Groups(rated.find(sessions.films), sessions.ends)
        self._sessions = Groups.of(
            self._films.members, np.arange(len(sizes), dtype=np.int32).repeat(sizes), count
        )
        self._finals, self._owners = rated.find(sessions.finals), sessions.owners
        # As in word2vec, frequent films are drawn less often than they occur.
        frequency = np.diff(self._sessions.ends) ** 0.75
        self._cumulative = frequency.cumsum() / frequency.sum()

        names: dict[str, int] = {"": 0}
        listed = [
            (row, names.setdefault(genre, len(names)))
            for row, movie in enumerate(movies, 1)
            for genre in movie.genres
        ]
        rows, genres = np.array(listed, np.int32).reshape(-1, 2).T
        self._genres, self._in_genre = Groups.of(rows, genres, count), Groups.of(genres, rows, len(names))

        users = films = np.zeros(0, np.int32)
        if ratings:
            low = ratings.stars <= DISLIKED
            users, films = ratings.users[low], rated.find(ratings.films[low])
        self._dislikes = Groups.of(users, films, int(sessions.owners.max()) + 1)

    def draw(self, size: int, recipe: Recipe, random: np.random.Generator) -> Pairs:
        anchors = self._cumulative.searchsorted(random.random(size), "right").astype(np.int32)
        sessions = self._sessions.draw(anchors, random)
        partners = self._films.draw(sessions, random)
        finals, walks = int(size * recipe.final_film), size - int(size * recipe.walks)
        partners[:finals] = self._finals[sessions[:finals]]
        partners[walks:] = self._step(partners[walks:], random)
        genres = self._genres.draw(anchors, random).clip(0)
        hard = np.stack(
            [self._in_genre.draw(genres, random), self._dislikes.draw(self._owners[sessions], random)]
        )
        hard[(hard < 0) | (hard == anchors) | (hard == partners)] = 0
        kept = anchors != partners
        others = random.integers(1, self._count, _RANDOM_NEGATIVES, np.int32)
        return Pairs(anchors[kept], partners[kept], hard[:, kept], others)

    def _step(self, films: Positions, random: np.random.Generator) -> Ints:
        """Follow an edge of the film graph: the more sessions two films share, the likelier the step."""
        return self._films.draw(self._sessions.draw(films, random), random)
