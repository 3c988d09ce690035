"""An index as a folder, HYBRID_HOME/indexes/NAME:

hybrid-index     empty; marks the folder as ours. Nothing is written or removed where it is missing
manifest.json    the live generation, and those that have been live. Replacing it is the switch
000001-9f3a...   a generation
*.lock           locked through the kernel, which releases them when their holder dies
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec

from hybrid.errors import MissingIndexError, RequestError, StoreError
from hybrid.store import bundle
from hybrid.store.documents import Documents
from hybrid.store.embedded import disk
from hybrid.store.embedded.generation import GenerationFolder, GenerationReader
from hybrid.store.embedded.overlay import Changes
from hybrid.store.protocol import Generation, GenerationGoneError, Reader, Update

_MARKER = "hybrid-index"
_NAME = re.compile(r"\w([\w.-]{0,58}\w)?")  # at four bytes a character, still a legal file name
_GENERATION = re.compile(r"[0-9]{6,}-[0-9a-f]{12}")


class _Manifest(msgspec.Struct):
    live: str
    generations: dict[str, Generation]


class EmbeddedStore:
    def __init__(self, name: str, home: Path) -> None:
        if not _NAME.fullmatch(name):
            raise RequestError(
                f"{name!r} cannot name an index: use up to 60 letters, digits and underscores, "
                "with dots or hyphens only between them."
            )
        self.name = name
        self.folder = home.absolute() / "indexes" / name
        self._manifest_file = disk.Pointer(self.folder / "manifest.json")
        self._decoded: tuple[bytes, _Manifest] | None = None

    def live(self, *, fresh: bool = False) -> Generation:
        manifest = self._manifest(fresh)
        if manifest is None:
            raise MissingIndexError(
                f"There is no index {self.name!r} in {self.folder.parent}: "
                "build it with `hybrid index CATALOG`, or name another with --index."
            )
        return manifest.generations[manifest.live]

    def generations(self) -> list[Generation]:
        manifest = self._manifest()
        return sorted(manifest.generations.values(), key=lambda each: _number(each.name)) if manifest else []

    def reader(self, generation: str) -> Reader:
        with disk.reporting_failures(self.folder):
            return GenerationReader(self._generation(generation))

    def model_file(self, generation: str) -> Path:
        return self._generation(generation).file("model")

    def updates(self, generation: str) -> list[Update]:
        with disk.reporting_failures(self.folder):
            return self._generation(generation).overlay(Changes)[1].updates()

    @contextmanager
    def lock(self, purpose: Literal["build", "write", "files"]) -> Iterator[None]:
        """The store takes "files" itself, to keep each of its own changes whole."""
        from filelock import FileLock  # slow to import, and queries take no lock

        with disk.reporting_failures(self.folder):
            self._claim_folder()
            held = FileLock(self.folder / f"{purpose}.lock").acquire()
        with held:
            yield

    def create(
        self, films: Documents, model: object, profiles: Iterable[tuple[str, bytes]], about: dict[str, Any]
    ) -> Generation:
        with self._changing():
            number = max((_number(folder.name) for folder in self._generation_folders()), default=0) + 1
            # The random part keeps a name from recurring when an index is removed and built again.
            generation = Generation(f"{number:06}-{os.urandom(6).hex()}", bundle.FORMAT_VERSION, about)
            folder = self._generation(generation.name)
            folder.path.mkdir()
        with disk.reporting_failures(self.folder):
            folder.write(generation, films, model, profiles)
        return generation

    def switch(self, generation: str) -> None:
        with self._changing():
            known = {each.name: each for each in self.generations()}
            self._save(_Manifest(generation, known | {generation: self._generation(generation).describe()}))

    def keep_only(self, generations: Sequence[str]) -> None:
        from shutil import rmtree

        with self._changing():
            kept = set(generations)
            if manifest := self._manifest():
                kept.add(manifest.live)
                listed = {name: each for name, each in manifest.generations.items() if name in kept}
                if listed != manifest.generations:
                    self._save(_Manifest(manifest.live, listed))
            for folder in self._generation_folders():
                if folder.name not in kept:
                    # Without its description, what a kill leaves of it can never be made live.
                    (folder / "generation.json").unlink(missing_ok=True)
                    rmtree(folder, ignore_errors=True)  # whatever stays is tried again by the next build

    def apply(self, generation: str, films: Documents | None, deleted: Sequence[str]) -> None:
        with self._changing():
            self._generation(generation).apply(films, deleted)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.lock("files"), disk.reporting_failures(self.folder):
            yield

    def _claim_folder(self) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(self.folder):
            self.folder.mkdir(exist_ok=True)
        names = [path.name for path in self.folder.iterdir()] if self.folder.is_dir() else None
        if names is not None and _MARKER in names:
            return
        # An empty folder is what a kill at this very point leaves, and holds nothing to lose.
        if names != [] or self.folder.is_symlink():
            raise StoreError(
                f"{self.folder} was not made by hybrid and is left alone: choose another name with --index."
            )
        (self.folder / _MARKER).touch()
        for folder in (self.folder, *self.folder.parents[:2]):
            disk.sync_folder(folder)

    def _generation(self, name: str) -> GenerationFolder:
        if not _GENERATION.fullmatch(name):
            raise GenerationGoneError(name)
        return GenerationFolder(self.folder / name)

    def _generation_folders(self) -> list[Path]:
        paths = self.folder.iterdir()
        return [path for path in paths if _GENERATION.fullmatch(path.name) and not path.is_symlink()]

    def _manifest(self, fresh: bool = True) -> _Manifest | None:
        try:
            text = self._manifest_file.read(fresh)
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError:
            with disk.reporting_failures(self.folder):
                raise
        decoded = self._decoded
        if decoded is None or decoded[0] != text:
            if not (self.folder / _MARKER).exists():
                return None
            try:
                self._decoded = decoded = text, msgspec.json.decode(text, type=_Manifest)
            except msgspec.DecodeError as error:
                raise StoreError(
                    f"{self._manifest_file.path} is damaged ({error}): "
                    "remove its folder and run `hybrid index` again."
                ) from error
        return decoded[1]

    def _save(self, manifest: _Manifest) -> None:
        self._manifest_file.replace(msgspec.json.encode(manifest))


def _number(generation: str) -> int:
    return int(generation.partition("-")[0])
