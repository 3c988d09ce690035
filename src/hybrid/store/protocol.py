"""What a store holds and what it answers. It knows nothing of language or ranking."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, Protocol

from msgspec import Struct

from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents, LazyDocuments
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


class Write(Struct, frozen=True, kw_only=True):
    """One live write: what it adds to the index's log, and what that changes in a generation."""

    log: Mapping[str, bytes | None] = {}  # each key's new record; None removes it
    films: Documents | None = None  # added or replaced
    deleted: Sequence[str] = ()  # ids
    profiles: Mapping[str, bytes] = {}  # by user


class Generation(Struct, frozen=True):
    """A finished build."""

    name: str
    format: int
    about: dict[str, Any]  # what it was built from, and when


class Store(Protocol):
    """One named index: its generations, of which one is live.

    Live changes are recorded in a log, which belongs to the index and keeps the last record of each key.
    What they do to the films and profiles belongs to a generation.
    """

    name: str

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
        self,
        films: LazyDocuments,
        model: object,
        profiles: Iterable[tuple[str, bytes]],
        about: dict[str, Any],
        sources: Mapping[str, object] = {},
        *,
        shards: int | None = None,
        replicas: int | None = None,
    ) -> Generation:
        """Write a generation, durably, without making it live. The model and each source is a bundle."""

    def source[T](self, generation: str, name: str, kind: type[T]) -> T | None:
        """None if the generation has no such source."""

    def replace_source(self, generation: str, name: str, value: object) -> None:
        """Atomically, leaving no copy of the old one."""

    def switch(self, generation: str) -> None:
        """Make this generation the live one, atomically."""

    def keep_only(self, generations: Sequence[str]) -> None:
        """Remove every other generation, and what failed builds left behind."""

    def apply(self, generation: str, write: Write) -> None:
        """Durably and visibly to readers, at a cost that does not grow with the number of earlier writes."""

    def log(self, keys: Sequence[str] | None = None) -> dict[str, bytes]:
        """The records of these keys, or all. Unknown keys are left out."""

    def clear_log(self) -> None:
        """Start an empty log in place of a damaged one."""

    def erase_profiles(self, generation: str, users: Sequence[str]) -> None:
        """Remove their profiles, and the superseded records of the log, which may tell of them too."""

    def format1_updates(self, generation: str) -> dict[str, Movie | None]:
        """The live updates that a generation of format 1 holds itself. None is a deletion."""

    def found(self) -> list[Generation]:
        """All that seem whole, oldest first, even if the record of which are published is lost."""

    def verify(self) -> None:
        """Raises DamagedError if a local file of the live generation or the log fails its checksum."""

    def drop(self) -> None:
        """Remove the index. Raises MissingIndexError if there is no trace of it."""
