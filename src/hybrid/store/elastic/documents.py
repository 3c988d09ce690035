"""Films as documents: the film itself in plain fields, and under `search` what only queries need."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import orjson
from numpy.typing import NDArray

from hybrid.schema.arrays import Floats
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents, Space, to_bytes
from hybrid.store.elastic.layout import Layout
from hybrid.store.elastic.names import key

# Lucene keeps 9 significant bits of a feature, so a prior is stored as its leading bits and the rest.
PRIOR_PARTS = ("coarse", "fine")
_LEADING_BITS = np.uint32(0xFFFF8000)
_SMALLEST_FEATURE = float(np.finfo(np.float32).tiny)


class FilmDocuments:
    """Makes each document when it is asked for, so a large catalogue is never held as JSON."""

    def __init__(self, films: Documents, layout: Layout, updated_live: bool) -> None:
        self._films, self._layout = films, layout
        self._flag: dict[str, Any] = {"updated_live": True} if updated_live else {}
        self._terms: NDArray[np.object_] = np.array([key(term) for term in films.terms], object)
        priors = films.priors.astype(np.float32)
        coarse = (priors.view(np.uint32) & _LEADING_BITS).view(np.float32)
        self._priors = np.column_stack([coarse, priors - coarse])

    def rows(self, rows: range) -> Iterator[tuple[str, bytes]]:
        """Each film's id and JSON."""
        for row in rows:
            movie = self._films.movies[row]
            fields = self._layout.document(movie) | self._flag
            fields["search"] |= self._search_fields(row)
            yield movie.id, msgspec.json.encode(fields)

    def _search_fields(self, row: int) -> dict[str, Any]:
        films = self._films
        span = slice(films.counts.ends[row], films.counts.ends[row + 1])
        terms = self._terms[films.counts.columns[span]].repeat(films.counts.values[span].astype(np.intp))
        prior = zip(PRIOR_PARTS, self._priors[row].tolist(), strict=True)
        fields = {
            "serial": int(films.doc_ids[row]),
            "terms": " ".join(terms.tolist()),
            "prior": {part: value for part, value in prior if value > _SMALLEST_FEATURE},
            "record": films.records[row],
        }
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
