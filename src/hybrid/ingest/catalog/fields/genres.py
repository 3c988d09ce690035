"""A cell of genres."""

from functools import lru_cache
from itertools import filterfalse
from typing import Any

from hybrid.analysis.genres import genre_key, genre_name, genre_parts
from hybrid.ingest import cells


def genres_in(cell: Any) -> tuple[str, ...]:
    return _distinct(cells.names(cell))


@lru_cache(maxsize=8192)
def _distinct(spellings: tuple[str, ...]) -> tuple[str, ...]:
    found: dict[str, str] = {}
    for spelling in filterfalse(cells.is_blank, spellings):
        for genre in genre_parts(spelling):
            found.setdefault(genre_key(genre), genre_name(genre))
    return tuple(found.values())
