"""How the training files name films, and how their columns are read once for each distinct cell."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from hybrid.ingest import cells
from hybrid.ingest.catalog.fields.titles import read_title
from hybrid.ingest.catalog.names import TITLE_NAMES
from hybrid.ingest.formats.grid import BulkColumn
from hybrid.ingest.headers import ranked, squeeze
from hybrid.ingest.table import Table
from hybrid.schema.movie import Movie

UNKNOWN = -1


class Memo[T](dict[Any, T]):
    """Remembers what `read` made of each cell, so that millions of rows cost a look-up each."""

    def __init__(self, read: Callable[[Any], T], unreadable: T) -> None:
        self._read = read
        self._unreadable = unreadable

    def __missing__(self, cell: Any) -> T:
        self[cell] = value = self._attempt(cell)
        return value

    def of(self, column: Sequence[Any]) -> list[T]:
        try:
            return list(map(self.__getitem__, column))
        except TypeError:  # a list or an object cannot be a key
            return list(map(self._attempt, column))

    def array(self, column: Sequence[Any], dtype: DTypeLike) -> NDArray[Any]:
        if isinstance(column, BulkColumn):
            distinct, positions = column.distinct()
            return np.asarray(np.array(self.of(distinct), dtype)[positions])
        return np.array(self.of(column), dtype)

    def _attempt(self, cell: Any) -> T:
        try:
            return self._read(cell)
        except ValueError:
            return self._unreadable


class FilmPositions(Memo[int]):
    """A film's position in `movies`, or UNKNOWN: by id, or by title if that is the column the table has."""

    def __init__(self, movies: Sequence[Movie], table: Table) -> None:
        super().__init__(self._find, UNKNOWN)
        self._movies = movies
        self._table = table
        self._by_id = {movie.id: position for position, movie in enumerate(movies)}

    def _find(self, cell: Any) -> int:
        if self._names_titles:
            title, _, year = read_title(cells.text(cell))
            return self._by_title.get((title.casefold(), year), UNKNOWN)
        movie_id = cells.identifier(cell)
        if movie_id not in self._by_id:  # pandas writes 12 as 12.0 once a column has a gap
            movie_id = re.sub(r"^(\d+)\.0$", r"\1", movie_id)
        return self._by_id.get(movie_id, UNKNOWN)

    @cached_property
    def _names_titles(self) -> bool:
        return squeeze(self._table.column("film") or "") in ranked(TITLE_NAMES)

    @cached_property
    def _by_title(self) -> dict[tuple[str, int | None], int]:
        """A title that several films share names none of them."""
        found: dict[tuple[str, int | None], int] = {}
        for position, movie in enumerate(self._movies):
            for key in {(movie.title.casefold(), movie.year), (movie.title.casefold(), None)}:
                found[key] = UNKNOWN if key in found else position
        return found
