"""A film's values for a column, in the column's type."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from hybrid.ingest import cells
from hybrid.ingest.dates import milliseconds
from hybrid.schema.columns import ALSO_EXTRA, Column
from hybrid.schema.movie import Movie

__all__ = ["milliseconds", "nested_objects", "typed_values"]

type Value = str | float | bool

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "t", "y", "1", "是"), True),
    **dict.fromkeys(("false", "no", "f", "n", "0", "否"), False),
}
_CURRENCY = re.compile(r"^(?:US|HK|[A-Z])?[$€£¥₹₩] ?| ?[$€£¥₹₩%元]$")
_NUMBER = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|\d+|(?=\.\d))(?:\.\d*)?(?:[eE][-+]?\d\d?)?")
_SWAP_MARKS = str.maketrans(",.", ".,")


def typed_values(movie: Movie, column: Column) -> list[Value]:
    """Dates are milliseconds since 1970. A cell that is not of the column's type gives no value."""
    if column.field and is_alias(column):
        value = getattr(movie, column.field)
        if column.type == "date":
            return _typed([value], column)
        return list(value) if isinstance(value, tuple) else [] if value in (None, "") else [value]
    return _typed(cells_at(movie.extra, column.name), column)


def nested_objects(movie: Movie, column: Column, keys: Sequence[Column]) -> list[dict[str, list[Value]]]:
    """Each object of a nested column, as the values that it has for those of `keys` that lie under it."""
    prefix = f"{column.name}."
    keys = [key for key in keys if key.name.startswith(prefix)]
    return [
        {
            key.name: values
            for key in keys
            if (values := _typed(cells_at(item, key.name.removeprefix(prefix)), key))
        }
        for item in cells_at(movie.extra, column.name)
        if isinstance(item, dict)
    ]


def is_alias(column: Column) -> bool:
    """Whether the column is only another name for its field, with no values of its own."""
    return column.field is not None and (column.field not in ALSO_EXTRA or column.name == column.field)


def cells_at(row: Any, name: str) -> Iterator[Any]:
    """What a dotted name leads to, through objects and lists. A key may itself hold a dot."""
    if isinstance(row, list):
        for item in row:
            yield from cells_at(item, name)
    elif not name:
        yield row
    elif isinstance(row, dict):
        if name in row:
            yield from cells_at(row[name], "")
        elif "." in name:
            for key, cell in row.items():
                if name.startswith(f"{key}."):
                    yield from cells_at(cell, name[len(key) + 1 :])


def as_number(cell: Any, notation: str | None = None) -> float | None:
    if not isinstance(cell, str):
        return cell if type(cell) in (int, float) else None
    spelt = _CURRENCY.sub("", unicodedata.normalize("NFKC", cell[:50]).strip()).replace("−", "-")
    if notation == "decimal comma":
        spelt = spelt.translate(_SWAP_MARKS)
    if not _NUMBER.fullmatch(spelt):
        return None
    number = float(re.sub("[,' ]", "", spelt))
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def as_boolean(cell: Any, _notation: str | None = None) -> bool | None:
    return _BOOLEANS.get(str(cell).strip().lower())


def as_date(cell: Any, notation: str | None = None) -> float | None:
    return milliseconds(cell, day_first=notation == "day first")


READERS: dict[str, Callable[[Any, str | None], Value | None]] = {
    "number": as_number,
    "boolean": as_boolean,
    "date": as_date,
}


def _typed(found: Iterator[Any] | list[Any], column: Column) -> list[Value]:
    single = [cell for cell in found if cell is not None and not isinstance(cell, dict)]
    if read := READERS.get(column.type):
        return [value for cell in single if (value := read(cell, column.notation)) is not None]
    if column.notation == "list":
        single = [item for cell in single for item in cells.split(cell)]
    spelt = (str(cell).lower() if isinstance(cell, bool) else cells.text(cell) for cell in single)
    return list(dict.fromkeys(filter(None, spelt)))
