"""Film vectors for `similar`: what sessions teach, joined to the text vector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hybrid.analysis.labels import label
from hybrid.personal.taste import RatedFilms
from hybrid.schema.arrays import Floats, Ints, Lookup, unit
from hybrid.schema.movie import Movie

SIDES = ("genre", "tag", "director", "actor", "decade")
_MAX_TAGS, _MAX_ACTORS = 20, 5
PRIOR_LENGTH = 0.2  # a stored vector ends in the film's prior, times this


def side_labels(movie: Movie) -> list[list[str]]:
    """The film's side information, one list for each of SIDES."""
    decades = [str(movie.year // 10 * 10)] if movie.year else []
    values = movie.genres, movie.tags[:_MAX_TAGS], movie.directors, movie.actors[:_MAX_ACTORS], decades
    return [[label(side, value) for value in own] for side, own in zip(SIDES, values, strict=True)]


@dataclass
class Similar:
    rated: RatedFilms
    films: Floats  # unit vectors of the films that were in a session
    labels: Lookup
    label_vectors: Floats
    side_weights: Floats
    text_share: float  # of each likeness

    def session_vectors(self, movies: Sequence[Movie], doc_ids: Ints) -> Floats:
        rows = self.rated.find(doc_ids)
        vectors = self.films[rows]
        for at in (rows == 0).nonzero()[0].tolist():
            vectors[at] = self._from_sides(movies[at])
        return vectors

    def join(self, sessions: Floats, texts: Floats, last: Floats) -> Floats:
        """Vectors in the similar space. The last coordinate lets recall favour better-known films."""
        shares = (1 - self.text_share) ** 0.5, self.text_share**0.5
        return unit(np.column_stack([shares[0] * sessions, shares[1] * texts, last]))

    def _from_sides(self, movie: Movie) -> Floats:
        """The vector of a film that was in no session."""
        sides = side_labels(movie)
        rows = self.labels.find(text for own in sides for text in own)
        kinds = np.arange(len(SIDES)).repeat([len(own) for own in sides])[rows >= 0]
        weights = self.side_weights[kinds] / np.bincount(kinds)[kinds]
        return unit(weights.astype(np.float32) @ self.label_vectors[rows[rows >= 0]])
