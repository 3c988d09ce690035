"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hybrid.errors import InputError
from hybrid.ingest.formats.grid import (
    BATCH_ROWS,
    HEADER_ROWS,
    Batch,
    column_names,
    find_header,
    is_headless,
    to_batch,
)
from hybrid.ingest.headers import Schema
from hybrid.ingest.notes import Notes
from hybrid.ingest.source import ZIP_MAGIC, Source, peek

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')
_BYTES_A_CELL = 8


def batches(file: IO[bytes], source: Source, schema: Schema, notes: Notes) -> Iterator[Batch]:
    notes.unit = "row"
    _check_size(file, source)
    try:
        sheet = _best_sheet(CalamineWorkbook.from_filelike(file), schema, notes)
    except CalamineError as error:
        raise notes.error(f"cannot be read as a workbook ({error}): save its table as CSV.") from error
    if sheet is None:
        return
    above = _header(sheet, schema)[1]
    rows = islice(sheet.iter_rows(), above, None)
    top = [list(map(_cell, row)) for row in islice(sheet.iter_rows(), above, above + HEADER_ROWS)]
    if is_headless(top, schema, notes):
        header, first = column_names([""] * len(top[0]), notes), above + 1
    else:
        header, first = column_names(map(_cell, next(rows)), notes), above + 2
    yield to_batch(header, [], [], notes)
    while some := [list(map(_cell, row)) for row in islice(rows, BATCH_ROWS)]:
        yield to_batch(header, some, range(first, first + len(some)), notes)
        first += len(some)


def _check_size(file: IO[bytes], source: Source) -> None:
    if peek(file, 4) != ZIP_MAGIC:
        return
    with zipfile.ZipFile(file) as parts:
        if sum(part.file_size for part in parts.infolist()) > source.limit:
            raise source.too_large()
        for part in parts.infolist():
            # Reading a part to its end also proves its stated size true.
            if _extent(parts.open(part)) > source.limit // _BYTES_A_CELL:
                raise InputError(
                    f"{source.name} has a value far outside its table: delete it, or save as CSV."
                )
    file.seek(0)


def _extent(part: IO[bytes]) -> int:
    """The cells from A1 to the last value. The reader makes room for them all, empty or not."""
    rows = columns = 0
    while block := part.read(1 << 20):
        if found := _FILLED_CELL.findall(block):
            letters, numbers = zip(*found, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *map(_column_number, set(letters)))
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _best_sheet(workbook: CalamineWorkbook, schema: Schema, notes: Notes) -> CalamineSheet | None:
    """The first of the visible sheets whose header names the most fields."""
    named = {}
    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.height:
                named[about.name] = _header(sheet, schema)[0]
    if not named:
        return None
    best = max(named, key=named.__getitem__)
    if others := [name for name in named if name != best]:
        notes.remarks.append(f"only the sheet {best!r} was read, not {', '.join(map(repr, others))}")
    return sheet if sheet.name == best else workbook.get_sheet_by_name(best, load_merged_cells=False)


def _header(sheet: CalamineSheet, schema: Schema) -> tuple[int, int]:
    return find_header(list(islice(sheet.iter_rows(), HEADER_ROWS)), schema)


def _cell(cell: Any) -> Any:
    """A sheet has no whole numbers of its own."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell
