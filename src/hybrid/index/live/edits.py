"""A film as cells, so that a live change to one survives a change to another in the files.

A cell is a field, or a key of an object at any depth, such as the price under `extra`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from xxhash import xxh3_64_intdigest

from hybrid.index.live.records import Edit, Edits
from hybrid.schema.movie import Movie
from hybrid.store import format1

EXISTS = "exists"  # a cell of its own: true if the film was added or replaced whole, false if deleted
_INTO = "\x1f"  # between an object's name and its key, either of which may hold a dot
FIELDS = tuple(name for name in Movie.__struct_fields__ if name not in ("id", "extra", "source"))


def cells(movie: Movie | None) -> dict[str, Any]:
    """Those that are not empty."""
    return {cell: value for cell, value in _leaves(_as_json(movie or {})) if cell != "id"}


def _as_json(value: object) -> dict[str, Any]:
    """A copy, in which tuples are lists, as they are in a stored film."""
    return msgspec.json.decode(msgspec.json.encode(value), type=dict[str, Any])


def _leaves(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, prefix + key + _INTO)
        else:
            yield prefix + key, value


def edited(movie_id: str, movie: Movie | None, edits: Edits) -> Movie | None:
    """None if it was deleted, or if the edits are to a film that is not there."""
    if not (edits[EXISTS].value if EXISTS in edits else movie):
        return None
    fields = _as_json(movie) if movie else {"id": movie_id}
    # What is cleared goes first, since an object may have taken its place.
    for cell in sorted(edits.keys() - {EXISTS}, key=lambda cell: (edits[cell].value is not None, cell)):
        _set(fields, cell.split(_INTO), edits[cell].value)
    return msgspec.convert(fields, Movie) if "title" in fields else None


def _set(tree: dict[str, Any], path: list[str], value: Any) -> None:
    key, *rest = path
    if rest:
        inner = tree[key] if isinstance(tree.get(key), dict) else {}
        _set(inner, rest, value)
        value = inner or None
    if value is None:
        tree.pop(key, None)
    else:
        tree[key] = value


def is_deletion(edits: Edits) -> bool:
    return EXISTS in edits and not edits[EXISTS].value


def changed_cells(old: Movie | None, new: Movie | None) -> set[str]:
    before, after = cells(old), cells(new)
    return {cell for cell in before.keys() | after.keys() if before.get(cell) != after.get(cell)}


def edits_of(movie: Movie | None, names: Iterable[str], stamps: Iterator[int]) -> Edits:
    """Gives these cells the values that they have in `movie`."""
    values = cells(movie) | {EXISTS: movie is not None}
    return {cell: Edit(next(stamps), values.get(cell)) for cell in sorted(names)}


def from_format1(generation: str, movie_id: str, movie: Movie | None) -> Edits:
    """The same stamps whenever it is called, since the edits may be retired before they are logged."""
    first = xxh3_64_intdigest(f"{generation}\n{movie_id}".encode()) >> 2
    names = {EXISTS, *format1.FIELDS, *cells(movie)} if movie else {EXISTS}
    return edits_of(movie, names, iter(range(first, first + len(names))))
