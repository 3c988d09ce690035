"""Hands a translated query to the searcher. A plain one is one call; what the DSL has beyond that, more."""

from msgspec.structs import replace

from hybrid.query.planning.matching import strong_matches
from hybrid.query.planning.plan import Selection
from hybrid.schema.aggregations import Count, Counted
from hybrid.schema.filters import ALL, NONE, Filter, Ids, all_of, any_of
from hybrid.schema.messages import Request
from hybrid.schema.record import stored_fields
from hybrid.search.pipeline import Results
from hybrid.search.searcher import Searcher
from hybrid.store.candidates import fetch
from hybrid.web.es.query.scoring import Asked


def run(searcher: Searcher, asked: Asked, request: Request, selection: Selection, after: Filter) -> Results:
    """`after` narrows the list, and not its aggregations."""
    if asked.like is not None:
        return _similar(searcher, asked.like, request, selection, after)
    if asked.text and asked.is_optional:
        return _matches_first(searcher, request, selection, after)
    if asked.needs_all and asked.text:
        query = searcher.results(request, replace(selection, size=0, aggregations={})).query
        if not query.browsing:
            selection = _narrowed(selection, any_of(strong_matches(query).filter(query), asked.also))
    return _search(searcher, request, selection, after)


def exact_total(
    searcher: Searcher, asked: Asked, request: Request, selection: Selection, after: Filter
) -> int:
    """A search stops counting at its limit, and an aggregation does not."""
    counting = replace(_narrowed(selection, after), size=0, aggregations={"all": Count()})
    counted = run(searcher, asked, request, counting, ALL).found.aggregations["all"]
    assert isinstance(counted, Counted)
    return counted.count


def _search(searcher: Searcher, request: Request, selection: Selection, after: Filter) -> Results:
    if after is ALL:
        return searcher.results(request, selection)
    results = searcher.results(request, replace(_narrowed(selection, after), aggregations={}))
    return _counted_over(searcher, request, selection, results)


def _matches_first(searcher: Searcher, request: Request, selection: Selection, after: Filter) -> Results:
    everything = _search(searcher, replace(request, query=""), selection, after)
    matches = searcher.results(request, replace(_narrowed(selection, after), aggregations={}))
    if selection.sort:
        return replace(everything, query=matches.query)
    lowest, highest = min(matches.listing.scores, default=0), max(everything.listing.scores, default=0)
    rest = everything.listing.lifted("does not match the text", min(lowest - highest, 0))
    return replace(everything, query=matches.query, listing=matches.listing.then(rest))


def _similar(searcher: Searcher, film: str, request: Request, selection: Selection, after: Filter) -> Results:
    if not fetch(searcher.reader, [film]):  # the searcher would take an unknown id for a title
        return searcher.results(request, _narrowed(selection, NONE))
    listing = replace(selection, aggregations={})
    results = searcher.similar_results(film, request, listing)
    # The list fills up again inside any filter, so all that follows keeps to these films.
    these = Ids([stored_fields(record).id for record in results.listing.records])
    if after is not ALL:
        results = searcher.similar_results(film, request, _narrowed(listing, all_of(these, after)))
    return _counted_over(searcher, request, _narrowed(selection, these), results)


def _counted_over(searcher: Searcher, request: Request, selection: Selection, results: Results) -> Results:
    if not selection.aggregations:
        return results
    counts = searcher.results(request, replace(selection, size=0)).found.aggregations
    return replace(results, found=replace(results.found, aggregations=counts))


def _narrowed(selection: Selection, filter: Filter) -> Selection:
    return replace(selection, filter=all_of(selection.filter, filter))
