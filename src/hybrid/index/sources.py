"""The inputs of a build, as they are stored with its generation.

Nothing is folded into the films, and the other inputs keep the films' ids, so each can be replaced alone.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from hybrid.index.packed import pack, unpack
from hybrid.schema.arrays import Blobs
from hybrid.schema.columns import Column
from hybrid.schema.dataset import Impression, Judged, Ratings
from hybrid.schema.movie import Movie


@dataclass
class Catalogue:
    blocks: Blobs
    columns: list[Column]

    @classmethod
    def of(cls, movies: Sequence[Movie], columns: list[Column]) -> Self:
        return cls(pack(movies), columns)

    def __iter__(self) -> Iterator[Movie]:
        for block in range(len(self.blocks)):
            yield from unpack(self.blocks[block])


@dataclass
class Tags:
    by_film: dict[str, list[str]]


@dataclass
class Rated:
    film_ids: list[str]  # the films are positions in this list, here and below
    ratings: Ratings
    means: NDArray[np.float64]

    def without(self, users: Collection[str]) -> Self:
        ratings = self.ratings
        is_kept = np.array([user not in users for user in ratings.user_ids], np.bool_)
        return self if is_kept.all() else replace(self, ratings=select(ratings, is_kept[ratings.users]))

    def __len__(self) -> int:
        return len(self.ratings.users)


@dataclass
class Judgments:
    film_ids: list[str]
    judged: list[Judged]


@dataclass
class Clicks:
    film_ids: list[str]
    impressions: list[Impression]

    def without(self, users: Collection[str]) -> Self:
        """Nor with the queries that too few of the others typed."""
        from hybrid.training.privacy import anonymised  # a server reads the synonyms from this module

        kept = anonymised([each for each in self.impressions if each.user not in users])
        return self if kept == self.impressions else replace(self, impressions=kept)


@dataclass
class Synonyms:
    text: str


@dataclass
class Sources:
    """Each is named as its role. Users appear by their pseudonyms."""

    catalogue: Catalogue | None = None
    tags: Tags | None = None
    ratings: Rated | None = None
    judgments: Judgments | None = None
    clicks: Clicks | None = None
    synonyms: Synonyms | None = None


KINDS: dict[str, Any] = {field.name: get_args(field.type)[0] for field in fields(Sources)}


def select(ratings: Ratings, rows: NDArray[Any]) -> Ratings:
    """These rows, without the users who have none of them."""
    users = ratings.users[rows]
    is_present = np.bincount(users, minlength=len(ratings.user_ids)) > 0
    return Ratings(
        [ratings.user_ids[user] for user in is_present.nonzero()[0].tolist()],
        (is_present.cumsum(dtype=np.int32) - 1)[users],
        ratings.films[rows],
        ratings.stars[rows],
        ratings.times[rows],
    )
