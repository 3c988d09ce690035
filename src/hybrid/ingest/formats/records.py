"""JSON: one object a line, an array of objects, or an object that wraps such an array."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec

from hybrid.ingest.formats.grid import BATCH_ROWS, Batch, column_names
from hybrid.ingest.formats.text import Text
from hybrid.ingest.headers import Schema
from hybrid.ingest.limits import MAX_COLUMNS, MAX_JSON_DOCUMENT_BYTES, MAX_NESTING
from hybrid.ingest.notes import Notes

_VALUE = re.compile(r"[^\s,]")


def from_lines(text: Text, notes: Notes) -> Iterator[Batch]:
    lines = ((number, line) for number, line in enumerate(text.lines(), 1) if not line.isspace())
    return batches(((number, _decode(line, number, notes)) for number, line in lines), notes)


def from_document(text: Text, schema: Schema, notes: Notes) -> Iterator[Batch]:
    if text.size > MAX_JSON_DOCUMENT_BYTES:
        raise notes.error(
            f"is over {MAX_JSON_DOCUMENT_BYTES // 10**6:,} MB of JSON: write one object a line."
        )
    records = [record for value in _values(text.read(), notes) for record in _unwrap(value, schema)]
    notes.unit = "item"
    return batches(enumerate(records, 1), notes)


def _decode(line: str, number: int, notes: Notes) -> Any:
    for decode in (msgspec.json.decode, _decode_loosely):
        try:
            return decode(line)
        except ValueError:
            continue
        except RecursionError:
            raise notes.error(f"it nests deeper than {MAX_NESTING} levels: flatten it.", number) from None
    return None


def _decode_loosely(line: str) -> Any:
    """Python writes NaN, which is not JSON, and scrapers end each line with a comma."""
    return json.loads(line.strip("\ufeff\n\t ,"))


def _values(document: str, notes: Notes) -> Iterator[Any]:
    """One value as a rule; jq prints several in a row."""
    decoder, end = json.JSONDecoder(strict=False), 0
    while start := _VALUE.search(document, end):
        try:
            value, end = decoder.raw_decode(document, start.start())
        except json.JSONDecodeError as error:
            raise notes.error(
                f"the JSON is broken at column {error.colno} ({error.msg}): mend it.", error.lineno
            ) from error
        except (ValueError, RecursionError) as error:
            raise notes.error(
                f"nests deeper than {MAX_NESTING} levels, or holds a vast number: simplify it."
            ) from error
        yield value


def _unwrap(value: Any, schema: Schema) -> list[Any]:
    """The records in a value that may be one record, an array of them, or an object built around them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    own = _fields(value, schema)
    if (
        own and len(value) > 1 and _are_columns(list(value.values()))
    ):  # as pandas writes: {"title": {"0": ...}}
        columns = [column.values() if isinstance(column, dict) else column for column in value.values()]
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if not own and value and all(isinstance(record, dict) for record in value.values()):  # keyed by id
        has_ids = "id" in _fields(next(iter(value.values())), schema).values()
        return [record if has_ids else {"id": key, **record} for key, record in value.items()]
    # An API's answer: {"page": 1, "results": [...]}.
    arrays = [
        rows
        for key, rows in islice(value.items(), MAX_COLUMNS)
        if isinstance(rows, list) and rows and key not in own
    ]
    return max([value], *arrays, key=lambda rows: len(_fields(rows[0], schema))) if arrays else [value]


def _fields(record: Any, schema: Schema) -> dict[str, str]:
    """Key -> field, if the required fields are among them."""
    fields = schema.match(list(islice(record, MAX_COLUMNS))) if isinstance(record, dict) else {}
    return fields if set(schema.required) <= set(fields.values()) else {}


def _are_columns(values: list[Any]) -> bool:
    return all(isinstance(value, list | dict) and len(value) == len(values[0]) for value in values)


def batches(numbered: Iterable[tuple[int, Any]], notes: Notes) -> Iterator[Batch]:
    """Each key seen so far is a column."""
    keys: dict[str, Any] = {}
    numbered = iter(numbered)
    while some := list(islice(numbered, BATCH_ROWS)):
        records = {}
        for number, record in some:
            if isinstance(record, dict):
                records[number] = record
                keys.update(record)
            else:
                notes.add("left out for not being a whole JSON object", number)
        if records:
            names = dict(zip(keys, column_names(keys, notes), strict=True))
            rows = list(records.values())
            if any(key != name for key, name in names.items()):
                rows = [{names[key]: cell for key, cell in row.items()} for row in rows]
            columns: dict[str, Sequence[Any]] = {
                name: [row.get(name) for row in rows] for name in names.values()
            }
            yield Batch(list(records), columns, typed=True, records=rows)
