"""One generation's folder: how it is written, changed and read.

films, model, profiles   bundles, written once
generation.json          written last, so a folder that has it is whole
overlay                  the number N of the current overlay, or 0
overlay-N                a bundle of the live updates
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from hybrid.errors import StoreError
from hybrid.schema.arrays import Blobs, Lookup
from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie
from hybrid.store import bundle
from hybrid.store.documents import Documents
from hybrid.store.embedded import disk
from hybrid.store.embedded.overlay import Changes, Overlay
from hybrid.store.embedded.segment import Segment, columns_of, retrieve
from hybrid.store.protocol import Generation, GenerationGoneError
from hybrid.store.retrieval import Retrieval, Retrieved

T = TypeVar("T")


@dataclass
class Profiles:
    users: Lookup
    profiles: Blobs


class GenerationFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._pointer = disk.Pointer(path / "overlay")

    def write(
        self, generation: Generation, films: Documents, model: object, profiles: Iterable[tuple[str, bytes]]
    ) -> None:
        by_user = dict(profiles)
        self._save("profiles", Profiles(Lookup.of(by_user), Blobs.of(list(by_user.values()))))
        self._save("model", model)
        self._save("films", Segment.of(films))
        disk.write(self._pointer.path, [b"0"])
        disk.write(self.path / "generation.json", [msgspec.json.encode(generation)])
        disk.sync_folder(self.path.parent)

    def describe(self) -> Generation:
        return msgspec.json.decode(self.file("generation.json").read_bytes(), type=Generation)

    def file(self, name: str) -> Path:
        if not (self.path / name).exists():
            raise GenerationGoneError(self.path.name)
        return self.path / name

    def load(self, kind: type[T], name: str) -> T:
        try:
            return bundle.load(kind, self.path / name)
        except FileNotFoundError as error:
            raise GenerationGoneError(self.path.name) from error

    def overlay_number(self, fresh: bool = True) -> int:
        try:
            return int(self._pointer.read(fresh))
        except FileNotFoundError as error:
            raise GenerationGoneError(self.path.name) from error
        except ValueError as error:
            raise StoreError(f"{self._pointer.path} is damaged: restore it from a backup.") from error

    def overlay(self, kind: type[T]) -> tuple[int, T | Changes]:
        """The current overlay and its number. A writer may replace it while it is being opened."""
        number = self.overlay_number()
        while number:
            try:
                return number, self.load(kind, f"overlay-{number}")
            except GenerationGoneError:
                tried, number = number, self.overlay_number()
                if number == tried:
                    raise
        return 0, Changes.none()

    def apply(self, films: Documents | None, deleted: Sequence[str]) -> None:
        """The caller must be the only writer."""
        number, changes = self.overlay(Changes)
        name = f"overlay-{number + 1}"
        self._save(name, changes.then(films, deleted, self.load(Segment, "films")))
        self._pointer.replace(b"%d" % (number + 1))
        for old in self.path.glob("overlay-*"):
            if old.name != name:
                with suppress(PermissionError):  # Windows keeps a file that a reader has mapped
                    old.unlink()

    def _save(self, name: str, value: object) -> None:
        disk.write(self.path / name, bundle.pieces(value))


class GenerationReader:
    """Looks for new live updates on every call. Files that it has mapped stay valid when they are removed."""

    def __init__(self, folder: GenerationFolder) -> None:
        self._folder = folder
        self._build = folder.load(Segment, "films")
        self._profiles = folder.load(Profiles, "profiles")
        self._seen: tuple[int, Overlay] = folder.overlay(Overlay)

    def _overlay(self) -> Overlay:
        seen = self._seen
        if self._folder.overlay_number(fresh=False) != seen[0]:
            self._seen = seen = self._folder.overlay(Overlay)
        return seen[1]

    def columns(self) -> Columns:
        segment = self._overlay().segment
        return columns_of([self._build, segment] if segment else [self._build])

    def retrieve(self, request: Retrieval) -> Retrieved:
        overlay = self._overlay()
        if overlay.segment is None:
            return retrieve(request, [self._build], [overlay.current])
        return retrieve(request, [self._build, overlay.segment], [overlay.current, None])

    def movies(self, ids: Sequence[str]) -> dict[str, Movie]:
        overlay = self._overlay()
        found = self._build.movies(ids, overlay.current)
        return found | overlay.segment.movies(ids) if overlay.segment else found

    def all_movies(self) -> list[Movie]:
        overlay = self._overlay()
        found = self._build.all_movies(overlay.current)
        return found + overlay.segment.all_movies() if overlay.segment else found

    def profile(self, user: str) -> bytes | None:
        [position] = self._profiles.users.probe([user])
        return self._profiles.profiles[position] if position >= 0 else None
