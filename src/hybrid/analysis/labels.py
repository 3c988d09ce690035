"""The exact values that requests can filter on, spelled the same way for films and for filters."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hybrid.analysis.analyzer import genre_term
from hybrid.analysis.normalize import fold, runs
from hybrid.schema.movie import Movie

MAX_VALUE_LENGTH = 500  # no request can hold a longer one
_LIST_SEPARATOR = re.compile(r"\s/\s|[,;|、，；]")
_LISTS = {"director": "directors", "actor": "actors", "writer": "writers", "tag": "tags"}
_SAME_COLUMN = {plural: single for single, plural in _LISTS.items()} | {"cast": "actor", "genres": "genre"}


@lru_cache(maxsize=1 << 17)
def label(column: str, value: str) -> str:
    """Letter case, accents and script never matter, nor does punctuation in a name."""
    column = fold(column).strip()
    column = _SAME_COLUMN.get(column, column)
    if column == "genre":
        return genre_term(value)
    if column == "person" or column in _LISTS:
        return f"{column}:{' '.join(runs(value))}"
    return f"{column}:{' '.join(fold(value).split())}"


def labels(movie: Movie) -> list[str]:
    found = [label("genre", genre) for genre in movie.genres]
    found += [label("person", name) for name in movie.people]
    found += [label(column, value) for column, field in _LISTS.items() for value in getattr(movie, field)]
    if movie.year:
        found.append(label("year", str(movie.year)))
    found += [label(column, text) for column, value in movie.extra.items() for text in _values(value)]
    return [text for text in dict.fromkeys(found) if len(text) <= 2 * MAX_VALUE_LENGTH]


def _values(value: object) -> Iterator[str]:
    """A cell as a whole and, where it is a list ("France / Italy"), item by item."""
    if isinstance(value, list):
        for item in value:
            yield from _values(item)
    elif isinstance(value, dict):
        yield from _values(value.get("name"))
    elif value is not None and len(text := str(value)) <= MAX_VALUE_LENGTH:
        yield from filter(str.strip, [text, *_LIST_SEPARATOR.split(text)])
