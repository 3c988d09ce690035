"""What the ratings teach about each rated film, and one user's stored profile."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hybrid.schema.arrays import Blobs, Floats, Ints
from hybrid.schema.record import DIMENSIONS

LIKED, DISLIKED = 4.0, 2.5  # stars of 5: at least, and at most
TEXT_SCALE = 127

# The columns of `Taste.films`.
BPR = slice(0, 25)  # the film's bias, then its factors
ALS = slice(25, 57)  # whitened, so that a person's factors are a plain sum of their films'
ERAS = slice(57, 81)  # how its ratings spread over equally busy periods; 1 is an even share
GENRES = slice(81, 105)  # which of the commonest genres it has, scaled to length 1
POPULARITY, LIKES, MEAN_STARS, EARLINESS, ALS_SHORTNESS, YEAR = range(105, 111)
WIDTH = 111


@dataclass
class RatedFilms:
    """Gives a row to each film with behaviour. Row 0 stands for all the others, and is blank."""

    rows: Ints  # by doc id, up to the last such film; then a 0

    @classmethod
    def of(cls, doc_ids: Ints) -> Self:
        rows = np.zeros(doc_ids.max(initial=-1) + 2, np.int32)
        rows[doc_ids] = np.arange(1, len(doc_ids) + 1)
        return cls(rows)

    def find(self, doc_ids: Ints) -> Ints:
        return self.rows.take(doc_ids, mode="clip")


@dataclass
class Taste:
    rated: RatedFilms
    films: Floats  # rows x WIDTH
    texts: NDArray[np.int8]  # each film's text vector, times TEXT_SCALE
    titles: Blobs  # to name a film in an explanation
    followers: Ints  # rows x neighbours: the films most often rated soon after this one
    follower_weights: Floats

    @classmethod
    def blank(cls, count: int = 1) -> Self:
        """With `count` rows that say nothing. One is the model of a catalogue that nobody has rated."""
        films = np.zeros((count, WIDTH), np.float32)
        films[:, ERAS] = 1
        return cls(
            RatedFilms.of(np.zeros(0, np.int32)),
            films,
            np.zeros((count, DIMENSIONS), np.int8),
            Blobs.of([b""] * count),
            np.zeros((count, 1), np.int32),
            np.zeros((count, 1), np.float32),
        )

    def vectors(self, doc_ids: Ints) -> Floats:
        """The films' vectors in the taste space; zero for a film that nobody rated."""
        films = self.films[self.rated.find(doc_ids)]
        return np.column_stack([films[:, ALS], films[:, POPULARITY]])


class Profile(NamedTuple):
    """One user. Stored as the three arrays end to end, little-endian."""

    factors: Floats  # from BPR; the first is 1, to pick up the film's bias
    doc_ids: Ints  # every film rated, oldest first
    half_stars: NDArray[np.uint8]

    def encode(self) -> bytes:
        return (
            self.factors.astype("<f4").tobytes()
            + self.doc_ids.astype("<i4").tobytes()
            + bytes(self.half_stars)
        )

    @classmethod
    def decode(cls, data: bytes) -> Self:
        start = 4 * BPR.stop
        count = (len(data) - start) // 5
        return cls(
            np.frombuffer(data, "<f4", BPR.stop),
            np.frombuffer(data, "<i4", count, start),
            np.frombuffer(data, np.uint8, count, start + 4 * count),
        )
