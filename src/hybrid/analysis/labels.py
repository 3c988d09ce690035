"""The exact values that requests can filter on, spelled the same way for films and for filters."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from xxhash import xxh3_64_hexdigest

from hybrid.analysis.analyzer import genre_term
from hybrid.analysis.normalize import HAN, fold, runs
from hybrid.schema.movie import Movie

MAX_VALUE_LENGTH = 500  # `where` cannot hold a longer one, and a key keeps no more
_LIST_SEPARATOR = re.compile(r"\s/\s|[,;|、，；]")
_LISTS = {"director": "directors", "actor": "actors", "writer": "writers", "tag": "tags"}
_SAME_COLUMN = {plural: single for single, plural in _LISTS.items()} | {"cast": "actor", "genres": "genre"}
LOOSE_COLUMNS = frozenset({"genres", "person", *_LISTS.values()})  # in which punctuation does not matter
# As Elasticsearch's standard analyzer cuts text: Chinese by character, and "it's" or "1,000.5" whole.
_LETTER = rf"[^\W{HAN}\u3040-\u309f]"
_WORD = rf"{_LETTER}+(?:(?:(?<=[^\W\d])['’.:](?=[^\W\d])|(?<=\d)[.,](?=\d)){_LETTER}+)*|\w"


def keyword_key(column: str, value: str) -> str:
    """The same for all values that are equal. Letter case, accents and script never matter."""
    key = _loose(column == "genres", value) if column in LOOSE_COLUMNS else _plain(value)
    if len(key) > MAX_VALUE_LENGTH:
        return key[:MAX_VALUE_LENGTH] + xxh3_64_hexdigest(key.encode())
    return key


def pattern_keys(column: str, pieces: Sequence[str]) -> list[str]:
    """The pieces of a wildcard as they stand in a key. A space beside a star is kept."""
    star = "0wild0card0"
    return keyword_key(column, star.join(pieces)).split(star)


def plain_words(text: str) -> list[str]:
    return re.findall(_WORD, text.lower())


def _plain(value: str) -> str:
    return " ".join(fold(value).split())


@lru_cache(maxsize=1 << 17)
def _loose(is_genre: bool, value: str) -> str:
    key = genre_term(value).removeprefix("genre:") if is_genre else " ".join(runs(value))
    # Whoever writes "-horror" does not mean horror.
    return key if key and not is_negated(value) else _plain(value)


def is_negated(value: str) -> bool:
    return value.lstrip().startswith(("-", "!"))


@lru_cache(maxsize=1 << 17)
def label(column: str, value: str) -> str:
    """A value together with its column's name."""
    column = fold(column).strip()
    column = _SAME_COLUMN.get(column, column)
    if column == "genre":
        return genre_term(value)
    if column == "person" or column in _LISTS:
        return f"{column}:{' '.join(runs(value))}"
    return f"{column}:{_plain(value)}"


def cell_labels(movie: Movie) -> list[str]:
    """What `Cell` looks for."""
    found = (label(column, text) for column, value in movie.extra.items() for text in _values(value))
    return list(dict.fromkeys(found))


def format1_labels(movie: Movie) -> list[str]:
    """Format 1 has no other way to filter on genres, people and tags."""
    found = [label("genre", genre) for genre in movie.genres]
    found += [label("person", name) for name in movie.people]
    found += [label(column, value) for column, field in _LISTS.items() for value in getattr(movie, field)]
    if movie.year:
        found.append(label("year", str(movie.year)))
    return list(dict.fromkeys(found + cell_labels(movie)))


def _values(value: object) -> Iterator[str]:
    """A cell as a whole and, where it is a list ("France / Italy"), item by item."""
    if isinstance(value, list):
        for item in value:
            yield from _values(item)
    elif isinstance(value, dict):
        yield from _values(value.get("name"))
    elif value is not None and len(text := str(value)) <= MAX_VALUE_LENGTH:
        yield from filter(str.strip, [text, *_LIST_SEPARATOR.split(text)])
