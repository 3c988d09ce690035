"""A file of any format as batches of rows, whose columns are matched to fields."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import IO, Any

from hybrid.errors import InputError
from hybrid.ingest.formats import delimited, objects, records
from hybrid.ingest.formats.grid import Batch
from hybrid.ingest.formats.text import Text
from hybrid.ingest.headers import Schema
from hybrid.ingest.limits import MAX_ROW_CHARACTERS
from hybrid.ingest.notes import Notes
from hybrid.ingest.source import ZIP_MAGIC, Rows, Source, peek
from hybrid.schema.dataset import FileReport

_PARQUET_MAGIC = b"PAR1"
_SQLITE_MAGIC = b"SQLi"
_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
_REMARKS = r"\s*+(?:(?:#|//|```).*\s*+)*+"
_JSON = re.compile(_REMARKS + r'(?:\{\s*["}]|\[\s*[\[\]{"\d])')
# The first object ends on its line and more follows, or the next line starts another.
_JSON_LINES = re.compile(_REMARKS + r"\{.+(?:\}[ ,]*+\n\s*+\S|\n\s*+\{)")
_XML = re.compile(r"\s*<(?:[?!]|[\w:.-]+(?:\s[^<>]*)?>\s*<)")


class Table:
    def __init__(self, source: Source | Rows, schema: Schema) -> None:
        self.source = source
        self.schema = schema
        self.notes = Notes(source.name)
        self._from_program = isinstance(source, Rows) and source.from_program
        if self._from_program:
            self.notes.subject = f"The table of {source.name.removeprefix('the ')}"
        self.header: list[str] = []
        self.fields: dict[str, str] = {}  # column -> field

    def __iter__(self) -> Iterator[Batch]:
        with closing(self._read()) as batches:
            for batch in batches:
                if list(batch.columns) != self.header:
                    self._match(list(batch.columns))
                if batch.lines:
                    yield batch

    def column(self, field: str) -> str | None:
        return next((column for column, name in self.fields.items() if name == field), None)

    def cells(self, batch: Batch, field: str) -> Sequence[Any]:
        column = self.column(field)
        return [None] * len(batch.lines) if column is None else batch.columns[column]

    def report(self, rows: int) -> FileReport:
        """`rows` is how many were used."""
        columns = {
            field: ", ".join(column for column, name in self.fields.items() if name == field)
            for field in dict.fromkeys([*self.schema.names, *self.fields.values()])
            if self.column(field)
        }
        return FileReport(
            self.schema.role, self.source.name, rows, columns, self.notes.remarks + self.notes.problems()
        )

    def nothing_read(self) -> InputError:
        if problems := self.notes.problems():
            return self.notes.error(
                f"has no usable row: {'; '.join(problems[:2])}; check that it is the right file."
            )
        state = "has a header but no rows" if self.header else "is empty"
        return self.notes.error(f"{state}: give a file with at least one row.")

    def _read(self) -> Generator[Batch]:
        if isinstance(self.source, Rows):
            yield from objects.batches(self.source.data, self.notes)
        else:
            with self.source.open() as file:
                yield from self._batches(file, self.source)

    def _batches(self, file: IO[bytes], source: Source) -> Iterator[Batch]:
        """The format is told by the content, since names lie. The large libraries load only when needed."""
        magic = peek(file, 4)
        if magic == _PARQUET_MAGIC:
            from hybrid.ingest.formats import arrow

            yield from arrow.from_parquet(file, source, self.notes)
        elif magic == _SQLITE_MAGIC and peek(file, 13) == b"SQLite format":
            raise self.notes.error(
                f"is a database: index sqlite:///{source.path} --sql 'select * from TABLE'."
            )
        elif magic in (ZIP_MAGIC, _XLS_MAGIC):
            from hybrid.ingest.formats import sheets

            yield from sheets.batches(file, source, self.schema, self.notes)
        else:
            with closing(Text(file, self.notes, source.encoding)) as text:
                yield from self._text_batches(text, source)

    def _text_batches(self, text: Text, source: Source) -> Iterator[Batch]:
        head = text.read(MAX_ROW_CHARACTERS + 100)
        if _JSON_LINES.match(head):
            return records.from_lines(text, self.notes)
        if _JSON.match(head):
            return records.from_document(text, self.schema, self.notes)
        if _XML.match(head):
            from hybrid.ingest.formats import xml

            return xml.batches(text, self.notes)
        if source.plain_name.suffix in (".jsonl", ".ndjson"):  # with a broken first line
            return records.from_lines(text, self.notes)
        return delimited.batches(text, self.schema, self.notes)

    def _match(self, header: list[str]) -> None:
        # A key that first appears far down a JSON file takes no field from the keys before it.
        taken = set(self.fields.values())
        matched = {column: name for column, name in self.schema.match(header).items() if name not in taken}
        self.header, self.fields = header, matched | self.fields
        self.check(header)

    def check(self, header: list[str]) -> None:
        if not self.fields and any("\0" in column for column in header):
            raise self.notes.error(
                "is not a table: give CSV, JSON, Parquet or a workbook, plain, gzipped or zipped."
            )
        columns = ", ".join(column[:40] for column in header[:20]) + ", ..." * (len(header) > 20)
        for field, column in self.schema.chosen.items():
            if column and not self.column(field) and field not in self.schema.kept:
                raise self.notes.error(
                    f"has no column {column!r} for {self.schema.option(field)}: choose from {columns}."
                )
        for field in self.schema.required:
            if not self.column(field):
                advice = (
                    f"call one {field!r}"
                    if self._from_program
                    else f"name it with {self.schema.option(field)}=COLUMN"
                )
                advice += "" if self.notes.has_header else ", or add a header if those are data"
                raise self.notes.error(f"has no {field} column among {columns}: {advice}.")
