"""A cell of genres."""

import re
from functools import lru_cache
from typing import Any

from hybrid.analysis.genres import genre_key, genre_name, is_genre
from hybrid.ingest import cells

_BREAK = re.compile(r" & | and |/|(?<=[^\x00-\u2e7f]) (?=[^\x00-\u2e7f])")
_TELEVISION = re.compile(r"^TV | TV(?: Shows)?$")
_MOST_WORDS = 12


def genres_in(cell: Any) -> tuple[str, ...]:
    return _distinct(cells.names(cell))


@lru_cache(maxsize=8192)
def _distinct(spellings: tuple[str, ...]) -> tuple[str, ...]:
    found: dict[str, str] = {}
    for spelling in spellings:
        for genre in _parts(spelling):
            found.setdefault(genre_key(genre), genre_name(genre))
    return tuple(found.values())


def _parts(spelling: str) -> list[str]:
    """Netflix's "TV Action & Adventure" is two genres; its "Faith & Spirituality" stays as it is."""
    if cells.is_blank(spelling):
        return []
    parts = [part for part in _BREAK.split(_TELEVISION.sub("", spelling)) if part.strip()]
    parts = [genre for part in parts for genre in _compound(re.split(r"[ –-]+", part.strip())) or [part]]
    return parts if not is_genre(spelling) and any(map(is_genre, parts)) else [spelling]


def _compound(words: list[str]) -> list[str]:
    """ "Science Fiction Horror" is two genres. None, unless every word belongs to a familiar one."""
    for length in range(len(words), 0, -1) if len(words) <= _MOST_WORDS else ():
        if is_genre(first := " ".join(words[:length])):
            rest = _compound(words[length:])
            return [first, *rest] if rest or length == len(words) else []
    return []
