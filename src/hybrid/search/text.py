"""Searches for words."""

from collections.abc import Callable

from msgspec.structs import replace

from hybrid.query.parsed import ParsedQuery
from hybrid.query.planning.matching import ANY_TERM, strong_matches
from hybrid.query.planning.plan import Plan, Selection
from hybrid.query.planning.planner import plan_search
from hybrid.schema.filters import ALL
from hybrid.search.pipeline import Pipeline, Results
from hybrid.search.scope import ScopedReader
from hybrid.store.retrieval import Retrieval


def search_words(pipeline: Pipeline, parse: Callable[[bool], ParsedQuery], selection: Selection) -> Results:
    """`parse(corrects)` gives the query, with its spelling corrected or as it was typed."""
    query = parse(True)
    # A correction comes from the whole catalogue, and must not give away a film outside the scope.
    if query.is_rewritten and isinstance(pipeline.reader, ScopedReader) and not _is_found(pipeline, query):
        query = parse(False)
    recall = pipeline.retrieve(plan_for(pipeline, query, selection))
    if query.uncorrected is not None and recall.impacts[query.uncorrected].any():
        recall = pipeline.retrieve(plan_for(pipeline, parse(False), selection))
    elif (
        query.broad
        and recall.plan.required != ANY_TERM
        and not any_film(pipeline, recall.plan, selection, recall.total)
    ):
        recall = pipeline.retrieve(plan_for(pipeline, query, selection, loosely=True))
    return pipeline.rank(recall)


def plan_for(pipeline: Pipeline, query: ParsedQuery, selection: Selection, *, loosely: bool = False) -> Plan:
    taste = pipeline.person.retriever if pipeline.person and query.broad else None
    return plan_search(query, selection, taste, loosely=loosely)


def any_film(pipeline: Pipeline, plan: Plan, selection: Selection, total: int) -> bool:
    """Whether the text matches any film, whatever the request's own filter. `total` is with that filter."""
    if total or selection.filter is ALL or plan.retrieval.text is None:
        return bool(total)
    text = replace(plan.retrieval.text, size=0)
    return bool(pipeline.reader.retrieve(Retrieval(selection.stated, text)).total)


def _is_found(pipeline: Pipeline, query: ParsedQuery) -> bool:
    strong = Selection(size=0, filter=strong_matches(query).filter(query), mode="bm25")
    return bool(pipeline.reader.retrieve(plan_search(query, strong).retrieval).total)
