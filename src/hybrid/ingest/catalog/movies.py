"""A catalogue's rows as films, each with one id."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec
import xxhash

from hybrid.ingest import cells
from hybrid.ingest.catalog.fields.details import read_details
from hybrid.ingest.catalog.inference import check_types, infer_columns
from hybrid.ingest.catalog.names import GENRE_FLAGS, MOVIES
from hybrid.ingest.catalog.rows import NOT_TEXT, cell_at
from hybrid.ingest.catalog.table import FilmTable
from hybrid.ingest.catalog.values import is_alias
from hybrid.ingest.headers import Schema
from hybrid.ingest.limits import MAX_ROW_CHARACTERS
from hybrid.ingest.notes import UNKNOWN_FILM, Notes
from hybrid.ingest.source import Rows, Source
from hybrid.schema.columns import Column
from hybrid.schema.dataset import FileReport
from hybrid.schema.movie import Movie

_CANONICAL = msgspec.json.Encoder(order="sorted")
_TOTALS = frozenset(["total", "totals", "grand total", "sum", "合计", "总计", "合計", "總計"])


def read_movies(
    source: Source | Rows,
    schema: Schema,
    joined: Sequence[Source] = (),
    types: Mapping[str, str] = {},
    kept_types: Mapping[str, str] = {},
) -> tuple[list[Movie], list[Column], list[FileReport]]:
    """`joined` are further tables about the same films. `kept_types` need not fit this catalogue."""
    hidden = [name for name, kind in ({**kept_types, **types}).items() if kind == "hidden"]
    tables = [FilmTable(source, schema, hidden)]
    movies = _films(tables[0])
    reports = [tables[0].report(len(movies))]
    for other in joined:
        tables.append(FilmTable(other, replace(MOVIES, required=("id",), headless=()), hidden))
        reports.append(_join(tables[-1], movies))
    header = [name for table in tables for name in table.header]
    if set(GENRE_FLAGS) <= set(header):
        header = [name for name in header if name not in (*GENRE_FLAGS, "unknown")]
    fields = {column: field for table in reversed(tables) for column, field in table.fields.items()}
    columns, warnings = infer_columns(header, fields, movies, types, kept_types)
    check_types(types, columns)
    read_details(movies, columns)
    reports[0].warnings += warnings
    reports[0].types = {
        column.name: f"{column.type}{' list' * (column.notation == 'list')}{', hidden' * column.hidden}"
        for column in columns
        if not is_alias(column)
    }
    return movies, columns, reports


def made_id(movie: Movie) -> str:
    """For a film that comes with none. It is the same in every build."""
    return xxhash.xxh3_64_hexdigest(f"{movie.title.casefold()}\n{movie.year or ''}".encode())


def fingerprint(movie: Movie, line: int, notes: Notes) -> int | None:
    """Of what the row says. None if that is not all text."""
    try:
        canonical = _CANONICAL.encode(msgspec.structs.replace(movie, source={}) if movie.source else movie)
        size = len(_CANONICAL.encode(movie.source))
    except UnicodeError:
        notes.add(NOT_TEXT, line)
        return None
    if size > 4 * MAX_ROW_CHARACTERS or (
        len(canonical) > MAX_ROW_CHARACTERS and len(canonical.decode()) > MAX_ROW_CHARACTERS
    ):
        raise notes.too_long(line)
    return xxhash.xxh3_64_intdigest(canonical)


def _films(table: FilmTable) -> list[Movie]:
    movies: dict[str, Movie] = {}
    made: dict[str, int] = {}
    notes = table.notes
    for reader, line, row in table.rows():
        if (movie := reader.read(row, line)) is None or (digest := fingerprint(movie, line, notes)) is None:
            continue
        if not movie.id:
            if movie.title.lower().rstrip(":：") in _TOTALS and not (movie.year or movie.genres):
                notes.add("left out for being a total", line)
                continue
            # A second film of one title and year is told apart by the rest of its row.
            movie.id = made_id(movie)
            if made.setdefault(movie.id, digest) != digest and not table.is_diary:
                movie.id = f"{digest:016x}"
            if table.column("id"):
                notes.add("given an id made from the title and year, for lack of one", line)
        if movie.id in movies:
            problem = "about a film seen before" if table.is_diary else "with a duplicate id"
            notes.add(
                f"{problem}, replacing the earlier row", line, movie.title if table.is_diary else movie.id
            )
        movies[movie.id] = movie
    if not movies:
        raise table.nothing_read()
    if not table.column("id"):
        notes.remarks.append(
            "no id column, so ids were made from titles and years (--field id=COLUMN names one)"
        )
    return list(movies.values())


def _join(table: FilmTable, movies: list[Movie]) -> FileReport:
    """Adds the columns of a second table, such as TMDB's credits, to the films with its ids."""
    by_id, joined = {movie.id: movie for movie in movies}, 0
    table.guesses = False
    for reader, line, row in table.rows():
        key = cell_at(row, table.column("id"))
        try:
            if movie := by_id.get(cells.identifier(key)):
                _CANONICAL.encode(row)  # refuses what is not text, before the film is touched
                reader.fill(movie, row, line)
                joined += 1
            else:
                table.notes.add(UNKNOWN_FILM, line, key)
        except ValueError:
            table.notes.add(NOT_TEXT, line)
    return table.report(joined)
