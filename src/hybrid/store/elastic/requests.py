"""A Recall as Elasticsearch searches, one for each leg."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
from xxhash import xxh32_hexdigest

from hybrid.analysis.labels import label
from hybrid.schema.filters import And, AnyTerm, DocIds, Equals, Filter, Ids, Not, Or, Range
from hybrid.schema.messages import MAX_TOTAL
from hybrid.store.elastic import mappings
from hybrid.store.elastic.documents import PRIOR_PARTS, vector_json
from hybrid.store.elastic.names import key
from hybrid.store.retrieval import Retrieval, TextRetriever, VectorRetriever

Json = dict[str, Any]

_RECORDS_ONLY = {"stored_fields": "_none_", "docvalue_fields": ["search.record"]}
_BY_SCORE = ["_score", "search.serial"]
_CANDIDATES, _FILTERED_CANDIDATES = 130, 70  # for the smallest huge graph
_FACETS = {
    "genres": {"terms": {"field": "genres", "size": MAX_TOTAL}},
    "decades": {"histogram": {"field": "year", "interval": 10, "min_doc_count": 1}},
}


class Shape(NamedTuple):
    """What a generation's size and layout mean for its searches."""

    films: int
    shards: int = 1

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

        One shard holds its films by doc_id, so ties fall that way unasked, but for films replaced live.
        """
        return ["_score"] if self.shards == 1 and self.films > MAX_TOTAL else _BY_SCORE


def _searches(request: Retrieval, shape: Shape) -> list[Json]:
    """The text leg's search, if there is one, then each vector leg's."""
    allowed = _filters(request.filter)
    bodies = (
        [_text_search(request.text, allowed + _filters(request.text.required), shape)] if request.text else []
    )
    for leg in request.vectors:
        among = request.text if leg.among_matches else None
        matching = [_any_of("search.terms", among.terms)] if among and not among.match_all else []
        bodies.append(_vector_search(leg, allowed + matching, shape))
    return bodies


def msearch_body(request: Retrieval, shape: Shape) -> bytes:
    header = {
        # Several shards score by the whole index's statistics. With one, the server skips that step.
        "search_type": "dfs_query_then_fetch",
        # Replicas differ a little in graphs and statistics, so every page of a query asks the same ones.
        "preference": xxh32_hexdigest(" ".join(request.text.terms if request.text else ()).encode()),
    }
    return msgspec.json.Encoder().encode_lines(
        line for body in _searches(request, shape) for line in (header, body)
    )


def dev_tools(index: str, request: Retrieval, shape: Shape) -> str:
    """The request as Kibana's console takes it."""
    return f"POST /{index}/_msearch\n{msearch_body(request, shape).decode()}"


def _text_search(leg: TextRetriever, allowed: list[Json], shape: Shape) -> Json:
    terms = [_term("search.terms", term, boost) for term, boost in leg.terms.items()]
    if leg.match_all:
        query = {"filter": [*allowed, {"match_all": {}}], "should": terms}
    else:
        query = {"filter": allowed, "must": [{"bool": {"should": terms}} if terms else {"match_none": {}}]}
    if leg.prior_weight and not leg.sort:
        # As features, unlike in a function_score, priors leave Lucene able to skip films that cannot lead.
        priors = [_term("search.prior", part, leg.prior_weight) for part in PRIOR_PARTS]
        query["should"] = query.get("should", []) + priors
    body = {
        "query": {"bool": query},
        "size": min(leg.size, MAX_TOTAL),
        "sort": [{leg.sort: {"order": "desc"}}, "search.serial"] if leg.sort else shape.text_order,
        "track_total_hits": MAX_TOTAL,
        **_RECORDS_ONLY,
    }
    return body | {"aggs": _FACETS} if leg.facets else body


def _vector_search(leg: VectorRetriever, allowed: list[Json], shape: Shape) -> Json:
    size = min(leg.size, MAX_TOTAL)
    is_filtered = any("bool" not in clause for clause in allowed)  # leaving a few films out does not count
    knn = {
        "field": f"search.{leg.space}_vector",
        "query_vector": vector_json(leg.vector),
        "k": max(size, 1),
        "num_candidates": max(size, shape.candidates(is_filtered)),
        "filter": allowed,
    }
    if shape.films > mappings.HUGE_FROM:
        knn["rescore_vector"] = {"oversample": 2}  # the server ignores this unless the graph is of int8
    return {
        "query": {"knn": knn},
        # The server adds 1 to a positive inner product.
        **({} if leg.floor is None else {"min_score": 1 + leg.floor}),
        "size": size,
        "sort": _BY_SCORE,
        "track_total_hits": False,
        **_RECORDS_ONLY,
    }


def _filters(wanted: Filter) -> list[Json]:
    return list(map(_clause, wanted.filters if isinstance(wanted, And) else [wanted]))


def _clause(wanted: Filter) -> Json:
    match wanted:
        case Equals(column, values):
            return _any_of("search.labels", (label(column, str(value)) for value in values))
        case Range(column, gte, lte, gt, lt):
            bounds = {"gte": gte, "lte": lte, "gt": gt, "lt": lt}
            return {"range": {column: {side: at for side, at in bounds.items() if at is not None}}}
        case Ids(ids):
            return _any_of("_id", ids)
        case DocIds(doc_ids):
            return {"terms": {"search.serial": doc_ids.tolist()}}
        case AnyTerm(terms):
            return _any_of("search.terms", terms)
        case And(filters):
            return {"bool": {"filter": list(map(_clause, filters))}}
        case Or(filters):
            return {"bool": {"should": list(map(_clause, filters)), "minimum_should_match": 1}}
        case Not(inner):
            return {"bool": {"must_not": _clause(inner)}}
    raise NotImplementedError(wanted)


def _term(field: str, term: str, boost: float) -> Json:
    return {"term": {field: {"value": key(term), "boost": float(boost)}}}


def _any_of(field: str, values: Iterable[str]) -> Json:
    return {"terms": {field: [key(value) for value in values if value]}}  # an empty _id is an error
