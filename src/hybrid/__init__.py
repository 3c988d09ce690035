"""Movie search: BM25 and learned vectors, re-ranked by a pairwise model."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hybrid.api.index import Index


def open(name: str = "movies", es: str | None = None) -> Index:
    """The index `name`: on the Elasticsearch server at `es`, or else in the embedded store."""
    from hybrid.api.index import Index
    from hybrid.store.connect import open_store

    return Index(open_store(name, es))


def build(catalog: Any = None, name: str = "movies", es: str | None = None, **options: Any) -> Index:
    """Build the index `name` as `hybrid index` does, with the same options, and open it.

    `catalog`, and each of `ratings`, `tags`, `judgments` and `clicks`, is a path, a DataFrame, an Arrow table
    or an iterable of dicts. An input or a setting that is left out is kept from the live generation.
    """
    from hybrid.index.build import build
    from hybrid.index.options import parse_options

    checked = parse_options({"catalog": catalog, **options}, es)
    index = open(name, es)
    build(index.store, checked, es)
    return index
