"""All the columns of a segment: read from its file, or worked out from its films when first asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np

from hybrid.analysis.labels import plain_words
from hybrid.schema.arrays import Blobs, Ints, Longs
from hybrid.schema.columns import Columns, Field
from hybrid.schema.movie import Movie
from hybrid.store.embedded.columns.doc_values import DocValues
from hybrid.store.values import objects_of, values_of

_decode = msgspec.json.Decoder(Movie).decode


@dataclass
class Objects:
    """A nested column, in which each object is a row."""

    parents: Ints  # the film's row
    keys: dict[str, DocValues]

    @classmethod
    def of(cls, nested: Field, columns: Columns, movies: Iterable[Movie]) -> Self:
        by_film = list(map(objects_of(nested, columns), movies))
        return cls(
            np.arange(len(by_film), dtype=np.int32).repeat([len(own) for own in by_film]),
            {
                path: DocValues.of(key, (each[path] for own in by_film for each in own))
                for path, key in columns.fields.items()
                if key.parent == nested.path
            },
        )


@dataclass
class StoredColumns:
    films: dict[str, DocValues]  # without the columns in which no film has a value
    nested: dict[str, Objects]

    @classmethod
    def of(cls, columns: Columns, movies: Sequence[Movie]) -> Self:
        fields = columns.fields.values()
        films = ((each.path, DocValues.of(each, map(values_of(each, columns), movies))) for each in fields)
        return cls(
            {path: values for path, values in films if values.size},
            {each.path: Objects.of(each, columns, movies) for each in fields if each.type == "nested"},
        )


class Table:
    """A column that the segment lacks is None."""

    def __init__(self, columns: Columns, stored: StoredColumns | None, sources: Blobs) -> None:
        self.columns, self._sources, self._is_stored = columns, sources, stored is not None
        self._known = stored or StoredColumns({}, {})
        self._words: dict[str, tuple[str, Longs]] = {}

    def values(self, path: str) -> DocValues | None:
        if path not in self._known.films and (field := self._underived(path)):
            self._known.films[path] = DocValues.of(field, map(values_of(field, self.columns), self._movies()))
        return self._known.films.get(path)

    def objects(self, path: str) -> Objects | None:
        if path not in self._known.nested and (field := self._underived(path)):
            self._known.nested[path] = Objects.of(field, self.columns, self._movies())
        return self._known.nested.get(path)

    def words(self, path: str) -> tuple[str, Longs]:
        """A line for each film's plot or title, with a space around every word, and where each line ends.

        Few filters ask for words, so no index pays to store them.
        """
        if path not in self._words:
            lines = [f" {' '.join(plain_words(getattr(movie, path)))} \n" for movie in self._movies()]
            self._words[path] = "".join(lines), np.cumsum([len(line) for line in lines])
        return self._words[path]

    def _underived(self, path: str) -> Field | None:
        if self._is_stored:
            return None
        return self.columns.fields.get(path) if self.columns.typed else self.columns.at(path)

    def _movies(self) -> Iterator[Movie]:
        return (_decode(self._sources[row]) for row in range(len(self._sources)))
