"""A Retrieval as Elasticsearch searches: one for each retriever, and one to count."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from xxhash import xxh32_hexdigest

from hybrid.errors import RequestError
from hybrid.schema.columns import REBUILD, Columns
from hybrid.schema.filters import ALL, AnyTerm, DocIds, Filter, Not, all_of, any_of
from hybrid.schema.messages import MAX_TOTAL
from hybrid.store.elastic import mappings
from hybrid.store.elastic.aggregations import aggs
from hybrid.store.elastic.answers import VECTOR_ONLY
from hybrid.store.elastic.documents import PRIOR_PARTS, vector_json
from hybrid.store.elastic.filters import clauses
from hybrid.store.elastic.layout import Json, Layout
from hybrid.store.elastic.names import key
from hybrid.store.retrieval import Retrieval, SortKey, TextRetriever, VectorRetriever

_RECORDS = {"stored_fields": "_none_", "docvalue_fields": ["search.record"]}
_WITH_EMBEDDINGS = {"stored_fields": "_none_", "docvalue_fields": ["search.record", "search.embedding"]}
_BY_SCORE = ["_score", "search.serial"]
_CANDIDATES, _FILTERED_CANDIDATES = 130, 70  # for the smallest huge graph


class Shape(NamedTuple):
    """What a generation's size and layout mean for its searches."""

    films: int
    shards: int = 1
    layout: Layout = Layout(Columns())

    def candidates(self, is_filtered: bool) -> int:
        """How widely to search a graph so that it keeps at least 0.95 of the exact top ten.

        Under a filter a search passes many films for each that it keeps, and so is wide already.
        """
        if self.films <= mappings.EXACT_UP_TO:
            return 1
        if self.films <= mappings.HUGE_FROM:
            return 70
        size = max(self.films / self.shards / mappings.HUGE_FROM, 1)
        return round((_FILTERED_CANDIDATES if is_filtered else _CANDIDATES) * math.sqrt(size))

    @property
    def text_order(self) -> list[str]:
        """A second sort key makes Lucene score every match, where it could skip most past the count's limit.

        One shard holds its films by doc id, so ties fall that way unasked, but for films replaced live.
        """
        return ["_score"] if self.shards == 1 and self.films > MAX_TOTAL else _BY_SCORE


def searches(request: Retrieval, shape: Shape) -> list[Json]:
    """The text retriever's search, if there is one, then each vector retriever's.

    Where the text's matches are all that there is to count, its search counts them too.
    """
    bodies = [_text_search(request, request.text, shape)] if request.text else []
    bodies += [_vector_search(request, retriever, shape) for retriever in request.vectors]
    returned = _WITH_EMBEDDINGS if request.embeddings else _RECORDS
    return [body | returned for body in bodies]


def counting_search(request: Retrieval, shape: Shape, nearest: Sequence[int]) -> Json:
    """`nearest` are the doc ids that the vector retrievers returned: searching again might find others."""
    by_text = [all_of(request.filter, _matching(request.text))] if request.text else []
    union = any_of(*by_text, DocIds(np.array(nearest, np.int32)))
    return {
        "query": {"bool": {"filter": clauses(union, shape.layout)}},
        "size": 0,
        "track_total_hits": False,
        "aggs": aggs(request.aggregations, shape.layout, shape.shards),
    }


def msearch_body(bodies: Iterable[Json], text: TextRetriever | None = None) -> bytes:
    header = {
        # Several shards score by the whole index's statistics. With one, the server skips that step.
        "search_type": "dfs_query_then_fetch",
        # Replicas differ a little in graphs and statistics, so every page of a query asks the same ones.
        "preference": xxh32_hexdigest(" ".join(text.terms if text else ()).encode()),
    }
    return msgspec.json.Encoder().encode_lines(line for body in bodies for line in (header, body))


def dev_tools(index: str, request: Retrieval, shape: Shape) -> str:
    """The request as Kibana's console takes it."""
    return f"POST /{index}/_msearch\n{msearch_body(searches(request, shape), request.text).decode()}"


