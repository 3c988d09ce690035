"""The files of `mappings/`, fitted to one generation."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.schema.arrays import Floats
from hybrid.store.documents import Space
from hybrid.store.elastic.layout import Layout

EXACT_UP_TO = 20_000  # vectors in one space; past this, a graph is quicker than comparing with them all
HUGE_FROM = 100_000  # from here, building a graph takes longer than everything else
# Elasticsearch 9's shortcuts through a graph lose a tenth of the nearest films under a filter.
NO_SHORTCUTS = {
    "index.dense_vector.hnsw_filter_heuristic": "fanout",
    "index.dense_vector.hnsw_enable_early_termination": False,
}


def mapping_file(name: str) -> Path:
    """A wheel holds the folder inside the package, and a checkout beside `src/`."""
    package = Path(__file__).parents[2]
    folder = package / "mappings"
    return (folder if folder.is_dir() else package.parents[1] / "mappings") / name


def definition(kind: str, shards: int | None = None, replicas: int | None = None) -> dict[str, Any]:
    """The settings and mappings of a films, model or locks index."""
    body: dict[str, Any] = json.loads(mapping_file(f"{kind}.json").read_bytes())
    if shards is not None:
        body["settings"]["number_of_shards"] = shards
    if replicas is not None:
        body["settings"] |= {"auto_expand_replicas": "false", "number_of_replicas": replicas}
    return body


def films_definition(
    vectors: Mapping[Space, Floats], layout: Layout, shards: int | None, replicas: int | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The index, and the fields to change once it is filled.

    A huge space is filled without a graph, which the final merge would only build again. Its text vectors,
    all of one length, lose little as int8, which halves the time of building and of searching.
    """
    body, later = definition("films", shards, replicas), {}
    fields = body["mappings"]["properties"]["search"]["properties"]
    own = layout.properties()
    fields |= own.pop("search")["properties"]
    body["mappings"]["properties"] |= own
    templates = {name: fields.pop(name) for name in list(fields) if name.endswith("_vector")}
    for space, rows in vectors.items():
        if dims := rows.shape[1]:
            name, count = f"{space}_vector", np.count_nonzero(rows.any(axis=1))
            fields[name] = field = templates[name] | {"dims": dims}
            if count > HUGE_FROM:
                options = field["index_options"] | ({"type": "int8_hnsw"} if space == "text" else {})
                later[name] = field | {"index_options": options}
            if not EXACT_UP_TO < count <= HUGE_FROM:
                field["index_options"] = {"type": "flat"}
    return body, {"search": {"properties": later}} if later else {}
