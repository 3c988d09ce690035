"""A log-structured merge tree (O'Neil and others, 1996): a few immutable levels, the newest the smallest.

A write rewrites only the smallest level. One that overflows is merged into the next, which holds 32 times as
much, so the work of a write stays about the same however many came before.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

from hybrid.schema.arrays import Blobs, Lookup

_SMALLEST, _GROWTH = 32, 32
_USUAL_RECORD = 4096  # bytes; a larger record counts as several


class Level(Protocol):
    @property
    def size(self) -> int: ...


class Shelf[T](Protocol):
    """Where the larger levels are kept, and how levels are merged."""

    def load(self, name: str) -> T: ...

    def save(self, level: T) -> str: ...

    def merge(self, levels: Sequence[T]) -> T:
        """They come oldest first."""


@dataclass(frozen=True)
class Levels[T: Level]:
    files: list[tuple[str, int]] = field(default_factory=list)  # the name and size of each, oldest first
    newest: T | None = None

    def then(self, level: T, shelf: Shelf[T], *, compact: bool = False) -> Levels[T]:
        """With one more write. `compact` merges all the levels, so that nothing superseded stays."""
        merged = [level] if self.newest is None else [self.newest, level]
        files, size = self.files.copy(), sum(each.size for each in merged)
        if size <= _SMALLEST and not (compact and files):
            return Levels(files, shelf.merge(merged))
        while files and (compact or _height(files[-1][1]) <= max(_height(size), 1)):
            name, older = files.pop()
            merged.insert(0, shelf.load(name))
            size += older
        level = shelf.merge(merged)
        return Levels([*files, (shelf.save(level), level.size)])


def _height(size: int) -> int:
    return 0 if size <= _SMALLEST else 1 + _height(-(-size // _GROWTH))


@dataclass
class Table:
    """A level of records by key. An empty record marks a removal."""

    lookup: Lookup
    keys: Blobs
    records: Blobs

    @classmethod
    def of(cls, records: Mapping[str, bytes | None]) -> Self:
        values = (record or b"" for record in records.values())
        return cls(Lookup.of(records), Blobs.of(map(str.encode, records)), Blobs.of(values))

    @property
    def size(self) -> int:
        return len(self.keys) + len(self.records.data) // _USUAL_RECORD


def look_up(tables: Sequence[Table], key: str) -> bytes | None:
    for table in reversed(tables):
        [position] = table.lookup.probe([key])
        if position >= 0:
            return table.records[position] or None
    return None


def all_records(tables: Iterable[Table]) -> dict[str, bytes]:
    """Removals included."""
    records: dict[str, bytes] = {}
    for table in tables:
        rows = range(len(table.keys))
        records.update(zip(map(bytes.decode, table.keys.take(rows)), table.records.take(rows), strict=True))
    return records
