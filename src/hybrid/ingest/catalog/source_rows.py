"""A film's row as its source had it. `Movie.source` keeps only the cells that the rest cannot give back."""

from collections.abc import Mapping, Sequence
from typing import Any

from hybrid.ingest import cells
from hybrid.ingest.catalog.values import is_alias
from hybrid.schema.columns import Column
from hybrid.schema.movie import Movie
from hybrid.schema.visible import without_hidden

STORE_KEY = "_id"  # Elasticsearch keeps it beside a document, and refuses it inside one
ABSENT = "\0"  # the row had no such cell, though the column's field was filled from elsewhere


def source_row(movie: Movie, columns: Sequence[Column]) -> dict[str, Any]:
    """Without the hidden columns. Delimited text has no types: its years, ratings and votes are numbers."""
    row: dict[str, Any] = {}
    for column in columns:
        name = column.name
        if name in movie.source or name in movie.extra:
            row[name] = None  # holds its place
        elif is_alias(column) and name != STORE_KEY and not _is_inner(name, movie):
            value = getattr(movie, column.field or "")
            if value:
                row[name] = list(value) if isinstance(value, tuple) else value
    # A raw cell may spell out an object, hidden keys and all.
    hidden = [column.name for column in columns if column.hidden]
    row |= movie.extra | {
        name: cell
        for name, cell in movie.source.items()
        if not cell or not any(key.startswith(f"{name}.") for key in hidden)
    }
    return without_hidden({name: cell for name, cell in row.items() if cell != ABSENT}, columns)


def keep_source(movie: Movie, row: Mapping[str, Any], fields: Mapping[str, str], *, typed: bool) -> None:
    """`fields` maps the columns that are not under `extra` to their fields."""
    for column, cell in row.items():
        value = movie.extra.get(column, ABSENT)
        if value is ABSENT and column in fields:
            value = getattr(movie, fields[column], None) or ABSENT
        if value is cell or (list(value) if type(value) is tuple else value) == cell or cell != cell:
            continue
        spelt = not typed and (cell == "\\N" or _spells(cell, value))
        if not spelt and (kept := cells.json_value(cell)) != value:
            movie.source[column] = kept
    for column, field in fields.items():
        if column not in row and "." not in column and getattr(movie, field, None):
            movie.source[column] = ABSENT


def _is_inner(name: str, movie: Movie) -> bool:
    return "." in name and any(name.startswith(f"{key}.") for key in movie.extra)


def _spells(cell: Any, value: Any) -> bool:
    """Whether text stands for this number, list or object, which is all that delimited text can do."""
    return isinstance(value, list | dict) or (
        isinstance(value, int | float) and cell in (str(value), f"{value:g}")
    )
