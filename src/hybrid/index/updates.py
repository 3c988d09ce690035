"""The old names of `Index.upsert` and `Index.delete`, until their callers have moved."""

from collections.abc import Sequence

from hybrid.index.live.outcomes import Deleted, Upserted
from hybrid.index.live.writer import Writer
from hybrid.schema.movie import Movie
from hybrid.store.protocol import Store


def upsert(store: Store, movies: Sequence[Movie]) -> Upserted:
    writer = Writer(store)
    return writer.upsert(writer.read_films(movies)[0], replace=True)


def delete(store: Store, ids: Sequence[str]) -> Deleted:
    return Writer(store).delete(ids)
