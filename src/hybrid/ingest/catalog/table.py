"""A table whose columns are recognised by their values as well as by their names."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from hybrid.ingest.catalog.recognition import Recognition, Sample, sample_of
from hybrid.ingest.catalog.rows import RowReader
from hybrid.ingest.headers import Schema, squeeze
from hybrid.ingest.source import Rows, Source
from hybrid.ingest.table import Table
from hybrid.schema.dataset import FileReport

# A table with one of these has a row for each viewing, not for each film.
_DIARY = frozenset(
    ["rewatch", "watcheddate", "watchedat", "datewatched", "watchedon", "viewedat", "观看日期"]
)


class FilmTable(Table):
    guesses = True

    def __init__(self, source: Source | Rows, schema: Schema, barred: Collection[str] = ()) -> None:
        """The `barred` columns become no field."""
        super().__init__(source, schema)
        self.is_diary = False
        self._barred = barred
        self._key = source.key if isinstance(source, Rows) else None
        self._guessed: set[str] = set()

    def rows(self) -> Iterator[tuple[RowReader, int, Mapping[str, Any]]]:
        recognised: list[str] = []
        for batch in self:
            rows = self._prepared(batch.rows())
            if self.header != recognised:  # a key may first appear far down a JSON file
                sample: Sample = {column: [] for column in self.header} | sample_of(rows)
                self._recognise(
                    Recognition(sample, self.schema, self.fields, self._barred), first=not recognised
                )
                self.check(list(sample))
                recognised = self.header
            reader = RowReader(self, typed=batch.typed)
            for line, row in zip(batch.lines, rows, strict=True):
                yield reader, line, row

    def report(self, rows: int) -> FileReport:
        report = super().report(rows)
        for column in self._guessed:
            report.columns[self.fields[column]] = f"{column} (guessed)"
        return report

    def _prepared(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Drops a store's own key, unless it is the id: so it is if the documents do not each have one."""
        if self._key and not self.fields:
            named = [
                name
                for name in self.header
                if name != self._key and self.schema.place("id", name) is not None
            ]
            self._barred = [*self._barred, *(name for name in named if not _is_key(name, rows))]
            if self.schema.chosen.get("id", self._key) == self._key and set(named) <= set(self._barred):
                self.fields[self._key] = "id"
        if self._key and self._key not in self.fields and self.schema.chosen.get("id") != self._key:
            self.header = [name for name in self.header if name != self._key]
            return [{name: cell for name, cell in row.items() if name != self._key} for row in rows]
        return rows

    def _recognise(self, recognition: Recognition, *, first: bool) -> None:
        self.is_diary = not _DIARY.isdisjoint(map(squeeze, self.header))
        recognition.by_name(viewings=self.is_diary)
        if self.guesses and first and (self.fields or self.notes.has_header):
            recognition.by_values()
            self._guessed |= recognition.guessed

    def _match(self, header: list[str]) -> None:
        self.header = header


def _is_key(name: str, rows: list[dict[str, Any]]) -> bool:
    return len({str(row[name]) for row in rows if row.get(name) not in (None, "")}) == len(rows)
