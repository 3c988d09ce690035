"""One row of a catalogue as a film."""

import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

from hybrid.analysis.genres import genre_name
from hybrid.ingest import cells, dates, scraped
from hybrid.ingest.catalog.fields import credits, details
from hybrid.ingest.catalog.fields.genres import genres_in
from hybrid.ingest.catalog.fields.titles import read_title
from hybrid.ingest.catalog.names import GENRE_FLAGS
from hybrid.ingest.catalog.source_rows import keep_source
from hybrid.ingest.limits import MAX_ID_BYTES, MAX_NESTING, MAX_TITLE_CHARACTERS
from hybrid.ingest.table import Table
from hybrid.schema.columns import ALSO_EXTRA, PEOPLE, Column
from hybrid.schema.movie import Movie

NOT_TEXT = "left out for holding bytes or escapes that are not text"
_EMBEDDING = 64  # numbers in one list
_REGION = re.compile(r"\s?[(（](?:港|台|臺|港/台|新|豆友译名)[)）]$")
_MARKUP = re.compile(r"</?(?:p|b|i|em|strong|a|span|div|br)\b[^<>]*>")
_PLOT_LABEL = re.compile(r"\s*(?:(?:[剧劇]情)?[简簡]介|Plot|Synopsis)\s*[:：]")


class RowReader:
    """Reads rows by the table's columns and fields as they stand now."""

    def __init__(self, table: Table, *, typed: bool) -> None:
        self._notes = table.notes
        self._typed = typed
        self._id, self._title = table.column("id"), table.column("title")
        self._released = table.column("released")
        self._movielens = self._id == "movieId" and not table.column("year")
        self._flagged = set(GENRE_FLAGS) <= set(table.header)
        self._fields = table.fields
        # These columns are held by their fields alone.
        self._own = {
            column: field
            for column, field in table.fields.items()
            if field not in ALSO_EXTRA and field != "info"
        }
        self._inner = [
            column
            for column in self._own
            if column not in table.header and column not in (self._id, self._title)
        ]
        self._info = table.column("info")

    def read(self, row: Mapping[str, Any], line: int, *, whole: bool = True) -> Movie | None:
        """None if the row cannot be a film. One that is not `whole` may lack a title."""
        try:
            if (movie := self._named(row, line, whole)) is None:
                return None
            self.fill(movie, row, line)
            movie.title, aliases, movie.year = read_title(movie.title, movie.year, movielens=self._movielens)
            if aliases := aliases + movie.aliases:
                movie.aliases = tuple(
                    alias for alias in dict.fromkeys(aliases) if alias and alias != movie.title
                )
            keep_source(movie, row, self._own, typed=self._typed)
        except UnicodeError:
            self._notes.add(NOT_TEXT, line)
            return None
        except RecursionError:
            raise self._notes.error(f"it nests deeper than {MAX_NESTING} levels: flatten it.", line) from None
        return movie

    def fill(self, movie: Movie, row: Mapping[str, Any], line: int) -> None:
        """Adds a row's cells, other than its id and title. One that is unreadable is reported, and kept."""
        for column, cell in row.items():
            if cell is None or cell == "" or cell == []:
                continue
            field = self._own.get(column)
            if field not in ("id", "title") and not (field and self._set(movie, field, cell, column, line)):
                try:
                    if (value := _extra(cell)) is not None:
                        movie.extra[column] = value
                except RecursionError:
                    raise self._notes.error(
                        f"{column!r} nests deeper than {MAX_NESTING} levels: flatten it.", line
                    ) from None
        for column in self._inner:
            if (cell := cell_at(movie.extra, column)) is not None:
                self._set(movie, self._own[column], cell, column, line)
        if self._released and not movie.year and (cell := cell_at(movie.extra, self._released)):
            movie.year = _year_of_date(cell)
        if self._info and isinstance(cell := cell_at(movie.extra, self._info), str):
            self._read_info(movie, cell, line)
        if self._flagged:
            movie.extra.pop("unknown", None)
            flagged = [genre_name(genre) for genre in GENRE_FLAGS if str(movie.extra.pop(genre, 0)) == "1"]
            _extend(movie, "genres", tuple(flagged))

    def _named(self, row: Mapping[str, Any], line: int, whole: bool) -> Movie | None:
        key, title = cell_at(row, self._id), cell_at(row, self._title)
        try:
            movie_id = cells.identifier(key)
        except ValueError:
            self._notes.add(
                f"left out for an id that is not exact text of at most {MAX_ID_BYTES} bytes", line, key
            )
            return None
        # A title may come in several languages: {"en": ..., "zh": ...}.
        given = (
            list(title.values()) if isinstance(title, dict) else title if isinstance(title, list) else [title]
        )
        titles = [
            text
            for name in given
            if not isinstance(name, list | dict) and (text := cells.text(scraped.unescaped(name)))
        ]
        if not titles and whole:
            self._notes.add("left out for having no title", line)
        elif titles and len(titles[0]) > MAX_TITLE_CHARACTERS:
            self._notes.add(f"left out for a title of over {MAX_TITLE_CHARACTERS:,} characters", line)
        else:
            return Movie(movie_id, titles[0] if titles else "", tuple(titles[1:]))
        return None

    def _set(self, movie: Movie, field: str, cell: Any, column: str, line: int) -> bool:
        try:
            _set(movie, field, cell)
        except UnicodeError:
            raise
        except ValueError, OverflowError:
            self._notes.add(f"kept without {field}, as the cell in {column!r} is unreadable", line, cell)
            return False
        return True

    def _read_info(self, movie: Movie, cell: str, line: int) -> None:
        for field, value in credits.info(cell):
            if field in self._fields.values():
                continue
            if field not in ALSO_EXTRA:
                self._set(movie, field, value, self._info or "", line)
            elif found := details.READERS[field]([value], Column(field, "keyword")):
                setattr(movie, field, found)
                movie.year = movie.year or (_year_of_date(found) if field == "released" else None)


