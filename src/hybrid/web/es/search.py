"""`_search`: one request of the DSL as calls of the searcher, and their results as its response."""

from time import perf_counter

from msgspec.structs import replace

from hybrid.errors import RequestError
from hybrid.schema.filters import ALL, all_of
from hybrid.schema.messages import MAX_TOTAL, Request, parse_request
from hybrid.search.pipeline import Results
from hybrid.search.searcher import Searcher
from hybrid.web.caller import Caller
from hybrid.web.es.aggregations.tree import Tree, filters_in
from hybrid.web.es.dsl import Json, listed, unsupported
from hybrid.web.es.hits.sorting import Sort
from hybrid.web.es.page import hits_of
from hybrid.web.es.query.filters import filter_of
from hybrid.web.es.query.limits import check_size
from hybrid.web.es.query.running import exact_total, run
from hybrid.web.es.query.scoring import Asked, asked_by
from hybrid.web.es.request import Body, Style

SHARDS = {"total": 1, "successful": 1, "skipped": 0, "failed": 0}
_IN_THE_DSL = frozenset({"query", "k", "offset", "facets", "highlight", "details", "explain"})


def search(searcher: Searcher, caller: Caller, index: str, body: Body, style: Style) -> Json:
    started, columns = perf_counter(), searcher.reader.columns()
    if body.offset + body.size > MAX_TOTAL:
        raise RequestError(f"Result window is too large: [from] + [size] must be at most {MAX_TOTAL}.")
    asked = asked_by(body.query, columns) if body.query else Asked()
    after = filter_of(body.post_filter, columns) if body.post_filter else ALL
    # Both show a column's values, which a hidden one keeps from everyone.
    sort = Sort(listed(body.sort), columns.public, is_scored=bool(asked.text or asked.like))
    tree = Tree(body.aggs or body.aggregations or {}, columns.public, style.typed_keys)
    check_size(asked.filter, asked.also, after, *filters_in(tree.wanted))

    request = _request(asked, body, caller)
    selection = searcher.select(request)
    selection = replace(
        selection,
        size=body.offset + body.size,
        filter=all_of(selection.filter, asked.filter),
        sort=sort.keys or selection.sort,
        aggregations=tree.wanted,
        also=asked.also,
    )
    results = run(searcher, asked, request, selection, after)
    hits = hits_of(results, body, sort, searcher.reader, index)

    found: Json = {}
    if (most := body.track_total_hits) is not False and most != -1:
        total = results.total
        if total >= MAX_TOTAL and (most is True or most > MAX_TOTAL or style.rest_total_hits_as_int):
            total = exact_total(searcher, asked, request, selection, after)
        found["total"] = total if style.rest_total_hits_as_int else _total(total, most)
    scored = hits and sort.is_by_score
    found |= {"max_score": results.listing.scores[0] if scored else None, "hits": hits}
    response: Json = {"took": 0, "timed_out": False, "_shards": SHARDS, "hits": found}
    if tree.wanted:
        response["aggregations"] = tree.write(results.found.aggregations)
    if extension := _extension(results):
        response["ext"] = {"hybrid": extension}
    response["took"] = round((perf_counter() - started) * 1000)
    return response


def _request(asked: Asked, body: Body, caller: Caller) -> Request:
    fields = body.ext.hybrid if body.ext else {}
    if twice := _IN_THE_DSL & fields.keys():
        raise unsupported(f"ext.hybrid.{min(twice)}", "the DSL has its own way to say it")
    request = parse_request(fields | {"query": asked.text})
    request.user = caller.acting_as(request.user)
    return request


def _total(total: int, most: int) -> Json:
    if most is True or total < most or total == most != MAX_TOTAL:
        return {"value": total, "relation": "eq"}
    return {"value": most, "relation": "gte"}


def _extension(results: Results) -> Json:
    """What a response of the DSL has no place for."""
    fields = {
        "corrected": results.query.corrected if results.total else None,
        "understood": results.understood or None,
        "user_known": results.user_known,
    }
    return {name: value for name, value in fields.items() if value is not None}
