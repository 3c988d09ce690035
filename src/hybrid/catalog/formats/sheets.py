"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hybrid.catalog.columns import Schema
from hybrid.catalog.formats.grid import BATCH_ROWS, HEADER_ROWS, Batch, column_names, find_header, to_batch
from hybrid.catalog.notes import Notes
from hybrid.catalog.source import ZIP_MAGIC, Source, peek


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
        if damaged := parts.testzip():  # also proves the stated sizes true
            raise zipfile.BadZipFile(damaged)
    file.seek(0)


def _best_sheet(workbook: CalamineWorkbook, schema: Schema, notes: Notes) -> CalamineSheet | None:
    """The first of the visible sheets whose header names the most fields."""
    named = {}
    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name)
            if sheet.height:
                named[about.name] = _header(sheet, schema)[0]
    if not named:
        return None
    best = max(named, key=named.__getitem__)
    if others := [name for name in named if name != best]:
        notes.remarks.append(f"only the sheet {best!r} was read, not {', '.join(map(repr, others))}")
    return sheet if sheet.name == best else workbook.get_sheet_by_name(best)


def _header(sheet: CalamineSheet, schema: Schema) -> tuple[int, int]:
    return find_header(list(islice(sheet.iter_rows(), HEADER_ROWS)), schema)


def _cell(cell: Any) -> Any:
    """A sheet has no whole numbers of its own."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell
