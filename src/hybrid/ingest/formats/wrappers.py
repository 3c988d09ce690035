"""What JSON puts around records and around values."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any

from hybrid.ingest.dates import EPOCH
from hybrid.ingest.headers import Schema
from hybrid.ingest.limits import MAX_COLUMNS

_DEPTH = 3
_MONGODB = {
    "$oid": str,
    "$numberInt": int,
    "$numberLong": int,
    "$numberDouble": float,
    "$numberDecimal": float,
    "$date": lambda moment: (
        moment if isinstance(moment, str) else (EPOCH + timedelta(milliseconds=moment)).isoformat()
    ),
}


def plain(value: dict[str, Any]) -> Any:
    """MongoDB's {"$numberInt": "1994"} is 1994. A hook for the JSON decoder."""
    if len(value) == 1 and (read := _MONGODB.get(key := next(iter(value)))):
        try:
            return read(value[key])  # type: ignore[operator]
        except ValueError, TypeError, OverflowError:
            pass
    return value


def from_elasticsearch(numbered: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """A hit holds its document in `_source`. In the bulk format, {"index": {"_id": "1"}} comes before it."""
    key = None
    for number, record in numbered:
        single = isinstance(record, dict) and len(record) == 1
        if single and isinstance(action := record.get("index", record.get("create")), dict):
            key = action.get("_id")
            continue
        if isinstance(record, dict) and isinstance(record.get("_source"), dict):
            key, record = record.get("_id"), record["_source"]
        keyless = key is not None and isinstance(record, dict) and "id" not in record
        yield number, {"_id": key, **record} if keyless else record
        key = None


def failure(record: Any) -> int | None:
    """The HTTP status in an API's error body, which may well have a `title` or a `name`."""
    statuses = (
        [record.get(key) for key in ("status", "statusCode", "status_code", "code")]
        if isinstance(record, dict)
        else []
    )
    told = isinstance(record, dict) and not {"message", "detail", "error", "errors"}.isdisjoint(record)
    return next((status for status in statuses if told and type(status) is int and 400 <= status < 600), None)


def unwrap(value: Any, schema: Schema) -> list[Any]:
    """The records in a value that may be one record, an array of them, or an object built around them."""
    if not isinstance(value, dict):
        return _under_header(value) if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas's "split"
        return _under_header([value["columns"], *value["data"]])
    own = _fields(value, schema)
    # As pandas writes by default: {"title": {"0": ...}}.
    if own and len(value) > 1 and _are_columns(list(value.values())):
        columns = [column.values() if isinstance(column, dict) else column for column in value.values()]
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    keyed = not own and value and all(isinstance(record, dict) for record in value.values())
    if (
        keyed
        and (first := _fields(next(iter(value.values())), schema))
        and (len(value) > 1 or not any(_arrays(value, schema)))
    ):
        return [record if "id" in first.values() else {"id": key, **record} for key, record in value.items()]
    # An API's answer: {"page": 1, "data": {"movies": [...]}}.
    arrays = list(_arrays({key: rows for key, rows in value.items() if key not in own}, schema))
    return max([value], *arrays, key=lambda rows: _score(rows[0], schema)) if arrays else [value]


def _arrays(value: dict[str, Any], schema: Schema, depth: int = 0) -> Iterator[list[Any]]:
    own = _fields(value, schema)
    for key, rows in islice(value.items(), MAX_COLUMNS):
        if key in own:
            continue
        if isinstance(rows, list) and (rows := _under_header(rows)) and isinstance(rows[0], dict):
            yield rows
        elif isinstance(rows, dict) and depth < _DEPTH:
            yield from _arrays(rows, schema, depth + 1)


def _score(record: dict[str, Any], schema: Schema) -> int:
    """How many fields the record names, or the one that it wraps, as a search hit wraps its `_source`."""
    inner = [cell for cell in islice(record.values(), 20) if isinstance(cell, dict)]
    return max(len(_fields(each, schema)) for each in [record, *inner])


def _under_header(rows: list[Any]) -> list[Any]:
    """A sheet's rows, the first of which names the columns."""
    header = rows[0] if len(rows) > 1 else None
    if not isinstance(header, list) or not all(isinstance(name, str) for name in header):
        return rows
    return [
        dict(zip(header, row, strict=False)) if isinstance(row, list) and len(row) <= len(header) else row
        for row in rows[1:]
    ]


def _fields(record: Any, schema: Schema) -> dict[str, str]:
    """Key -> field, if the record has what is required; if nothing is, an id or a title."""
    fields = schema.match(list(islice(record, MAX_COLUMNS))) if isinstance(record, dict) else {}
    found = set(fields.values())
    return fields if set(schema.required) <= found and (schema.required or found & {"id", "title"}) else {}


def _are_columns(values: list[Any]) -> bool:
    return all(isinstance(value, list | dict) and len(value) == len(values[0]) for value in values)
