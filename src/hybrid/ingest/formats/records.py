"""JSON: one object a line, an array of objects, or an object that wraps such an array."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec

from hybrid.ingest.formats.grid import BATCH_ROWS, Batch, column_names
from hybrid.ingest.formats.text import Text
from hybrid.ingest.formats.wrappers import failure, from_elasticsearch, plain, unwrap
from hybrid.ingest.headers import Schema
from hybrid.ingest.limits import MAX_JSON_DOCUMENT_BYTES, MAX_NESTING
from hybrid.ingest.notes import Notes

_BETWEEN_VALUES = re.compile(r"(?:[\s,]++|(?:#|//|```).*)*+")


def from_lines(text: Text, notes: Notes) -> Iterator[Batch]:
    lines = ((number, line) for number, line in enumerate(text.lines(), 1) if not line.isspace())
    return batches(
        from_elasticsearch((number, _decode(line, number, notes)) for number, line in lines), notes
    )


def from_document(text: Text, schema: Schema, notes: Notes) -> Iterator[Batch]:
    if text.size > MAX_JSON_DOCUMENT_BYTES:
        raise notes.error(
            f"is over {MAX_JSON_DOCUMENT_BYTES // 10**6:,} MB of JSON: write one object a line."
        )
    records = [record for value in _values(text.read(), notes) for record in unwrap(value, schema)]
    notes.unit = "item"
    if len(records) == 1 and (status := failure(records[0])):
        raise notes.error(f"is a server's answer with the error {status}, not data: fetch it again.")
    return batches(from_elasticsearch(enumerate(records, 1)), notes)


def _decode(line: str, number: int, notes: Notes) -> Any:
    for decode in _DECODERS['"$' in line :]:  # only the second undoes MongoDB's wrappers
        try:
            return decode(line)
        except ValueError:
            continue
        except RecursionError:
            raise notes.error(f"it nests deeper than {MAX_NESTING} levels: flatten it.", number) from None
    return None


def _decode_loosely(line: str) -> Any:
    """Python writes NaN, which is not JSON, and scrapers end each line with a comma."""
    return json.loads(line.strip("\ufeff\n\t ,"), object_hook=plain)


_DECODERS: tuple[Callable[[str], Any], ...] = (msgspec.json.decode, _decode_loosely)


def _values(document: str, notes: Notes) -> Iterator[Any]:
    """One value as a rule; jq prints several in a row, and people put comments or a fence around them."""
    decoder, end = json.JSONDecoder(strict=False, object_hook=plain if '"$' in document else None), 0
    while (start := _BETWEEN_VALUES.match(document, end)) and start.end() < len(document):
        try:
            value, end = decoder.raw_decode(document, start.end())
        except json.JSONDecodeError as error:
            raise notes.error(
                f"the JSON is broken at column {error.colno} ({error.msg}): mend it.", error.lineno
            ) from error
        except (ValueError, RecursionError) as error:
            raise notes.error(
                f"nests deeper than {MAX_NESTING} levels, or holds a vast number: simplify it."
            ) from error
        yield value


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
