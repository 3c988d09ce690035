"""What a column's values say about its field. Each test takes some cells that are not blank, and its name."""

import re
from collections.abc import Callable
from contextlib import suppress
from statistics import fmean
from typing import Any

from hybrid.analysis.genres import is_genre
from hybrid.ingest import cells, dates, scraped
from hybrid.ingest.catalog.fields import credits, details
from hybrid.ingest.catalog.fields.genres import genres_in
from hybrid.ingest.catalog.names import TITLE_NAMES
from hybrid.ingest.headers import ranked, squeeze
from hybrid.schema.columns import Column

type Test = Callable[[list[Any], str], bool]

_IMDB_ID = re.compile(r"tt\d{7,9}")
_YEAR = re.compile(r"\(?(?:18[89]|19\d|20[0-4])\d(?:\.0|年)?\)?")
_CERTIFICATE = re.compile(r"G|PG(?:-13)?|R|NC-17|NR|TV-(?:Y7?|G|PG|14|MA)|Not Rated|Unrated|12A|UA|FSK ?\d+")
_CODE = re.compile(r"[\W\d]*|\S*(?:://|[_@/])\S*|[a-z]*\d[\da-f-]{5,}|[a-z\d]+(?:-[a-z\d]+)+", re.ASCII)
_PERSON = re.compile(r"(?!The )[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z]+(?:, .*)?")
_PROSE_BYTES = 40


def fits(field: str) -> Test:
    """Whether the values allow what a column's name claims."""
    test = _FITS.get(field, lambda found, _: _share(found, _is_number) < 0.9)
    return lambda found, name: test(found, name) if found else field not in ("kind", "crew") or name == field


def is_void(found: list[Any]) -> bool:
    return all(cell in (0, "0", "0.0") for cell in found)


def has_dates(found: list[Any]) -> bool:
    return not found or _reads("released", found, "") > 0


def mean_length(found: list[Any]) -> float:
    return fmean(len(cell.encode(errors="replace")) if isinstance(cell, str) else 0 for cell in found)


def share_of_people(found: list[Any]) -> float:
    return _share(found, lambda cell: _PERSON.fullmatch(str(cell)))


def _share(found: list[Any], test: Callable[[Any], object]) -> float:
    passed = 0
    for cell in found:
        with suppress(ValueError, OverflowError):
            passed += bool(test(scraped.unlabelled(cell)))
    return passed / len(found)


def _reads(field: str, found: list[Any], name: str) -> float:
    column = Column(name, "keyword")
    return _share(
        found, lambda cell: details.READERS[field](cell if isinstance(cell, list) else [cell], column)
    )


def _is_number(cell: Any) -> bool:
    return cells.number(cell) is not None and not str(cell).endswith("+")  # "16+" is an age


def _is_rank(found: list[Any]) -> bool:
    """1, 2, 3, and so on."""
    spelt = [str(cell).removesuffix(".0") for cell in found]
    return len(spelt) > 2 and any(spelt == [str(first + n) for n in range(len(spelt))] for first in (0, 1))


def _are_distinct(found: list[Any], share: float) -> bool:
    return len(set(map(str, found))) >= share * len(found)


def _are_titles(found: list[Any], name: str) -> bool:
    """A ratings file's `film` is an id, and Trakt's `movie` is the whole record."""
    if squeeze(name.rpartition(".")[2]) in ranked(f"{TITLE_NAMES} name"):
        return True
    records = _share(found, lambda cell: isinstance(cell, dict) and not cells.is_translated(cell))
    return records + _share(found, _is_number) + _share(found, _is_no_title) < 0.5


def _is_no_title(cell: Any) -> bool:
    return "://" in str(cell) or str(cell).lower() in ("true", "false", "yes", "no")


def _are_ratings(found: list[Any], _name: str) -> bool:
    return _share(found, _is_number) >= 0.5 and not _is_rank(found)


def _are_names(found: list[Any], _name: str) -> bool:
    """A shop's `stars` are 4.5."""
    return (
        _share(found, _is_number) < 0.5
        and _share(found, lambda cell: isinstance(cell, dict) and not cells.names(cell)) < 0.5
    )


def _are_certificates(found: list[Any], name: str) -> bool:
    """Germany's are numbers, but a `rating` or an `age` of 12 is something else."""
    others = _share(found, lambda cell: isinstance(cell, dict | list | bool) or dates.DATE.match(str(cell)))
    vague = squeeze(name.rpartition(".")[2]) in ("rating", "age")
    return mean_length(found) < 25 and others < 0.5 and not (vague and _share(found, _is_number) >= 0.5)