def _matching(retriever: TextRetriever) -> Filter:
    return all_of(ALL if retriever.match_all else AnyTerm(list(retriever.terms)), retriever.required)


def _text_search(request: Retrieval, retriever: TextRetriever, shape: Shape) -> Json:
    body: Json = {
        "size": min(retriever.size, MAX_TOTAL),
        "track_total_hits": bool(request.exact_total or request.aggregations) or MAX_TOTAL,
    }
    if request.aggregations and not request.vectors:
        body["aggs"] = aggs(request.aggregations, shape.layout, shape.shards)
    if retriever.sort:
        query = {"filter": clauses(all_of(request.filter, _matching(retriever)), shape.layout)}
        order = [*(_sort(each, shape.layout) for each in retriever.sort), "search.serial"]
        return body | {"query": {"bool": query}, "sort": order}

    allowed = clauses(all_of(request.filter, retriever.required), shape.layout)
    terms = [_term("search.terms", term, boost) for term, boost in retriever.terms.items()]
    if retriever.match_all:
        query = {"filter": [*allowed, {"match_all": {}}], "should": terms}
    else:
        query = {"filter": allowed, "must": [{"bool": {"should": terms}} if terms else {"match_none": {}}]}
    if retriever.prior_weight:
        # As features, unlike in a function_score, priors leave Lucene able to skip films that cannot lead.
        priors = [_term("search.prior", part, retriever.prior_weight) for part in PRIOR_PARTS]
        query["should"] = query.get("should", []) + priors
    return body | {"query": {"bool": query}, "sort": shape.text_order}


def _sort(wanted: SortKey, layout: Layout) -> Json:
    field = layout.columns.at(wanted.column)
    if not (layout.columns.typed or field.is_numeric):
        raise RequestError(f"This index can sort only by year, rating and votes: {REBUILD}")
    order: Json = {"order": "desc" if wanted.descending else "asc"}
    if field.parent:
        order["nested"] = {"path": layout.shown(layout.columns.at(field.parent))}
    return {layout.searched(field): order}


def _vector_search(request: Retrieval, retriever: VectorRetriever, shape: Shape) -> Json:
    k = min(retriever.matching, MAX_TOTAL)
    first = request.filter if retriever.pre_filter is None else retriever.pre_filter
    then = ALL if first is request.filter else request.filter
    if retriever.among_matches and request.text:
        first = all_of(first, _matching(request.text))
    allowed = clauses(first, shape.layout)
    # Leaving a few films out does not count.
    is_filtered = any("must_not" not in clause.get("bool", ()) for clause in allowed)
    knn = {
        "field": f"search.{retriever.space}_vector",
        "query_vector": vector_json(retriever.space, retriever.vector),
        "k": max(k, 1),
        "num_candidates": max(k, shape.candidates(is_filtered)),
        "filter": allowed,
    }
    if shape.films > mappings.HUGE_FROM and retriever.space == "text":
        knn["rescore_vector"] = {"oversample": 2}  # its graph is of int8
    size = k if request.aggregations else min(retriever.size, k)  # the search that counts must know them all
    body: Json = {"size": size, "sort": _BY_SCORE, "track_total_hits": False}
    if retriever.reach:
        others = all_of(then, Not(_matching(request.text))) if request.text else then
        body["aggs"] = {VECTOR_ONLY: {"filter": {"bool": {"filter": clauses(others, shape.layout)}}}}
    if (floor := retriever.floor) is not None:
        # The server adds 1 to a positive inner product, and halves that for a cosine.
        length = float(np.linalg.norm(retriever.vector)) if retriever.space == "embedding" else None
        body["min_score"] = (1 + floor / length) / 2 if length else 1 + floor
    if then is ALL and not retriever.reach:
        return body | {"query": {"knn": knn}}
    # Only the section of its own stops at k before it is narrowed: as a query, kNN may offer more.
    return body | {"knn": knn, "post_filter": {"bool": {"filter": clauses(then, shape.layout)}}}


def _term(field: str, term: str, boost: float) -> Json:
    return {"term": {field: {"value": key(term), "boost": float(boost)}}}
