"""What a store holds and what it answers. It knows nothing of language or ranking."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from msgspec import Struct

from hybrid.catalog.movie import Movie
from hybrid.model.arrays import Blobs, Floats, Ints, Rows

K1, B = 1.2, 0.75  # Lucene's BM25 defaults
MAX_TOTAL = 10_000  # matches are counted, and can be paged to, this far
LEAST_LIKENESS = 0.05  # with a cosine below this, a film has nothing in common with the query

Space = Literal["text", "taste", "similar"]
SortKey = Literal["year", "rating", "votes"]


@dataclass
class Films:
    """Films ready to be stored, one row each, by rising serial."""

    movies: Sequence[Movie]
    serials: Ints  # breaks every tie, lower first. In a build, 0 to n - 1; a film added live has a larger one
    priors: Floats  # 0 to 1: how well known the film is. In a build it never rises with the serial
    terms: Sequence[str]  # free of white space
    counts: Rows  # film x term: whole numbers, the term frequencies that BM25 sees
    labels: Sequence[Sequence[str]]  # exact values to filter on, such as "genre:comedy"
    records: Blobs  # the ranker's facts about each film; opaque to the store
    vectors: Mapping[Space, Floats]  # a zero row means none. Text and similar rows have length 1


class Filter(Struct, frozen=True):
    """Applies inside every leg. A film whose year or rating is unknown fails a bound on it."""

    labels: Sequence[str] = ()  # the film has all of them
    year_min: int | None = None
    year_max: int | None = None
    min_rating: float | None = None
    ids: Sequence[str] | None = None  # only these films
    without_ids: Sequence[str] = ()
    without_serials: Ints | None = None

    @property
    def is_open(self) -> bool:
        """Whether every film passes."""
        limits = self.year_min, self.year_max, self.min_rating, self.ids, self.without_serials
        return not self.labels and not self.without_ids and all(limit is None for limit in limits)


class TextLeg(Struct, frozen=True):
    """Scores sum(boost * BM25(term)) + prior_weight * prior, over the films that have any of the terms."""

    terms: Mapping[str, float]  # term -> boost
    size: int
    prior_weight: float = 0.0
    match_all: bool = False  # films without any of the terms match too
    sort: SortKey | None = None  # order by this instead, highest first and unknown last; scores are then 0
    facets: bool = False


class VectorLeg(Struct, frozen=True):
    """Scores the inner product with `vector`, over the films that have a vector in this space."""

    space: Space
    vector: Floats
    size: int
    among_matches: bool = False  # only films that the request's text leg matches
    floor: float | None = LEAST_LIKENESS  # only films that score this much; it is positive


class Recall(Struct, frozen=True):
    filter: Filter
    text: TextLeg | None = None
    vectors: Sequence[VectorLeg] = ()


class Recalled(Struct):
    """Each leg's records, best first. Scores are on the scales above, whatever the store's own."""

    text: list[bytes]
    text_scores: list[float]
    total: int  # films the text leg matches, up to MAX_TOTAL
    vectors: list[list[bytes]]  # in the order of the request's legs
    genres: dict[str, int] = {}  # with `facets`, the text leg's matches by `Movie.genres`
    decades: dict[int, int] = {}  # and by decade, as in 1990


class GenerationGoneError(Exception):
    """The generation was cleaned up under a reader, which should open the live one and ask again."""


class Reader(Protocol):
    """The films of one generation, live updates included. Safe to share between threads."""

    def recall(self, request: Recall) -> Recalled:
        """Answer every leg in one round trip, completely or not at all."""

    def movies(self, ids: Sequence[str]) -> dict[str, Movie]:
        """The whole films; unknown ids are left out."""

    def all_movies(self) -> list[Movie]:
        """Every film, in no particular order. It reads the whole index."""

    def profile(self, user: str) -> bytes | None:
        """What was learned about one user."""


class Update(Struct, frozen=True):
    """The last live change to one film."""

    id: str
    movie: Movie | None  # None: deleted


class Generation(Struct, frozen=True):
    """A finished build."""

    name: str
    format: int
    about: dict[str, Any]  # what it was built from, and when


class Store(Protocol):
    """One named index: its generations, of which one is live.

    Live updates belong to a generation, so one switch changes the films, the model and the updates together.
    """

    def live(self, *, fresh: bool = False) -> Generation:
        """Cheap enough for every query, and unless `fresh` up to a second old. Raises MissingIndexError."""

    def generations(self) -> list[Generation]:
        """The generations that are or have been live, oldest first, read afresh."""

    def reader(self, generation: str) -> Reader: ...

    def model_file(self, generation: str) -> Path:
        """A local file with the generation's model, fetched and cached if need be."""

    def lock(self, purpose: Literal["build", "write"]) -> AbstractContextManager[None]:
        """Wait for, then keep out, others with the same purpose. A killed holder does not keep it."""

    def create(
        self, films: Films, model: object, profiles: Iterable[tuple[str, bytes]], about: dict[str, Any]
    ) -> Generation:
        """Write a generation, durably, without making it live. `model` is saved as a bundle."""

    def switch(self, generation: str) -> None:
        """Make this generation the live one, atomically."""

    def keep_only(self, generations: Sequence[str]) -> None:
        """Remove every other generation, and what failed builds left behind."""

    def apply(self, generation: str, films: Films | None, deleted: Sequence[str]) -> None:
        """Add or replace these films and remove those, durably and visibly to readers."""

    def updates(self, generation: str) -> list[Update]:
        """The last change that `apply` made to each film, deletions of films it never held included."""
