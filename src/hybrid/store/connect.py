"""Choose a store. Each is imported only when chosen, since the Elasticsearch client is slow to load."""

import os
from pathlib import Path

from hybrid.errors import RequestError
from hybrid.store.protocol import Store


def home() -> Path:
    """The folder of embedded indexes and cached models."""
    if folder := os.environ.get("HYBRID_HOME"):
        return Path(folder).expanduser()
    from platformdirs import user_data_path

    return user_data_path("hybrid", appauthor=False)


def open_store(name: str, es: str | None, *, shards: int | None = None, replicas: int | None = None) -> Store:
    """The index `name`, on the Elasticsearch nodes at `es` (comma-separated URLs) or else embedded.

    `shards` and `replicas` shape the generations that are built through this store.
    """
    if es:
        from hybrid.store.elastic.store import ElasticStore

        return ElasticStore(name, es, home(), shards=shards, replicas=replicas)
    if shards is not None or replicas is not None:
        raise RequestError("Shards and replicas apply only to Elasticsearch: add --es URL or leave them out.")
    from hybrid.store.embedded.store import EmbeddedStore

    return EmbeddedStore(name, home())
