"""CSV and its kin: commas, tabs, semicolons, bars and MovieLens's `::`."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from hybrid.ingest.formats.grid import (
    BATCH_ROWS,
    HEADER_ROWS,
    Batch,
    column_names,
    find_header,
    is_headless,
    to_batch,
)
from hybrid.ingest.formats.text import Text
from hybrid.ingest.headers import Schema
from hybrid.ingest.limits import MAX_ROW_CHARACTERS
from hybrid.ingest.notes import Notes

_DELIMITERS = ("\t", ",", ";", "|", "::", "，")
_PLAIN_NAME = re.compile(r"\w[\w ()-]*")  # and not a line of YAML, SQL or prose
_BULK_BYTES = 4_000_000  # below this, importing pyarrow takes longer than it saves


class _Layout(NamedTuple):
    delimiter: str
    header: Sequence[str]
    skipped: int  # the lines above the first row


def batches(text: Text, schema: Schema, notes: Notes) -> Iterator[Batch]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    if all(line.isspace() for line in text.lines()):
        return
    try:
        layout = _layout(list(islice(text.lines(), HEADER_ROWS)), schema, notes)
    except csv.Error as error:
        raise notes.error("has a header with a quote that is never closed: remove it.") from error
    header = column_names(layout.header, notes)
    yield to_batch(header, [], [], notes)
    skipped: int | None = layout.skipped
    if schema.bulky and text.size > _BULK_BYTES:
        from hybrid.ingest.formats import bulk

        skipped = yield from bulk.batches(text, header, layout.delimiter, layout.skipped)
    if skipped is not None:
        yield from _careful_batches(text, header, layout._replace(skipped=skipped), notes)


def _careful_batches(text: Text, header: list[str], layout: _Layout, notes: Notes) -> Iterator[Batch]:
    quoted = _is_quoted(text, layout)
    reader = _reader(islice(text.lines(), layout.skipped, None), layout.delimiter, quoted=quoted, strict=True)
    while True:
        first = layout.skipped + reader.line_num + 1
        rows, intact = _take(reader)
        end = layout.skipped + reader.line_num + 1
        if first == end:
            return
        lines: Sequence[int] = range(first, end)
        if len(rows) < len(lines):
            *lines, lost = accumulate((1 + "".join(row).count("\n") for row in rows), initial=first)
            for line in () if intact else range(lost, end):
                notes.add("left out for a stray quote or a cell that never ends", line)
        yield to_batch(header, rows, lines, notes)


def _take(reader: Iterator[list[str]]) -> tuple[list[list[str]], bool]:
    """The next rows, and whether they end without a broken one."""
    rows: list[list[str]] = []
    try:
        rows.extend(islice(reader, BATCH_ROWS))
    except csv.Error:
        return rows, False
    return rows, True


def _reader(lines: Iterable[str], delimiter: str, *, quoted: bool = True, strict: bool = False) -> Any:
    if delimiter == "::":  # the csv module takes one character
        lines, delimiter = (line.replace("::", "\x1f") for line in lines), "\x1f"
    quote = '"' if quoted else None
    return csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=strict)


def _layout(head: list[str], schema: Schema, notes: Notes) -> _Layout:
    """The delimiter is the one under which a row names the most fields, or fits a layout with no header."""
    split: dict[str, list[list[str]]] = {
        delimiter: [next(_reader([line], delimiter), []) for line in head]
        for delimiter in (*_DELIMITERS, " ")
    }
    found = {delimiter: find_header(split[delimiter], schema) for delimiter in _DELIMITERS}
    best = max(found, key=lambda mark: (found[mark][0], len(split[mark][found[mark][1]])))
    named, position = found[best]
    if named < 2 and not schema.chosen:
        for delimiter, header in schema.headless:
            first = next((row for row in split[delimiter] if row), [])
            if len(first) == len(header) and any(cell.replace(".", "").isdecimal() for cell in first):
                return _Layout(delimiter, header, 0)
    if is_headless(split[best][position:], schema, notes):
        return _Layout(best, [""] * len(split[best][position]), position)
    reader = _reader(head[position:], best)  # a column's name may hold a line break
    header = next(reader)
    if len(header) == 1 and not schema.chosen and not _PLAIN_NAME.fullmatch(header[0].strip("\ufeff ")):
        raise notes.error("is not a table with a header: give CSV, JSON, XML, Parquet or a workbook.")
    return _Layout(best, header, position + reader.line_num)


def _is_quoted(text: Text, layout: _Layout) -> bool:
    """Spreadsheets quote cells, whatever parts them. IMDb, MovieLens and database dumps do not."""
    if layout.delimiter in (",", ";"):
        return True
    if not layout.skipped or text.read(7) == "tconst\t":
        return False
    try:
        deque(_reader(text.lines(), layout.delimiter, strict=True), maxlen=0)
    except csv.Error:
        return False
    return True
