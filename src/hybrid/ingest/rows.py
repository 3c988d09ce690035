"""One row of a catalogue as a film."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from hybrid.analysis.genres import genre_key, genre_name, is_genre
from hybrid.ingest import cells, dates
from hybrid.ingest.columns import GENRE_FLAGS
from hybrid.ingest.limits import MAX_NESTING
from hybrid.ingest.notes import Notes
from hybrid.schema.movie import Movie

_REGION = re.compile(r"\s?[(（](?:港|台|臺|港/台|新|豆友译名)[)）]$")
_GENRE_BREAK = re.compile(r" & | and |/|(?<=[^\x00-\u2e7f]) (?=[^\x00-\u2e7f])")
_TELEVISION = re.compile(r"^TV | TV(?: Shows)?$")
_CREW = {"Director": "directors", "Writer": "writers", "Screenplay": "writers", "Story": "writers"}


def fill(
    movie: Movie, row: Iterable[tuple[str, Any]], fields: Mapping[str, str], line: int, notes: Notes
) -> None:
    """Adds a row's cells, other than its id and title, to `movie`. `fields` maps columns to fields.

    A cell that cannot be read as its field is reported, and kept as an unknown column is.
    """
    for column, cell in row:
        if cell is None or cell == "" or cell == []:
            continue
        if (field := fields.get(column)) is not None:
            try:
                _set(movie, field, cell)
                continue
            except UnicodeError:
                raise
            except ValueError:
                notes.add(f"kept without {field}, as the cell in {column!r} is unreadable", line, cell)
        try:
            if (value := _extra(cell)) is not None:
                movie.extra[column] = value
        except RecursionError:
            raise notes.error(
                f"{column!r} nests deeper than {MAX_NESTING} levels: flatten it.", line
            ) from None


def genres_from_flags(movie: Movie) -> None:
    movie.extra.pop("unknown", None)
    flagged = [genre_name(genre) for genre in GENRE_FLAGS if str(movie.extra.pop(genre, 0)) == "1"]
    _extend(movie, "genres", tuple(flagged))


def _set(movie: Movie, field: str, cell: Any) -> None:
    if field in _SINGLE:
        if not getattr(movie, field) and (value := _SINGLE[field](cell)):
            setattr(movie, field, value)
    elif field in _LISTS:
        _extend(movie, field, _LISTS[field](cell))
    elif field == "actors":
        _set_cast(movie, cells.items(cell))
    else:
        _set_crew(movie, cells.items(cell))


def _set_cast(movie: Movie, cast: list[Any]) -> None:
    """TMDB lists each actor with the part they play."""
    _extend(movie, "actors", cells.names(cast))
    if cast and isinstance(cast[0], dict):
        parts = [member.get("character") for member in cast if isinstance(member, dict)]
        _extend(movie, "characters", cells.names(parts))


def _set_crew(movie: Movie, crew: list[Any]) -> None:
    """TMDB lists everyone behind the camera with their job."""
    if not all(isinstance(member, dict) for member in crew):
        raise ValueError("no jobs")
    for job, field in _CREW.items():
        _extend(movie, field, cells.names([member for member in crew if member.get("job") == job]))


def _extend(movie: Movie, field: str, names: tuple[str, ...]) -> None:
    before = getattr(movie, field)
    setattr(movie, field, tuple(dict.fromkeys(before + names)) if before else names)


@lru_cache(maxsize=8192)
def _distinct_genres(spellings: tuple[str, ...]) -> tuple[str, ...]:
    found: dict[str, str] = {}
    for spelling in spellings:
        for genre in _genres_in(spelling):
            found.setdefault(genre_key(genre), genre_name(genre))
    return tuple(found.values())


def _genres_in(spelling: str) -> list[str]:
    """Netflix's "TV Action & Adventure" is two genres; its "Faith & Spirituality" stays as it is."""
    if cells.is_blank(spelling):
        return []
    parts = [part for part in _GENRE_BREAK.split(_TELEVISION.sub("", spelling)) if part.strip()]
    return parts if not is_genre(spelling) and any(map(is_genre, parts)) else [spelling]


def _aliases(cell: Any) -> tuple[str, ...]:
    """Douban marks where each title was used: "月黑高飞(港)"."""
    return tuple(_REGION.sub("", alias) for alias in cells.names(cell, titles=True))


def _plot(cell: Any) -> str:
    if isinstance(cell, list):
        return " ".join(map(cells.text, cell))
    return "" if cells.is_blank(cell) else cells.text(cell)


def _rating(cell: Any) -> float | None:
    rating = cells.number(cell)
    if rating is not None and not 0 <= rating <= 100:
        raise ValueError("on no scale")
    return rating


def _extra(cell: Any) -> Any:
    value = cells.json_value(cells.structure(cell))
    if not isinstance(value, str):
        return value
    return None if value in ("", "\\N") else sys.intern(value) if len(value) < 20 else value


_SINGLE: dict[str, Callable[[Any], Any]] = {
    "year": dates.year,
    "plot": _plot,
    "votes": cells.count,
    "rating": _rating,
}
_LISTS: dict[str, Callable[[Any], tuple[str, ...]]] = {
    "aliases": _aliases,
    "genres": lambda cell: _distinct_genres(cells.names(cell)),
    **dict.fromkeys(("directors", "writers", "characters", "tags"), cells.names),
}
