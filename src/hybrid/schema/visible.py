"""A film without what no response may show."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from hybrid.schema.columns import Column
from hybrid.schema.movie import Movie

_BLANK = Movie("", "")


def visible(movie: Movie, columns: Sequence[Column]) -> Movie:
    """A hidden column takes the field that was read from it along, but for the id and the title."""
    fields = {column.field for column in columns if column.hidden} - {"id", "title"}
    blanks = {name: getattr(_BLANK, name) for name in fields if name and hasattr(_BLANK, name)}
    return replace(movie, source={}, extra=without_hidden(movie.extra, columns), **blanks)


def without_hidden(row: Mapping[str, Any], columns: Sequence[Column]) -> dict[str, Any]:
    """A film's `extra`, or its source row, as a response may show it."""
    hidden = {column.name for column in columns if column.hidden}

    def shown(cell: Any, prefix: str) -> Any:
        if isinstance(cell, list):
            return [shown(item, prefix) for item in cell]
        if not isinstance(cell, dict):
            return cell
        return {
            key: shown(item, f"{prefix}{key}.") for key, item in cell.items() if prefix + key not in hidden
        }

    return shown(dict(row), "") if hidden else dict(row)
