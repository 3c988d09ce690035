"""JSON: one object a line, an array of objects, or an object that wraps such an array."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import msgspec

from hybrid.catalog.columns import Schema
from hybrid.catalog.formats.grid import BATCH_ROWS, Batch, column_names
from hybrid.catalog.formats.text import Text
from hybrid.catalog.limits import MAX_NESTING
from hybrid.catalog.notes import Notes

_VALUE = re.compile(r"[^\s,]")


def from_lines(text: Text, notes: Notes) -> Iterator[Batch]:
    numbered = ((number, _decode(line)) for number, line in enumerate(text.lines(), 1) if not line.isspace())
    return _batches(numbered, notes)


def from_document(text: Text, schema: Schema, notes: Notes) -> Iterator[Batch]:
    records = [record for value in _values(text.read(), notes) for record in _unwrap(value, schema)]
    notes.unit = "item"
    return _batches(enumerate(records, 1), notes)


def _decode(line: str) -> Any:
    try:
        return msgspec.json.decode(line)
    except (ValueError, RecursionError):
        pass
    try:  # Python writes NaN, which is not JSON, and scrapers end each line with a comma
        return json.loads(line.strip("\ufeff\n\t ,"))
    except (ValueError, RecursionError):
        return None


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
    """An API's answer keeps its rows under a key: {"page": 1, "results": [...]}."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        named = {
            key: _named(rows[0], schema) for key, rows in value.items() if isinstance(rows, list) and rows
        }
        if named and max(named.values()) > _named(value, schema):
            return list(value[max(named, key=named.__getitem__)])
    return [value]


def _named(record: Any, schema: Schema) -> int:
    """How many fields the record names, if the required ones are among them."""
    fields = set(schema.match(list(record)).values()) if isinstance(record, dict) else set()
    return len(fields) if fields.issuperset(schema.required) else 0


def _batches(numbered: Iterable[tuple[int, Any]], notes: Notes) -> Iterator[Batch]:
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
            named = zip(column_names(keys, notes), keys, strict=True)
            yield Batch(
                list(records), {name: [row.get(key) for row in records.values()] for name, key in named}
            )
