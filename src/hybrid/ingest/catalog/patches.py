"""Rows that change a live index. Each says which fields it gives, so that the others can stay."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from hybrid.ingest import cells
from hybrid.ingest.catalog.fields import details
from hybrid.ingest.catalog.inference import has_column, infer_columns
from hybrid.ingest.catalog.movies import fingerprint
from hybrid.ingest.catalog.names import MOVIES
from hybrid.ingest.catalog.recognition import Recognition, sample_of
from hybrid.ingest.catalog.rows import cell_at
from hybrid.ingest.catalog.table import FilmTable
from hybrid.ingest.catalog.values import READERS, cells_at, is_alias
from hybrid.ingest.headers import Schema
from hybrid.ingest.notes import Notes
from hybrid.ingest.source import Rows, Source
from hybrid.schema.columns import ALSO_EXTRA, Column
from hybrid.schema.dataset import FileReport
from hybrid.schema.movie import Movie

FIELDS = tuple(name for name in Movie.__struct_fields__ if name not in ("extra", "source"))


@dataclass(frozen=True)
class Patch:
    movie: Movie  # what the row gave: its id or its title may be ""
    given: frozenset[str]  # the fields that it sets or clears
    columns: frozenset[str]  # the columns that it replaces or clears
    where: str  # as "new.csv, line 3"

    def onto(self, old: Movie) -> Movie:
        """Objects under `extra` are merged key by key, as in a JSON merge patch."""
        new = self.movie
        extra = {
            name: cell for name, cell in old.extra.items() if name not in self.columns or name in new.extra
        }
        source = {name: cell for name, cell in old.source.items() if name not in self.columns}
        return msgspec.structs.replace(
            old,
            **{name: getattr(new, name) for name in self.given - {"id"}},
            extra=extra | {name: _merged(extra.get(name), cell) for name, cell in new.extra.items()},
            source=source | {name: cell for name, cell in new.source.items() if name in self.columns},
        )


def read_patches(
    source: Source | Rows, columns: Sequence[Column], schema: Schema, *, strict: bool
) -> tuple[list[Patch], FileReport]:
    table = _PatchTable(source, replace(schema, required=()), columns)
    table.notes.strict = strict
    rows = []
    for reader, line, row in table.rows():
        movie = reader.read(row, line, whole=False)
        if movie is None or fingerprint(movie, line, table.notes) is None:
            continue
        if not movie.title and (not movie.id or _has(row, table.column("title"))):
            table.notes.add("left out for having no title" + " and no id" * (not movie.id), line)
        else:
            rows.append((line, row, movie))
    if not rows and (table.notes.problems() or isinstance(source, Source)):
        raise table.nothing_read()
    movies = [movie for *_, movie in rows]
    read = {column.name: column for column in infer_columns(table.header, table.fields, movies)[0]}
    # The index knows how its own columns are written, and a few rows may not show it.
    read |= {column.name: column for column in columns if column.name in read and column.notation}
    details.read_details(movies, read.values())
    patches = [_patch(movie, row, line, table, columns) for line, row, movie in rows]
    return patches, table.report(len(patches))


def extend_columns(columns: Sequence[Column], movies: Sequence[Movie]) -> list[Column]:
    """With the columns that only these films have."""
    known = {column.name: column for column in columns}
    fields = {column.name: column.field for column in columns if column.field}
    new = [{name: cell for name, cell in movie.extra.items() if name not in known} for movie in movies]
    settled = {name: "" for name in MOVIES.names if name not in ALSO_EXTRA}
    Recognition(sample_of([row for row in new if row]), replace(MOVIES, chosen=settled), fields, ()).by_name()
    header = dict.fromkeys(name for movie in movies for name in movie.extra)
    found = infer_columns(header, fields, movies, kept=_hidden(columns))[0]
    return [*columns, *(column for column in found if column.name not in known)]


def with_types(columns: list[Column], movies: Sequence[Movie], types: Mapping[str, str]) -> list[Column]:
    """The columns that `types` names are read again from all the films, which show how each is written."""
    if not (types := {name: kind for name, kind in types.items() if has_column(columns, name)}):
        return columns
    fields = {column.name: column.field for column in columns if column.field}
    found = infer_columns(types, fields, movies, types, _hidden(columns))[0]
    return list({column.name: column for column in (*columns, *found)}.values())


def _hidden(columns: Sequence[Column]) -> dict[str, str]:
    return {column.name: "hidden" for column in columns if column.hidden}


class _PatchTable(FilmTable):
    """A column means what it means in the index. Failing that, a field's own name is that field."""

    def __init__(self, source: Source | Rows, schema: Schema, columns: Sequence[Column]) -> None:
        super().__init__(source, schema, [column.name for column in columns if not column.field])
        self._columns = {column.name: column for column in columns}

    def _prepared(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """A film as the product shows it can be sent back: its `extra` holds columns."""
        if "extra" in self.header and not any(name.split(".")[0] == "extra" for name in self._columns):
            rows = list(map(self._spread, rows))
            self.header = list(dict.fromkeys(name for row in rows for name in row))
        # In another letter case, a hidden column would be a new and public one.
        own = {name.partition(".")[0] for name in self._columns}
        spelt = {name.casefold(): name for name in own}
        if names := {
            it: spelt[it.casefold()] for it in self.header if it not in own and it.casefold() in spelt
        }:
            rows = [{names.get(name, name): cell for name, cell in row.items()} for row in rows]
            self.header = list(dict.fromkeys(names.get(name, name) for name in self.header))
        return rows

    def _spread(self, row: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(extra := row.get("extra"), dict):
            return row
        fields = [column.field for column in self._columns.values()]
        for name, column in self._columns.items():
            field, cell = column.field or "", cell_at(extra, name)
            if (
                field in row
                and cell is not None
                and fields.count(field) == 1
                and _differ(row[field], cell, column)
            ):
                raise self.notes.error(
                    f"the film {row.get('id')!r} has one value for {field!r} and another for {name!r} under "
                    "'extra', which is the same column: leave one of them out."
                )
        return {name: cell for name, cell in row.items() if name not in ("extra", "source")} | extra

    def _recognise(self, recognition: Recognition, *, first: bool) -> None:
        taken = set(self.fields.values())
        for name in recognition.columns:
            field = column.field if (column := self._columns.get(name)) else name if name in FIELDS else None
            if field and field not in taken:
                self.fields.setdefault(name, field)
        recognition.by_name()
        if not self._columns and first:
            recognition.by_values()


def _differ(value: Any, cell: Any, column: Column) -> bool:
    """A field's value, and the cell of the column that it is read from."""
    if read := details.READERS.get(column.field or ""):
        as_shown = read([value], Column(column.name, "keyword")) if value else None
        return (as_shown or None) != (read([cell], column) or None)
    return isinstance(value, int | float) and isinstance(cell, int | float) and value != cell


def _patch(
    movie: Movie, row: Mapping[str, Any], line: int, table: FilmTable, columns: Sequence[Column]
) -> Patch:
    names = {name for name in row if _has(row, name)}
    given = {field for name, field in table.fields.items() if _has(row, name)}
    # A title may bring a year, and a cast its characters. A date gives the year only if no column does.
    given |= {name for name in FIELDS if getattr(movie, name)}
    if "released" in given and not _has(row, table.column("year")):
        dated = any(column.field == "year" for column in columns)
        given = given - {"year"} if dated else given | {"year"}
    known = {column.name for column in columns}
    for name, field in table.fields.items():
        if name not in known and (
            field not in ALSO_EXTRA or any(column.field == field for column in columns)
        ):
            # Another name for what the index has: not a new column.
            movie.source.pop(name, None)
            cell = movie.extra.pop(name, None) if field in ALSO_EXTRA else getattr(movie, field, None)
            is_given = any(column.field == field and _has(row, column.name) for column in columns)
            if cell and not is_given and not isinstance(cell, tuple):
                movie.extra |= _as_the_index_has(cell, field, columns, movie.extra)
    _check(movie, row, line, table.fields, columns, table.notes)
    stale = {column.name for column in columns if column.field in given - {"id"}}
    return Patch(
        movie, frozenset(given.intersection(FIELDS)), frozenset(names | stale), table.notes.where(line)
    )


def _as_the_index_has(
    cell: Any, field: str, columns: Sequence[Column], extra: dict[str, Any]
) -> dict[str, Any]:
    """A field's column is shown under `extra` too if it is a detail or an object's key, and must keep up."""
    name = next((column.name for column in columns if column.field == field), "")
    outer, *keys = name.split(".")
    if not (keys or field in ALSO_EXTRA) or any(it.name == outer and it.type == "nested" for it in columns):
        return {}
    for key in reversed(keys):
        cell = {key: cell}
    return {outer: _merged(extra.get(outer), cell)}


def _check(
    movie: Movie,
    row: Mapping[str, Any],
    line: int,
    fields: Mapping[str, str],
    columns: Sequence[Column],
    notes: Notes,
) -> None:
    """A value of the wrong type would match no filter, in silence."""
    for name, field in fields.items():
        if name == field and field in ALSO_EXTRA and not getattr(movie, field):
            for cell in _filled(row, name):
                if cell != 0 and not (field == "released" and movie.year):
                    notes.add(f"kept without {field}, as the cell in {name!r} is unreadable", line, cell)
    for column in columns:
        if (read := READERS.get(column.type)) and not is_alias(column):
            for cell in _filled(movie.extra, column.name):
                if read(cell, column.notation) is None and not (
                    column.field and getattr(movie, column.field)
                ):
                    notes.add(f"kept though {column.name!r} is not a {column.type}", line, cell)


def _filled(row: Mapping[str, Any], name: str) -> Iterator[Any]:
    return (cell for cell in cells_at(row, name) if not cells.is_blank(cell))


def _has(row: Any, name: str | None) -> bool:
    """Whether the row gives this column, if only as null. NaN is a DataFrame's gap, and gives nothing."""
    if name is None or not isinstance(row, dict):
        return name is not None and row is None
    if name in row:
        return bool(row[name] == row[name])
    return any(_has(cell, name[len(key) + 1 :]) for key, cell in row.items() if name.startswith(f"{key}."))


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    merged = old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return {key: value for key, value in merged.items() if value is not None or key not in new}
