"""A catalogue's rows as films, each with one id and a fingerprint."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import xxhash

from hybrid.ingest import cells
from hybrid.ingest.columns import GENRE_FLAGS, MOVIES, Schema, squeeze
from hybrid.ingest.formats.grid import Batch
from hybrid.ingest.limits import MAX_ID_BYTES, MAX_ROW_CHARACTERS, MAX_TITLE_CHARACTERS
from hybrid.ingest.references import UNKNOWN_FILM
from hybrid.ingest.rows import fill, genres_from_flags
from hybrid.ingest.source import Source
from hybrid.ingest.table import Table
from hybrid.ingest.titles import read_title
from hybrid.schema.dataset import FileReport
from hybrid.schema.movie import Movie

_CANONICAL = msgspec.json.Encoder(order="sorted")
_TOTALS = frozenset(["total", "totals", "grand total", "sum", "合计", "总计", "合計", "總計"])
_NOT_TEXT = "left out for holding bytes or escapes that are not text"


class Catalog(NamedTuple):
    movies: list[Movie]
    fingerprints: list[int]
    report: FileReport


def read_movies(source: Source, schema: Schema) -> Catalog:
    table = Table(source, schema)
    movies: dict[str, Movie] = {}
    fingerprints: dict[str, int] = {}
    for line, movie, fingerprint in _films(table):
        if not movie.id:
            movie.id = _made_id(movie, fingerprint, fingerprints)
            if table.column("id"):
                table.notes.add("given an id made from the title and year, for lack of one", line)
        if movie.id in movies:
            table.notes.add("with a duplicate id, replacing the earlier row", line, movie.id)
        movies[movie.id], fingerprints[movie.id] = movie, fingerprint
    if not movies:
        raise table.nothing_read()
    if not table.column("id"):
        table.notes.remarks.append(
            "no id column, so ids were made from titles and years (--field id=COLUMN names one)"
        )
    return Catalog(list(movies.values()), list(fingerprints.values()), table.report(len(movies)))


def join_columns(source: Source, movies: list[Movie]) -> FileReport:
    """Adds the columns of a second table, such as TMDB's credits, to the films with its ids."""
    table = Table(source, replace(MOVIES, required=("id",), headless=()))
    by_id, joined = {movie.id: movie for movie in movies}, 0
    for batch in table:
        for line, key, row in zip(batch.lines, table.cells(batch, "id"), _rows(table, batch), strict=True):
            try:
                if movie := by_id.get(cells.identifier(key)):
                    row = list(row)
                    _CANONICAL.encode(row)  # refuses what is not text, before the film is touched
                    fill(movie, row, table.fields, line, table.notes)
                    joined += 1
                else:
                    table.notes.add(UNKNOWN_FILM, line, key)
            except ValueError:
                table.notes.add(_NOT_TEXT, line)
    return table.report(joined)


def _films(table: Table) -> Iterator[tuple[int, Movie, int]]:
    for number, batch in enumerate(table):
        if number == 0:
            _drop_false_guesses(table, batch)
        keys = zip(table.cells(batch, "id"), table.cells(batch, "title"), strict=True)
        movielens = table.column("id") == "movieId" and not table.column("year")
        flagged = set(GENRE_FLAGS) <= set(table.header)
        for line, (key, title), row in zip(batch.lines, keys, _rows(table, batch), strict=True):
            try:
                if (movie := _named(key, title, line, table)) is None:
                    continue
                fill(movie, row, table.fields, line, table.notes)
                if flagged:
                    genres_from_flags(movie)
                _unpack_title(movie, movielens)
                canonical = _CANONICAL.encode(movie)
            except UnicodeError:
                table.notes.add(_NOT_TEXT, line)
                continue
            if len(canonical) > MAX_ROW_CHARACTERS and len(canonical.decode()) > MAX_ROW_CHARACTERS:
                raise table.notes.too_long(line)
            if movie.title.lower().rstrip(":：") in _TOTALS and not (movie.id or movie.year or movie.genres):
                table.notes.add("left out for being a total", line)
            else:
                yield line, movie, xxhash.xxh3_64_intdigest(canonical)


def _rows(table: Table, batch: Batch) -> Iterator[Iterable[tuple[str, Any]]]:
    """Each row's columns and cells, other than its id and title."""
    rest = [column for column in table.header if table.fields.get(column) not in ("id", "title")]
    for row in zip(*(batch.columns[column] for column in rest), batch.lines, strict=True):
        yield zip(rest, row, strict=False)


def _named(key: Any, title: Any, line: int, table: Table) -> Movie | None:
    """A film with its id and title alone, or None if the row cannot be one."""
    try:
        movie_id = cells.identifier(key)
    except ValueError:
        table.notes.add(
            f"left out for an id that is not exact text of at most {MAX_ID_BYTES} bytes", line, key
        )
        return None
    # A title may come in several languages: {"en": ..., "zh": ...}.
    given = list(title.values()) if isinstance(title, dict) else title if isinstance(title, list) else [title]
    titles = [text for name in given if not isinstance(name, list | dict) and (text := cells.text(name))]
    if not titles:
        table.notes.add("left out for having no title", line)
    elif len(titles[0]) > MAX_TITLE_CHARACTERS:
        table.notes.add(f"left out for a title of over {MAX_TITLE_CHARACTERS:,} characters", line)
    else:
        return Movie(movie_id, titles[0], tuple(titles[1:]))
    return None


def _unpack_title(movie: Movie, movielens: bool) -> None:
    movie.title, aliases, movie.year = read_title(movie.title, movie.year, movielens=movielens)
    if aliases := aliases + movie.aliases:
        movie.aliases = tuple(alias for alias in dict.fromkeys(aliases) if alias and alias != movie.title)


def _drop_false_guesses(table: Table, batch: Batch) -> None:
    """Netflix's `rating` is "TV-MA", a shop's `stars` are 4.5, and a ratings file's `film` is an id."""
    for column, field in list(table.fields.items()):
        doubtful = field in ("rating", "actors") or squeeze(column) in (
            "film",
            "movie",
            "电影",
            "電影",
            "影片",
        )
        if not doubtful or field in table.schema.chosen:
            continue
        numeric = [_is_number(cell) for cell in batch.columns[column][:200] if not cells.is_blank(cell)]
        if numeric and (sum(numeric) * 2 >= len(numeric)) != (field == "rating"):
            table.ignore(column)
            _drop_false_guesses(table, batch)
            return


def _is_number(cell: Any) -> bool:
    try:
        return cells.number(cell) is not None and not str(cell).endswith("+")  # "16+" is an age
    except ValueError:
        return False


def _made_id(movie: Movie, fingerprint: int, taken: dict[str, int]) -> str:
    """The same in every build. A second film of one title and year is told apart by the rest of its row."""
    made = xxhash.xxh3_64_hexdigest(f"{movie.title.casefold()}\n{movie.year or ''}".encode())
    return made if taken.get(made, fingerprint) == fingerprint else f"{fingerprint:016x}"