def cell_at(row: Any, column: str | None) -> Any:
    """The cell under a name, which may lead into objects."""
    if column is None or not isinstance(row, dict):
        return None
    if column in row or "." not in column:
        return row.get(column)
    inner = (
        cell_at(cells.structure(cell), column[len(key) + 1 :])
        for key, cell in row.items()
        if column.startswith(f"{key}.")
    )
    return next(inner, None)


def _set(movie: Movie, field: str, cell: Any) -> None:
    if field in PEOPLE and credits.is_info(cell):  # "Director: ... | Stars: ..."
        for name, part in credits.info(cell):
            if name in PEOPLE:
                _set(movie, name, part)
        return
    cell = scraped.unescaped(cell if field in ("plot", "tags") else scraped.unlabelled(cell))
    if field in _SINGLE:
        if not getattr(movie, field) and (value := _SINGLE[field](cell)):
            setattr(movie, field, value)
    elif field in _LISTS:
        _extend(movie, field, _LISTS[field](cell))
    else:
        for name, names in (credits.people(cell, field) if field in PEOPLE else credits.crew(cell)).items():
            _extend(movie, name, names)


def _extend(movie: Movie, field: str, names: tuple[str, ...]) -> None:
    before = getattr(movie, field)
    setattr(movie, field, tuple(dict.fromkeys(before + names)) if before else names)


def _year_of_date(cell: Any) -> int | None:
    try:
        return dates.year(cell)
    except ValueError, OverflowError:
        return None


def _aliases(cell: Any) -> tuple[str, ...]:
    """Douban marks where each title was used: "月黑高飞(港)"."""
    return tuple(_REGION.sub("", alias) for alias in cells.names(cell, titles=True))


def _plot(cell: Any) -> str:
    if isinstance(cell, dict) and cells.is_translated(cell):
        cell = list(cell.values())
    if isinstance(cell, list):
        return " ".join(filter(None, map(cells.text, cell)))
    plot = "" if cells.is_blank(cell) else cells.text(cell)
    if plot.startswith("<p>") or "<br" in plot:  # a web page's paragraphs, as TVmaze and WordPress give them
        plot = cells.text(_MARKUP.sub(lambda tag: " " * tag[0].startswith(("<p", "<br", "<div")), plot))
    return plot[label.end() :].lstrip() if (label := _PLOT_LABEL.match(plot)) else plot


def _rating(cell: Any) -> float | None:
    rating = cells.number(cell)
    if rating is not None and not 0 <= rating <= 100:
        raise ValueError("on no scale")
    return rating


def _extra(cell: Any) -> Any:
    value = cells.json_value(cells.structure(cell))
    if (
        isinstance(value, list)
        and len(value) >= _EMBEDDING
        and all(type(item) in (int, float) for item in value)
    ):
        return None  # it stays in the source row, but would swell every hit
    if not isinstance(value, str):
        return value
    value = scraped.unescaped(value)
    return None if value in ("", "\\N") else sys.intern(value) if len(value) < 20 else value


_SINGLE: dict[str, Callable[[Any], Any]] = {
    "year": dates.year,
    "plot": _plot,
    "votes": cells.count,
    "rating": _rating,
}
_LISTS: dict[str, Callable[[Any], tuple[str, ...]]] = {
    "aliases": _aliases,
    "genres": genres_in,
    "characters": cells.names,
    "tags": cells.names,
}
