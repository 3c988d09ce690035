"""What every part of the DSL is read with: its shapes, its refusals, and the names of fields."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from hybrid.errors import RequestError
from hybrid.schema.columns import Columns, Field

type Json = dict[str, Any]
type Scalar = str | bool | int | float

_EXACT = (".keyword", ".raw")  # the usual names of a text field's unanalysed copy


class Shape(Struct, kw_only=True, forbid_unknown_fields=True):
    """An option that is not declared is refused. One that is declared and never read changes no answer."""


def read[T](name: str, body: object, shape: type[T]) -> T:
    """Like Elasticsearch, it takes "10" for 10."""
    try:
        return msgspec.convert(body, shape, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("Object contains unknown field", "there is no support for")
        raise RequestError(f"In [{name}], {cause[0].lower()}{cause[1:]}.") from error


def unsupported(name: str, advice: str = "") -> RequestError:
    return RequestError(f"[{name}] is not supported{advice and ': '}{advice}.")


def only(name: str, body: object) -> tuple[str, Any]:
    """The one key of an object, and its value."""
    if not isinstance(body, Mapping) or len(body) != 1:
        keys = f", not [{', '.join(list(body)[:5])}]" if isinstance(body, Mapping) else ""
        raise RequestError(f"[{name}] takes an object with one key{keys}.")
    [(key, value)] = body.items()
    return key, value


def listed[T](value: T | list[T] | None) -> list[T]:
    return [] if value is None else value if isinstance(value, list) else [value]


def text_of(value: Scalar) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_exact(name: str) -> bool:
    return name.endswith(_EXACT)


def column_name(name: str) -> str:
    return name.rpartition(".")[0] if is_exact(name) else name


def get_field(columns: Columns, name: str) -> Field | None:
    """By the name that it had in the source."""
    if name == "_id":
        return columns.at("id")
    return columns.get(name if columns.column(name) else column_name(name), source_first=True)


def find_field(columns: Columns, name: str) -> Field:
    return get_field(columns, name) or columns.find(column_name(name), source_first=True)
