"""What a store holds and what it answers. It knows nothing of language or ranking."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, Protocol

from msgspec import Struct

from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents
from hybrid.store.retrieval import Retrieval, Retrieved


class GenerationGoneError(Exception):
    """The generation was cleaned up under a reader, which should open the live one and ask again."""


class Reader(Protocol):
    """The films of one generation, live updates included. Safe to share between threads."""

    def columns(self) -> Columns:
        """What can be filtered, sorted and counted by. Cheap enough for every query."""

    def retrieve(self, request: Retrieval) -> Retrieved:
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
        self, films: Documents, model: object, profiles: Iterable[tuple[str, bytes]], about: dict[str, Any]
    ) -> Generation:
        """Write a generation, durably, without making it live. `model` is saved as a bundle."""

    def switch(self, generation: str) -> None:
        """Make this generation the live one, atomically."""

    def keep_only(self, generations: Sequence[str]) -> None:
        """Remove every other generation, and what failed builds left behind."""

    def apply(self, generation: str, films: Documents | None, deleted: Sequence[str]) -> None:
        """Add or replace these films and remove those, durably and visibly to readers."""

    def updates(self, generation: str) -> list[Update]:
        """The last change that `apply` made to each film, deletions of films it never held included."""