def _are_lengths(found: list[Any], name: str) -> bool:
    """With their unit: a bare number could be anything."""
    spelt = _share(
        found,
        lambda cell: isinstance(cell, str) and re.search(r"\d ?(?:h|min|分[钟鐘])", cell, re.IGNORECASE),
    )
    return spelt >= 0.8 and mean_length(found) < 20 and _reads("runtime", found, name) >= 0.8


def _are_prose(found: list[Any], _name: str) -> bool:
    def is_prose(cell: Any) -> bool:
        sentence = isinstance(cell, str) and re.search(
            r"[a-z]+ [a-z]+ [a-z]+|[^\x00-\u02ff]{12}|[а-я]+ [а-я]+ [а-я]+", cell
        )
        return bool(sentence) and len(cell.encode()) >= _PROSE_BYTES

    stops = _share(found, lambda cell: re.search(r"[.!?…](?: |$)|[。！？]", str(cell)))
    return _share(found, is_prose) >= 0.7 and stops >= 0.5 and _are_distinct(found, 0.8)


def _look_like_titles(found: list[Any], _name: str) -> bool:
    wordy = _share(
        found, lambda cell: isinstance(cell, str) and not _CODE.fullmatch(cell) and not dates.DATE.match(cell)
    )
    return len(found) > 1 and wordy >= 0.8 and mean_length(found) < 50 and _are_distinct(found, 0.85)


def _matching(pattern: re.Pattern[str], share: float) -> Test:
    return lambda found, _: _share(found, lambda cell: pattern.fullmatch(str(cell).strip())) >= share


def _are_scores(found: list[Any], name: str) -> bool:
    fractions = _share(found, lambda cell: (cells.number(cell) or 0) % 1)
    return _share(found, lambda cell: 0 <= (cells.number(cell) or 0) <= 10) == 1 and fractions > 0


_FITS: dict[str, Test] = {
    "id": lambda found, _: _share(found, lambda cell: isinstance(cell, dict) and "$oid" not in cell) < 0.5,
    "title": _are_titles,
    "year": lambda *_: True,
    "released": lambda found, _: (
        _share(found, dates.year) >= 0.5 or _share(found, lambda cell: dates.DATE.search(str(cell))) >= 0.5
    ),
    "plot": lambda found, _: (
        _share(found, lambda cell: isinstance(cell, dict) and not cells.is_translated(cell)) < 0.5
    ),
    "actors": _are_names,
    "crew": lambda found, _: _share(found, credits.is_crew) >= 0.5,
    "votes": lambda found, _: _share(found, lambda cell: isinstance(cell, dict)) < 0.5,
    "rating": _are_ratings,
    "runtime": lambda found, name: _reads("runtime", found, name) >= 0.1 or is_void(found),
    "certificate": _are_certificates,
    "kind": lambda found, name: _reads("kind", found, name) >= 0.5,
    "poster": lambda found, name: _reads("poster", found, name) >= 0.5,
}
# Enough for a column whose name has one of the field's words in it.
LIKELY: dict[str, Test] = {
    "year": _matching(_YEAR, 0.8),
    "released": lambda found, name: _reads("released", found, name) >= 0.8,
    "plot": _are_prose,
    "rating": lambda found, name: _are_scores(found, name) and not _is_rank(found),
    "votes": lambda found, _: (
        _share(found, lambda cell: cells.count(cell) is not None) >= 0.9 and not _are_scores(found, "")
    ),
    "certificate": _matching(_CERTIFICATE, 0.8),
    "poster": lambda found, _: _share(found, details.is_image) >= 0.8,
}
# Enough whatever the name, in the order in which they are tried.
CERTAIN: dict[str, Test] = {
    "id": lambda found, name: _matching(_IMDB_ID, 0.95)(found, name) and _are_distinct(found, 0.5),
    "info": lambda found, _: sum(map(credits.is_info, found)) * 2 >= len(found),
    "year": _matching(_YEAR, 0.95),
    "released": LIKELY["released"],
    "genres": lambda found, _: (
        _share(found, lambda cell: any(map(is_genre, genres_in(cell)))) >= 0.8 and mean_length(found) < 80
    ),
    "certificate": LIKELY["certificate"],
    "poster": LIKELY["poster"],
    "runtime": _are_lengths,
    "plot": _are_prose,
    "rating": _are_scores,
    "title": _look_like_titles,
}
