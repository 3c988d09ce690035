"""The files of `mappings/`, fitted to one generation."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.model.arrays import Floats
from hybrid.store.protocol import Space

EXACT_UP_TO = 20_000  # vectors in one space; past this, a graph is quicker than comparing with them all
GRAPH_FILMS = 100_000  # in one segment; a merge builds its graph anew, in a time that outgrows its size


def segments_for(films: int, shards: int) -> int:
    """How many a build leaves in each shard. A low `max_merged_segment` makes them come out about even."""
    return max(math.ceil(films / shards / GRAPH_FILMS), 1)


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
    vectors: Mapping[Space, Floats], shards: int | None, replicas: int | None
) -> dict[str, Any]:
    body = definition("films", shards, replicas)
    fields = body["mappings"]["properties"]["search"]["properties"]
    templates = {name: fields.pop(name) for name in list(fields) if fields[name]["type"] == "dense_vector"}
    for space, rows in vectors.items():
        if dims := rows.shape[1]:
            field = fields[f"{space}_vector"] = templates[f"{space}_vector"] | {"dims": dims}
            if np.count_nonzero(rows.any(axis=1)) <= EXACT_UP_TO:
                field["index_options"] = {"type": "flat"}
    return body
