"""A film's release date, length, countries, languages, certificate, kind and poster.

They are read last, from the cells under `extra`: only a whole column tells how its cells are written.
"""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any

from hybrid.ingest import cells, dates, scraped
from hybrid.ingest.catalog.inference import doubtful_date
from hybrid.ingest.catalog.values import as_date, as_number, cells_at
from hybrid.ingest.headers import squeeze
from hybrid.schema.columns import Column
from hybrid.schema.movie import Movie

_AMOUNT = r"(\d+(?:[.,]\d+)?) ?"
_HOURS = r"(?:h(?:ours?|rs?|eures?|oras?)?|std|ч|小时|小時|時間|시간)(?![a-z])\.?"
_MINUTES = r"(?:m(?:in(?:ut[a-z]*|s)?|n)?|мин[а-я]*|['′]|分[钟鐘]?|분)(?![a-z])"
_SPOKEN = re.compile(
    rf"(?<![\d.,])(?:{_AMOUNT}{_HOURS},? ?(?:and )?(\d+)?|{_AMOUNT}{_MINUTES}"
    rf"|{_AMOUNT}(?:s(?:ec(?:ond)?s?)?\b|秒))"
)
_CLOCK = re.compile(r"(?:0 days )?(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?")
_UNITS = {"tick": 1 / 6e8, "millis|ms$": 1 / 60_000, "sec|秒": 1 / 60, "min|分": 1, "hour|hrs|小时": 60}
_KINDS = {
    "movie": "movie movies film films feature featurefilm tvmovie short shortfilm tvshort video tvspecial "
    "película pelicula filme spielfilm фильм 电影 電影 映画 영화",
    "series": "series serie série tv show shows tvshow tvshows tvseries miniseries tvminiseries "
    "limitedseries webseries episode tvepisode season serial сериал 电视剧 電視劇 剧集 劇集 影集 "
    "连续剧 网剧 综艺",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_BETWEEN_IDEOGRAPHS = re.compile(r"(?<=[\u2e80-\u9fff]) (?=[\u2e80-\u9fff])|/")
_IMAGE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)(?:$|[?#@])", re.IGNORECASE)


def read_details(movies: Sequence[Movie], columns: Iterable[Column]) -> None:
    for column in columns:
        if (read := READERS.get(column.field or "")) is None:
            continue
        found = [
            [cell for cell in cells_at(movie.extra, column.name) if not cells.is_blank(cell)]
            for movie in movies
        ]
        if (
            column.field == "released"
            and column.type != "date"
            and doubtful_date(cell for row in found for cell in row)
        ):
            continue
        for movie, row in zip(movies, found, strict=True):
            if row and (value := read(row, column)):
                if column.field != "released" or not movie.year or abs(int(value[:4]) - movie.year) < 50:
                    setattr(movie, column.field or "", value)
                else:  # a year of two digits, put in the wrong century
                    movie.released = f"{movie.year // 100}{value[2:]}"
                if column.field == "released" and not movie.year:
                    movie.year = int(value[:4])


def is_image(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_IMAGE.search(cell))


def _released(row: list[Any], column: Column) -> str | None:
    """The earliest of the dates, as written: a time zone must not move the day. A bare year is no date."""
    found = []
    for cell in row:
        if abs(number := as_number(cell) or 0) > dates.SERIAL_DAYS[0]:
            found.append(as_date(number))
        elif isinstance(cell, str):
            spelt = unicodedata.normalize("NFKC", cell)
            found += [as_date(date[0], column.notation) for date in dates.DATE.finditer(spelt)]
    first = min((moment for moment in found if moment is not None), default=None)
    return None if first is None else (dates.EPOCH + timedelta(milliseconds=first)).date().isoformat()


def _runtime(row: list[Any], column: Column) -> int | None:
    if isinstance(cell := row[0], dict):
        return None
    if (number := as_number(cell, column.notation)) is not None:
        minutes = number * (_unit(column.name) or _unit_by_size(number, column))
    else:
        minutes = _minutes(unicodedata.normalize("NFKC", str(cell)[:100]).lower().strip())
    return max(1, round(minutes)) if 0 < minutes < 10**5 else None


@lru_cache(maxsize=64)
def _unit(name: str) -> float | None:
    """The minutes in one unit of a column such as "RunTimeTicks" or "length (sec)"."""
    return next((size for unit, size in _UNITS.items() if re.search(unit, name.lower().rstrip(")"))), None)


def _unit_by_size(number: float, column: Column) -> float:
    """Media servers count in milliseconds or in ticks of 100 nanoseconds."""
    return (
        1 / 6e8
        if number >= 10**9
        else 1 / 60_000
        if number >= 10**5
        else 1 / 60
        if column.notation == "seconds"
        else 1
    )


@lru_cache(maxsize=4096)
def _minutes(spelt: str) -> float:
    """Of several lengths, the first. "2 Seasons" is none."""
    if clock := _CLOCK.fullmatch(spelt):
        first, second, third = int(clock[1]), int(clock[2]), clock[3]
        return (
            first + second / 60 if third is None and first > 9 else first * 60 + second + int(third or 0) / 60
        )
    if not (spoken := _SPOKEN.search(spelt)):
        return 0
    hours, more, minutes, seconds = (float(part.replace(",", ".")) for part in spoken.groups("0"))
    return hours * 60 + more + minutes + seconds / 60


def _names(row: list[Any], _: Column) -> tuple[str, ...]:
    """TMDB names a language in English, in itself and by its code, and may leave any of them out."""
    names: list[str] = []
    for cell in row:
        if isinstance(cell, dict):
            keys = ("english_name", "name", "Name", "tag", *cell)
            cell = next((cell[key] for key in keys if cell.get(key) and isinstance(cell[key], str)), "")
        for item in cells.split(scraped.unlabelled(cell)):
            names += map(cells.text, _BETWEEN_IDEOGRAPHS.split(str(item)))
    return tuple(dict.fromkeys(map(sys.intern, filter(None, names))))


def _certificate(row: list[Any], _: Column) -> str | None:
    """A shifted row puts a length here."""
    spelt = "" if isinstance(row[0], dict) else cells.text(row[0]).removeprefix("Rated ")
    return None if re.search(r"\d ?min|^\d\.\d", spelt) else sys.intern(spelt)


def _kind(row: list[Any], _: Column) -> str | None:
    return _kind_of(str(row[0]))


@lru_cache(maxsize=256)
def _kind_of(spelt: str) -> str | None:
    return _KIND_OF.get(squeeze(spelt))


def _poster(row: list[Any], _: Column) -> str | None:
    """An address or a path. Of an object with several sizes, the first."""
    found = row[0].values() if isinstance(row[0], dict) else row
    return next(
        (cell.strip() for cell in found if isinstance(cell, str) and ("/" in cell or is_image(cell))), None
    )


READERS: dict[str, Callable[[list[Any], Column], Any]] = {
    "released": _released,
    "runtime": _runtime,
    "countries": _names,
    "languages": _names,
    "certificate": _certificate,
    "kind": _kind,
    "poster": _poster,
}
