"""An index as a folder, HYBRID_HOME/indexes/NAME:

hybrid-index     empty; marks the folder as ours. Nothing is written or removed where it is missing
manifest.json    the live generation, and those that have been live. Replacing it is the switch
000001-9f3a...   a generation
changes          the live changes
*.lock           locked through the kernel, which releases them when their holder dies
"""

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec

from hybrid.errors import DamagedError, MissingIndexError, RequestError, StoreError
from hybrid.store import bundle, format1
from hybrid.store.documents import LazyDocuments
from hybrid.store.embedded import disk
from hybrid.store.embedded.generation import GenerationFolder
from hybrid.store.embedded.journal import Journal
from hybrid.store.embedded.levels import all_records, look_up
from hybrid.store.embedded.reader import GenerationReader
from hybrid.store.protocol import Generation, GenerationGoneError, Reader, Write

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
        self._journal = Journal(self.folder / "changes", is_expected=self._had_journal)
        self._written: GenerationFolder | None = None

    def live(self, *, fresh: bool = False) -> Generation:
        manifest = self._manifest(fresh)
        if manifest is None:
            raise self._missing()
        return manifest.generations[manifest.live]

    def generations(self) -> list[Generation]:
        manifest = self._manifest()
        return sorted(manifest.generations.values(), key=lambda each: _number(each.name)) if manifest else []

    def reader(self, generation: str) -> Reader:
        with self._reading(generation) as folder:
            return GenerationReader(folder, self._journal)

    def model_file(self, generation: str) -> Path:
        with self._reading(generation) as folder:
            return folder.file("model")

    def source[T](self, generation: str, name: str, kind: type[T]) -> T | None:
        with self._reading(generation) as folder:
            return folder.source(name, kind)

    def log(self, keys: Sequence[str] | None = None) -> dict[str, bytes]:
        with disk.reporting_failures(self.folder):
            tables = self._journal.log(verify=keys is None)
        records = all_records(tables) if keys is None else {key: look_up(tables, key) for key in keys}
        return {key: record for key, record in records.items() if record}

    def format1_updates(self, generation: str) -> format1.Updates:
        with self._reading(generation) as folder:
            updates = folder.format1_overlay(format1.EmbeddedUpdates)
        return updates.by_id() if updates else {}

    def found(self) -> list[Generation]:
        found = []
        for folder in self._generation_folders() if (self.folder / _MARKER).exists() else ():
            with suppress(GenerationGoneError, DamagedError):
                found.append(GenerationFolder(folder).describe())
        return sorted(found, key=lambda each: _number(each.name))

    def verify(self) -> None:
        with self._reading(self.live(fresh=True).name) as folder:
            folder.verify()
            self._journal.verify()

    @contextmanager
    def lock(self, purpose: Literal["build", "write", "files"]) -> Iterator[None]:
        """The store takes "files" itself, to keep each of its own changes whole."""
        from filelock import FileLock  # slow to import, and queries take no lock

        with disk.reporting_failures(self.folder):
            self._claim_folder()
            held = FileLock(self.folder / f"{purpose}.lock", mode=0o600).acquire(poll_interval=0.005)
        with held:
            yield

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
        with self._changing():
            self.folder.chmod(disk.PRIVATE)  # format 1 left it open
            self._journal.start()
            number = max((_number(folder.name) for folder in self._generation_folders()), default=0) + 1
            # The random part keeps a name from recurring when an index is removed and built again.
            generation = Generation(f"{number:06}-{os.urandom(6).hex()}", bundle.FORMAT_VERSION, about)
            folder = self._generation(generation.name)
            folder.path.mkdir(disk.PRIVATE)
        with disk.reporting_failures(self.folder):
            folder.write(generation, films.whole(), model, profiles, sources)
            folder.verify()
        return generation

    def replace_source(self, generation: str, name: str, value: object) -> None:
        with self._changing():
            self._generation(generation).save_source(name, value)

    def switch(self, generation: str) -> None:
        with self._changing():
            known = {}
            with suppress(DamagedError):  # switching is how a damaged manifest is replaced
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
            unwanted = [folder for folder in self._generation_folders() if folder.name not in kept]
            for folder in unwanted:
                # Without its description, what a kill leaves of it can never be made live.
                (folder / "generation.json").unlink(missing_ok=True)
                rmtree(folder, ignore_errors=True)  # whatever stays is tried again by the next build
            if unwanted:
                self._journal.keep_only(kept)

    def apply(self, generation: str, write: Write) -> None:
        with self._changing():
            if self._written is None or self._written.path.name != generation:
                self._written = self._generation(generation)
            folder = self._written
            self._journal.apply(generation, write, lambda: folder.mean_length)

    def clear_log(self) -> None:
        with self._changing():
            self._journal.clear()

    def erase_profiles(self, generation: str, users: Sequence[str]) -> None:
        with self._changing():
            self._generation(generation).erase_profiles(users)
            self._journal.start()
            self._journal.erase(generation, users)

    def drop(self) -> None:
        from shutil import rmtree

        # Renamed first, so that a kill cannot leave part of an index for the next build to recover.
        dropped = self.folder.with_name(f".{self.name}.dropped")
        rmtree(dropped, ignore_errors=True)
        if not (self.folder / _MARKER).exists():
            raise self._missing()
        with self.lock("build"), self.lock("write"), self._changing():
            if self.folder.is_symlink():
                raise StoreError(f"{self.folder} is a link: remove it and the folder behind it yourself.")
            self.folder.rename(dropped)
            disk.sync_folder(self.folder.parent)
            rmtree(dropped)
        time.sleep(disk.LEASE)

    def _missing(self) -> MissingIndexError:
        return MissingIndexError(
            f"There is no index {self.name!r} in {self.folder.parent}: "
            "build it with `hybrid index CATALOG`, or name another with --index."
        )

    def _had_journal(self) -> bool:
        return any(generation.format > format1.VERSION for generation in self.found())

    @contextmanager
    def _reading(self, generation: str) -> Iterator[GenerationFolder]:
        try:
            with disk.reporting_failures(self.folder):
                yield self._generation(generation)
        except GenerationGoneError:
            if (manifest := self._manifest()) and manifest.live == generation:  # so nothing cleaned it up
                raise bundle.damaged(self.folder / generation, "files are missing") from None
            raise

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.lock("files"), disk.reporting_failures(self.folder):
            yield

    def _claim_folder(self) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(self.folder):
            self.folder.mkdir(disk.PRIVATE, exist_ok=True)
        names = [path.name for path in self.folder.iterdir()] if self.folder.is_dir() else None
        if names is not None and _MARKER in names:
            return
        # An empty folder is what a kill at this very point leaves, and holds nothing to lose.
        if names != [] or self.folder.is_symlink():
            raise StoreError(
                f"{self.folder} was not made by hybrid and is left alone: choose another name with --index."
            )
        (self.folder / _MARKER).touch(0o600)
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
        text, decoded = self._manifest_file.read(fresh), self._decoded
        if text is None:
            return None
        if decoded is None or decoded[0] != text:
            if not (self.folder / _MARKER).exists():
                return None
            self._decoded = decoded = text, disk.checked(_Manifest, text, self._manifest_file.path)
        return decoded[1]

    def _save(self, manifest: _Manifest) -> None:
        self._manifest_file.replace([disk.checksummed(manifest)])


def _number(generation: str) -> int:
    return int(generation.partition("-")[0])
