"""Choose a store. Each is imported only when chosen, since the Elasticsearch client is slow to load."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hybrid.store.protocol import Store


def home() -> Path:
    """The folder of embedded indexes and cached models."""
    if folder := os.environ.get("HYBRID_HOME"):
        return Path(folder).expanduser()
    from platformdirs import user_data_path

    return user_data_path("hybrid", appauthor=False)


def open_store(name: str, es: str | None) -> Store:
    """The index `name`, on the Elasticsearch nodes at `es` (comma-separated URLs) or else embedded."""
    if es:
        from hybrid.store.elastic.store import ElasticStore

        return ElasticStore(name, es, home())
    from hybrid.store.embedded.store import EmbeddedStore

    return EmbeddedStore(name, home())


def requester(es: str) -> Callable[[str, str, Any], Any]:
    """Sends a method, a path and a body to the cluster, to read an index that is not ours."""
    from hybrid.store.elastic.cluster import Cluster

    cluster = Cluster(es)

    def request(method: str, path: str, body: Any) -> Any:
        headers = {"accept": "application/json"} | ({"content-type": "application/json"} if body else {})
        with cluster.translating():
            return cluster.writer.perform_request(method, path, headers=headers, body=body).body

    return request
