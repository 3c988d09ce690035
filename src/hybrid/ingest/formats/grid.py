"""Rows of cells under a header, as delimited text and spreadsheets have them."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid.ingest.headers import Schema
from hybrid.ingest.limits import MAX_COLUMNS
from hybrid.ingest.notes import Notes

BATCH_ROWS = 2_000
HEADER_ROWS = 30  # how far down a title or export details may push the header
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_RULE = re.compile(r"\s*:?[-=]{3,}:?\s*")  # under the header of a table in Markdown


class BulkColumn(Sequence[Any]):
    """A column of text that can be read without visiting its cells one by one."""

    @abstractmethod
    def distinct(self) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct cells, and for each row the position of its cell among them."""

    @abstractmethod
    def floats(self) -> NDArray[np.float64]:
        """Raises ValueError unless every cell is a plain number."""


class Batch(NamedTuple):
    lines: Sequence[int]
    columns: dict[str, Sequence[Any]]  # in each, one cell a line
    typed: bool = False  # whether the format has nulls and numbers, and not only cells that may be empty
    records: list[dict[str, Any]] | None = None  # where a row may also lack a column

    def rows(self) -> list[dict[str, Any]]:
        """Each row's cells by column, without those that it does not give."""
        if self.records is not None:
            return self.records
        rows = (zip(self.columns, row, strict=True) for row in zip(*self.columns.values(), strict=True))
        if self.typed:
            return list(map(dict, rows))
        return [{column: cell for column, cell in row if cell != "" and cell is not None} for row in rows]


def find_header(rows: Sequence[Sequence[Any]], schema: Schema) -> tuple[int, int]:
    """The row that names the most fields: how many, and its position. Else the first of the full rows."""
    texts = [[str(cell).strip() for cell in row[:MAX_COLUMNS] if _filled(cell)] for row in rows]
    if not any(texts):
        return 0, 0
    named = [len(schema.match(row)) if not any(map(_NUMBER.fullmatch, row[:1])) else 0 for row in texts]
    if max(named) < 2:  # a lone name may be a heading above the table, or a cell that says "Movie"
        full = mode(len(row) for row in reversed(texts) if row)
        first = next(at for at, row in enumerate(texts) if len(row) >= full or (named[at] and len(row) > 1))
        return named[first], first
    best = named.index(max(named))
    # Letterboxd describes a list in a table of one row, above the table of its films.
    below = best + 3
    if below < len(rows) and not texts[below - 1] and named[below] > 1 and texts[below] != texts[best]:
        best = below
    return named[best], best


def is_headless(rows: Sequence[Sequence[Any]], schema: Schema, notes: Notes) -> bool:
    """Whether the first of these rows is data: it names nothing, and has numbers where the others do."""
    if (
        not rows
        or schema.role != "catalogue"
        or set(schema.required) <= set(schema.match([str(cell) for cell in rows[0]]).values())
    ):
        return False
    numeric = [
        [bool(_NUMBER.fullmatch(str(cell).strip())) for cell in column]
        for column in zip(*(row for row in rows if any(map(_filled, row))), strict=False)
    ]
    tops = [column[0] for column in numeric if sum(column[1:]) * 2 > len(column) - 1 > 0]
    notes.has_header = bool(tops)
    if headless := bool(tops) and all(tops):
        notes.remarks.append("no header, so the columns are called column 1, column 2 and so on")
    return headless


def column_names(header: Iterable[Any], notes: Notes) -> list[str]:
    """Every column gets a name of its own."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        if position > MAX_COLUMNS:
            raise notes.error(f"has more than {MAX_COLUMNS:,} columns: leave out those that are not needed.")
        name = str(cell).strip("\ufeff \t\n").encode(errors="replace").decode() or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def to_batch(header: list[str], rows: Sequence[Sequence[Any]], lines: Sequence[int], notes: Notes) -> Batch:
    if set(map(len, rows)) == {len(header)}:
        columns = list(zip(*rows, strict=True))
        if all(columns[0]) and header[0] not in columns[0] and not _RULE.fullmatch(str(rows[0][0])):
            return Batch(lines, dict(zip(header, columns, strict=True)))
    kept = {line: row for line, row in zip(lines, rows, strict=False) if _is_data(header, row, line, notes)}
    padded = zip_longest(header, *(row[: len(header)] for row in kept.values()))
    return Batch(list(kept), {column[0]: column[1:] for column in padded})


def _is_data(header: list[str], row: Sequence[Any], line: int, notes: Notes) -> bool:
    filled = [cell for cell in row if _filled(cell)]
    if all(isinstance(cell, str) and _RULE.fullmatch(cell) for cell in filled):
        return False
    if len(header) > 1 and list(row) == header:
        notes.add("left out for repeating the header", line)
    elif any(map(_filled, row[len(header) :])):
        notes.add(
            "left out for having more cells than the header; quote a cell that holds the separator", line
        )
    elif len(filled) == 1 and len(row) == 1 < len(header):
        notes.add("left out for having no separator", line, row[0])
    else:
        if len(row) < len(header) and not header[len(row)].startswith("column "):
            notes.add("kept with fewer cells than the header", line)
        return True
    return False


def _filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None
