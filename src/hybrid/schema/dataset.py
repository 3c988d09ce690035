"""Everything that was read for one build. Films are named by their position in `Dataset.movies`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid.schema.columns import Column
from hybrid.schema.movie import Movie


@dataclass(frozen=True)
class Ratings:
    """One entry for each (user, film), ordered by user, then time, then line."""

    user_ids: list[str]
    users: NDArray[np.int32]  # positions in user_ids
    films: NDArray[np.int32]
    stars: NDArray[np.float32]  # on a scale of 5, whatever the file's; a row without stars is a 5
    times: NDArray[np.int64]  # seconds since 1970; 0 where the file has none


class Judged(NamedTuple):
    """A query and the grade of each film judged for it: 0 is irrelevant, higher is better."""

    query: str
    grades: dict[int, float]


class Impression(NamedTuple):
    """One page of results and what was done with it."""

    query: str
    shown: tuple[int, ...]  # top first; -1 holds the place of a film that is not in the catalogue
    clicked: tuple[int, ...]
    user: str | None = None
    watched: int | None = None
    time: int = 0
    visitor: str | None = None  # who it was, where there is no user
    variant: str | None = None


class Synonym(NamedTuple):
    """A query that holds `phrase` also means each of `meanings`, or means only those if `replaces`."""

    phrase: str
    meanings: tuple[str, ...]
    replaces: bool


@dataclass
class FileReport:
    """What was made of one file, for the summary."""

    role: str  # catalogue, ratings, tags, judgments, clicks or synonyms
    name: str
    rows: int
    columns: dict[str, str] = field(default_factory=dict)  # field -> the column it came from
    warnings: list[str] = field(default_factory=list)  # each with a count and line numbers
    types: dict[str, str] = field(default_factory=dict)  # column -> type, of those with values of their own


@dataclass
class Dataset:
    """`movies` is ordered best known first: by votes, then by id. Tags and ratings are folded into them."""

    movies: Sequence[Movie]
    ratings: Ratings | None = None
    judgments: list[Judged] = field(default_factory=list)
    clicks: list[Impression] = field(default_factory=list)
    synonyms: list[Synonym] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
