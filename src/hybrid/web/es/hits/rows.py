"""Films' rows as their source had them. To fetch one is a round trip, so the latest are kept."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import msgspec

from hybrid.ingest.catalog.source_rows import source_row
from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie
from hybrid.schema.record import StoredFields, digest_of
from hybrid.store.protocol import Reader
from hybrid.web.es.dsl import Json

_KEPT_BYTES = 32 << 20


class _Kept:
    """JSON by a film's id and digest, so that a row is never shown after its film has changed."""

    def __init__(self) -> None:
        self.rows: dict[tuple[str, int], bytes] = {}
        self._size = 0

    def add(self, movie: Movie, row: bytes) -> None:
        if self._size > _KEPT_BYTES:
            self.rows, self._size = {}, 0
        self.rows[movie.id, digest_of(movie)] = row
        self._size += len(row)


_kept: WeakKeyDictionary[Columns, _Kept] = WeakKeyDictionary()


def rows_of(films: Sequence[StoredFields], reader: Reader) -> dict[str, bytes]:
    """As JSON, by id. The films must be ones that this reader has found."""
    columns = reader.columns().public
    kept = _kept.get(columns) or _kept.setdefault(columns, _Kept())
    rows = {film.id: row for film in films if (row := kept.rows.get((film.id, film.digest)))}
    if len(rows) < len(films):
        for movie in reader.movies([film.id for film in films if film.id not in rows]).values():
            rows[movie.id] = msgspec.json.encode(row_of(movie, columns))
            kept.add(movie, rows[movie.id])
    return rows


def row_of(movie: Movie, columns: Columns) -> Json:
    if columns.typed:
        return source_row(movie, columns.source)
    row: Json = msgspec.to_builtins(movie)  # format 1 does not know what its columns were called
    extra: Json = row.pop("extra", {})
    return row | extra
