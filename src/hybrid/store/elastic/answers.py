"""The answers to a query's requests. A multi-search is decoded straight into its types, base64 included.

Skipping the other keys here is quicker than having the server leave them out with `filter_path`.
"""

from typing import Any

from msgspec import Struct, field

from hybrid.schema.messages import MAX_TOTAL
from hybrid.store.retrieval import Retrieval, Retrieved


class _Fields(Struct, gc=False):
    record: tuple[bytes] = field(name="search.record")


class _Hit(Struct, gc=False):
    fields: _Fields
    score: float | None = field(name="_score", default=None)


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

    def records(self) -> list[bytes]:
        return [hit.fields.record[0] for hit in self.hits.hits]

    def counts(self, facet: str) -> dict[Any, int]:
        return {bucket["key"]: bucket["doc_count"] for bucket in self.aggregations[facet]["buckets"]}


class Answers(Struct):
    responses: list[Answer]


class Document(Struct):
    error: Any = None
    source: dict[str, Any] | None = field(name="_source", default=None)  # None if it was not found


class Fetched(Struct):
    docs: list[Document]


def recalled(request: Retrieval, answers: list[Answer]) -> Retrieved:
    if not request.text:
        return Retrieved([], [], 0, [answer.records() for answer in answers])
    text, *near = answers
    result = Retrieved(
        text=text.records(),
        text_scores=[hit.score or 0.0 for hit in text.hits.hits],
        total=min(text.hits.total.value, MAX_TOTAL),
        vectors=[answer.records() for answer in near],
    )
    if request.text.facets:
        result.genres = text.counts("genres")
        result.decades = {int(decade): count for decade, count in text.counts("decades").items()}
    return result
