"""Movie search: BM25 and learned vectors, re-ranked by a pairwise model."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hybrid.api.index import Index


def open(name: str = "movies", es: str | None = None) -> Index:
    """The index `name`: on the Elasticsearch server at `es`, or else in the embedded store."""
    from hybrid.api.index import Index
    from hybrid.store.connect import open_store

    return Index(open_store(name, es))
