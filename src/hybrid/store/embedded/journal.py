"""All live changes of one index: its log, and each generation's changed films and profiles.

changes/head      names the files below, and holds each tree's newest level. Replacing it commits a write
changes/level-*   the larger levels
"""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from hybrid.errors import DamagedError
from hybrid.store import bundle
from hybrid.store.embedded import disk
from hybrid.store.embedded.levels import Level, Levels, Table, all_records
from hybrid.store.embedded.overlay import Layer
from hybrid.store.protocol import Write


@dataclass(frozen=True)
class Head:
    log: Levels[Table] = field(default_factory=Levels)
    films: dict[str, Levels[Layer]] = field(default_factory=dict)  # by generation
    profiles: dict[str, Levels[Table]] = field(default_factory=dict)
    epoch: int = 0  # changes when a generation's own files do, so that readers open them again

    def files(self) -> set[str]:
        trees: list[Levels[Table] | Levels[Layer]] = [self.log, *self.films.values(), *self.profiles.values()]
        return {name for tree in trees for name, _ in tree.files}


@dataclass
class _Shelf[T]:
    folder: Path
    kind: type[T]
    merge_levels: Callable[[Sequence[T]], T]

    def load(self, name: str) -> T:
        try:
            return bundle.load(self.kind, self.folder / name, verify=True)  # or damage gets a new checksum
        except FileNotFoundError:
            raise bundle.damaged(self.folder / name, "it is missing") from None

    def save(self, level: T) -> str:
        name = f"level-{os.urandom(8).hex()}"
        disk.write(self.folder / name, bundle.pieces(level))
        return name

    def merge(self, levels: Sequence[T]) -> T:
        return self.merge_levels(levels)


class Journal:
    """Any thread may read. Whoever changes it must be the only writer."""

    def __init__(self, folder: Path, is_expected: Callable[[], bool]) -> None:
        """An index of format 1 has no journal until it is written to."""
        self._folder, self._is_expected = folder, is_expected
        self._pointer = disk.Pointer(folder / "head", last=bundle.TRAILER.size)
        self._seen: tuple[bytes | None, Head] = b"", Head()
        self._mapped: dict[str, object] = {}

    def head(self, fresh: bool = True) -> Head:
        """The same object for as long as nothing changes."""
        trailer, seen = self._pointer.read(fresh), self._seen
        if (trailer != seen[0] or trailer == b"") and (latest := self._read_head())[0] != seen[0]:
            self._seen = seen = latest
            files = seen[1].files()
            self._mapped = {name: level for name, level in self._mapped.copy().items() if name in files}
        return seen[1]

    def levels[T: Level](self, kind: type[T], tree: Callable[[Head], Levels[T] | None]) -> list[T]:
        """One tree's, oldest first. A writer may merge them while they are being opened."""
        head = self.head(fresh=False)
        while levels := tree(head):
            try:
                opened = [self._map(kind, name) for name, _ in levels.files]
                return opened if levels.newest is None else [*opened, levels.newest]
            except FileNotFoundError as error:
                tried, head = head, self.head()
                if head is tried:
                    raise bundle.damaged(error.filename, "it is missing") from None
        return []

    def log(self, *, verify: bool) -> list[Table]:
        try:
            self._verify(name for name, _ in self.head().log.files if verify)
            return self.levels(Table, lambda head: head.log)
        except DamagedError as error:
            raise _damaged(self._folder, error.__cause__ or "a file is missing") from error

    def verify(self) -> None:
        self.log(verify=True)
        self._verify(self.head().files())

    def _verify(self, names: Iterable[str]) -> None:
        for name in names:
            try:
                bundle.verify(self._folder / name)
            except FileNotFoundError:
                if name in self.head().files():
                    raise bundle.damaged(self._folder / name, "it is missing") from None

    def start(self) -> None:
        """The folder appears with its head in it, so that one without is known to be damaged."""
        if not self._folder.exists() and not self._is_expected():
            self.clear()

    def clear(self) -> None:
        folder = self._folder if self._folder.exists() else self._folder.with_suffix(".new")
        folder.mkdir(disk.PRIVATE, exist_ok=True)
        disk.Pointer(folder / "head").replace(bundle.pieces(Head(epoch=_new_epoch())))
        folder.rename(self._folder)
        disk.sync_folder(self._folder.parent)

    def apply(self, generation: str, write: Write, mean_length: Callable[[], float]) -> None:
        self.start()
        head = self.head()
        tables = _Shelf(self._folder, Table, lambda levels: Table.of(all_records(levels)))
        log, films, profiles = head.log, head.films.copy(), head.profiles.copy()
        if write.log:
            log = log.then(Table.of(write.log), tables)
        if write.profiles:
            profiles[generation] = profiles.get(generation, Levels()).then(Table.of(write.profiles), tables)
        if write.films or write.deleted:
            layers = _Shelf(self._folder, Layer, lambda levels: Layer.merged(levels, mean_length()))
            layer = Layer.of(write.films, write.deleted)
            films[generation] = films.get(generation, Levels()).then(layer, layers)
        self._commit(Head(log, films, profiles, head.epoch))

    def erase(self, generation: str, users: Sequence[str]) -> None:
        def without_removals(levels: Sequence[Table]) -> Table:
            return Table.of({key: record for key, record in all_records(levels).items() if record})

        head, tables = self.head(), _Shelf(self._folder, Table, without_removals)
        log = head.log.then(Table.of({}), tables, compact=True)
        own = head.profiles.get(generation, Levels()).then(
            Table.of(dict.fromkeys(users)), tables, compact=True
        )
        self._commit(replace(head, log=log, profiles=head.profiles | {generation: own}, epoch=_new_epoch()))

    def keep_only(self, generations: Collection[str]) -> None:
        if self._pointer.path.exists():
            head = self.head()
            films = {name: tree for name, tree in head.films.items() if name in generations}
            profiles = {name: tree for name, tree in head.profiles.items() if name in generations}
            self._commit(Head(head.log, films, profiles, _new_epoch()))

    def _commit(self, head: Head) -> None:
        self._pointer.replace(bundle.pieces(head))
        files = head.files()
        for path in self._folder.glob("level-*"):
            if path.name not in files:
                with suppress(PermissionError):  # Windows keeps a file that a reader has mapped
                    path.unlink()

    def _read_head(self) -> tuple[bytes | None, Head]:
        path = self._pointer.path
        is_due = self._folder.exists() or self._is_expected()
        try:
            data = path.read_bytes()  # not mapped, as Windows could then not replace it
            return data[-bundle.TRAILER.size :], bundle.decode(Head, memoryview(data), str(path))
        except FileNotFoundError:
            if is_due:
                raise _damaged(path, "it is missing") from None
            return None, Head()
        except DamagedError as error:
            raise _damaged(path, error.__cause__) from error

    def _map[T](self, kind: type[T], name: str) -> T:
        if not isinstance(level := self._mapped.get(name), kind):
            level = self._mapped[name] = bundle.load(kind, self._folder / name)
        return level


def _new_epoch() -> int:
    return int.from_bytes(os.urandom(7))


def _damaged(path: object, cause: object) -> DamagedError:
    return DamagedError(
        f"{path} is damaged ({cause}): restore it from a backup, or give up the live changes with "
        "`hybrid index --discard-updates`."
    )
