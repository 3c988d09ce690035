"""One generation's folder: how it is written and read.

films, model, profiles, source-*   bundles
sources                            the names of those last, so that a lost one is missed
generation.json                    written last, so a folder that has it is whole
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from hybrid.schema.arrays import Blobs, Bools, Lookup
from hybrid.store import bundle, format1
from hybrid.store.documents import Documents
from hybrid.store.embedded import disk
from hybrid.store.embedded.overlay import Overlay
from hybrid.store.embedded.segment import Segment
from hybrid.store.protocol import Generation, GenerationGoneError

_DESCRIPTION = "generation.json"


@dataclass
class Profiles:
    users: Lookup
    profiles: Blobs

    def get(self, user: str) -> bytes | None:
        [position] = self.users.probe([user])
        return self.profiles[position] if position >= 0 else None

    def without(self, users: Sequence[str]) -> Self:
        kept = ~np.isin(self.users.positions, self.users.find(users))
        profiles = Blobs.of(self.profiles.take(self.users.positions[kept].tolist()))
        return type(self)(Lookup(self.users.hashes[kept], np.arange(len(profiles), dtype=np.int32)), profiles)


@dataclass
class _Format1Overlay:
    current: Bools | None
    segment: Segment | None


class GenerationFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.format1_pointer = disk.Pointer(path / format1.OVERLAY_POINTER)

    def write(
        self,
        generation: Generation,
        films: Documents,
        model: object,
        profiles: Iterable[tuple[str, bytes]],
        sources: Mapping[str, object],
    ) -> None:
        by_user = dict(profiles)
        self._save("profiles", Profiles(Lookup.of(by_user), Blobs.of(by_user.values())))
        self._save("model", model)
        self._save("films", Segment.of(films))
        for name, value in sources.items():
            self.save_source(name, value)
        self._save("sources", list(sources))
        disk.write(self.path / _DESCRIPTION, [disk.checksummed(generation)])
        disk.sync_folder(self.path.parent)

    def describe(self) -> Generation:
        return disk.checked(Generation, self.file(_DESCRIPTION).read_bytes(), self.path / _DESCRIPTION)

    def file(self, name: str) -> Path:
        if not (self.path / name).exists():
            raise self._lost(name)
        return self.path / name

    def load[T](self, kind: type[T], name: str, *, verify: bool = False) -> T:
        try:
            return bundle.load(kind, self.path / name, verify=verify)
        except FileNotFoundError as error:
            raise self._lost(name) from error

    def source[T](self, name: str, kind: type[T]) -> T | None:
        self.file(_DESCRIPTION)
        name = f"source-{name}"
        return self.load(kind, name, verify=True) if (self.path / name).exists() else None

    def save_source(self, name: str, value: object) -> None:
        self._save(f"source-{name}", value)

    def erase_profiles(self, users: Sequence[str]) -> None:
        profiles = self.load(Profiles, "profiles", verify=True)
        if any(map(profiles.get, users)):
            self._save("profiles", profiles.without(users))

    def verify(self) -> None:
        sources = self.load(list[str], "sources") if self.describe().format > format1.VERSION else []
        for name in "films", "model", "profiles", *(f"source-{name}" for name in sources):
            bundle.verify(self.file(name))

    @cached_property
    def mean_length(self) -> float:
        return self.load(Segment, "films").text.mean_length

    def overlay(self, build: Segment) -> Overlay:
        """The build, with the live updates that it holds itself if it has format 1."""
        old = self.format1_overlay(_Format1Overlay) or _Format1Overlay(None, None)
        return (
            Overlay([build, old.segment], [old.current, None], build.schema)
            if old.segment
            else Overlay([build], [old.current], build.schema)
        )

    def format1_overlay[T](self, kind: type[T]) -> T | None:
        """Its own release may replace it while it is being opened."""
        pointer = self.format1_pointer.read(fresh=True)
        if pointer is None and self.describe().format > format1.VERSION:
            return None
        try:
            name = format1.overlay_name(pointer or b"")
            return bundle.load(kind, self.path / name) if name else None
        except (ValueError, FileNotFoundError) as error:
            if self.format1_pointer.read(fresh=True) != pointer:
                return self.format1_overlay(kind)
            raise bundle.damaged(self.format1_pointer.path, "it names no file of live updates") from error

    def _lost(self, name: str) -> Exception:
        """Cleaning up removes the description first, so a file that goes before it was lost."""
        if (self.path / _DESCRIPTION).exists():
            return bundle.damaged(self.path / name, "it is missing")
        return GenerationGoneError(self.path.name)

    def _save(self, name: str, value: object) -> None:
        disk.write(self.path / name, bundle.pieces(value))
