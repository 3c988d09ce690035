"""Films as documents: the film itself in plain fields, and under `search` what only queries need."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import orjson

from hybrid.schema.arrays import Floats
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents, Space, to_bytes
from hybrid.store.elastic.layout import Layout
from hybrid.store.elastic.names import key

# Lucene keeps 9 significant bits of a feature, so a prior is stored as its leading bits and the rest.
PRIOR_PARTS = ("coarse", "fine")
_LEADING_BITS = np.uint32(0xFFFF8000)
_SMALLEST_FEATURE = float(np.finfo(np.float32).tiny)


def film_documents(films: Documents, layout: Layout, *, updated_live: bool) -> Iterator[tuple[str, bytes]]:
    """Each film's id and JSON."""
    terms, counts = np.array(list(map(key, films.terms)), object), films.counts
    priors = films.priors.astype(np.float32)
    coarse = (priors.view(np.uint32) & _LEADING_BITS).view(np.float32)
    parts = np.column_stack([coarse, priors - coarse]).tolist()
    flag: dict[str, Any] = {"updated_live": True} if updated_live else {}
    for row, movie in enumerate(films.movies):
        span = slice(*counts.ends[row : row + 2])
        prior = zip(PRIOR_PARTS, parts[row], strict=True)
        fields = layout.document(movie) | flag
        fields["search"] |= {
            "serial": int(films.doc_ids[row]),
            "terms": " ".join(
                terms[counts.columns[span]].repeat(counts.values[span].astype(np.intp)).tolist()
            ),
            "prior": {part: value for part, value in prior if value > _SMALLEST_FEATURE},
            "record": films.records[row],
            **_vector_fields(films, row),
        }
        yield movie.id, msgspec.json.encode(fields)


def _vector_fields(films: Documents, row: int) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for space, vectors in films.vectors.items():
        if vectors[row].any():
            fields[f"{space}_vector"] = vector_json(space, vectors[row])
            if space == "embedding":  # a search can return this, and cannot return a vector
                fields[space] = to_bytes(vectors[row]).tobytes()
    return fields


def vector_json(space: Space, vector: Floats) -> msgspec.Raw:
    """orjson writes a float32's own shortest digits: half the bytes of a Python float, and the same value."""
    numbers = to_bytes(vector) if space == "embedding" else np.ascontiguousarray(vector, np.float32)
    return msgspec.Raw(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY))


def movie_of(source: dict[str, Any]) -> Movie:
    return msgspec.convert(source, Movie)
