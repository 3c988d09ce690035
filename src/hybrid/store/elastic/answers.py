"""The answers to a query's requests. A multi-search is decoded straight into its types, base64 included.

Skipping the other keys here is quicker than having the server leave them out with `filter_path`.
"""

from typing import Any

import numpy as np
from msgspec import Struct, field

from hybrid.schema.arrays import Floats, unit
from hybrid.store.retrieval import Retrieval, Retrieved, SortValues

VECTOR_ONLY = "vector_only"  # the aggregation that counts `Retrieved.vector_total`
# What stands for the sort value of a film that has none, in a field of whole numbers.
_NO_NUMBER = frozenset({2**31 - 1, -(2**31), 2**63 - 1, -(2**63)})


class _Fields(Struct, gc=False):
    record: tuple[bytes] = field(name="search.record")
    embedding: tuple[bytes] | None = field(name="search.embedding", default=None)


class _Hit(Struct, gc=False):
    fields: _Fields
    score: float | None = field(name="_score", default=None)
    sort: tuple[Any, ...] = ()  # ends with the doc id, but for text searches in order of score alone


class _Total(Struct):
    value: int = 0


class _Hits(Struct):
    total: _Total = field(default_factory=_Total)
    hits: list[_Hit] = []


class _Shards(Struct):
    total: int = 1
    successful: int = 0
    failed: int = 0
    failures: list[dict[str, Any]] = []


class Answer(Struct):
    status: int = 200
    error: Any = None
    timed_out: bool = False
    shards: _Shards = field(name="_shards", default_factory=_Shards)
    hits: _Hits = field(default_factory=_Hits)
    aggregations: dict[str, Any] = {}

    def shortfall(self) -> str | None:
        """Why this answer, though it came with HTTP 200, is not the whole truth."""
        if self.timed_out:
            return "the search timed out"
        if self.shards.failed or self.shards.successful < self.shards.total:
            return f"only {self.shards.successful} of {self.shards.total} shards answered in full"
        return None

    def doc_ids(self) -> list[int]:
        return [hit.sort[-1] for hit in self.hits.hits]


class Answers(Struct):
    responses: list[Answer]


class Document(Struct):
    error: Any = None
    source: dict[str, Any] | None = field(name="_source", default=None)  # None if it was not found


class Fetched(Struct):
    docs: list[Document]


def retrieved(request: Retrieval, answers: list[Answer]) -> Retrieved:
    """All but the aggregations."""
    nearest = answers[bool(request.text) :]
    kept = [answer.hits.hits[: each.size] for answer, each in zip(nearest, request.vectors, strict=True)]
    result = Retrieved([], [], 0, [[hit.fields.record[0] for hit in own] for own in kept])
    result.vector_total = sum(
        each.aggregations[VECTOR_ONLY]["doc_count"] for each in nearest if each.aggregations
    )
    if request.text:
        hits = answers[0].hits
        kept.insert(0, hits.hits)
        result.text, result.total = [hit.fields.record[0] for hit in hits.hits], hits.total.value
        result.text_scores = [hit.score or 0.0 for hit in hits.hits]
        if request.text.sort:
            result.sort_values = [_sort_values(hit.sort[:-1]) for hit in hits.hits]
    if request.embeddings:
        result.embeddings = _embeddings([hit.fields for own in kept for hit in own])
    return result


def _sort_values(values: tuple[Any, ...]) -> SortValues:
    def known(value: Any) -> float | str | None:
        if isinstance(value, int):
            return None if value in _NO_NUMBER else float(value)
        return None if value in ("Infinity", "-Infinity") else value  # no key has a capital

    return tuple(map(known, values))


def _embeddings(hits: list[_Fields]) -> Floats | None:
    own = [hit.embedding[0] if hit.embedding else b"" for hit in hits]
    if not (width := max(map(len, own), default=0)):
        return None
    rows = np.frombuffer(np.array(own, f"S{width}"), np.int8).reshape(-1, width)  # numpy pads with zeros
    return unit(rows.astype(np.float32))
