"""Searches for films like others."""

from msgspec.structs import replace

from hybrid.query.parsed import ParsedQuery
from hybrid.query.parser import parse
from hybrid.query.planning.plan import Plan, Selection
from hybrid.query.planning.planner import plan_search
from hybrid.ranking.likeness import Likeness
from hybrid.ranking.ranker import by_ranker
from hybrid.ranking.titles import named_film
from hybrid.schema.aggregations import Aggregated, Buckets
from hybrid.schema.filters import ALL, DocIds, Not, all_of
from hybrid.schema.record import stored_fields
from hybrid.search.listing import Listing
from hybrid.search.pipeline import Pipeline, Results
from hybrid.store.candidates import Candidates, fetch
from hybrid.store.retrieval import Retrieval

LISTED, LISTED_IN_A_SEARCH = 100, 50
_NO_WORDS = ParsedQuery(browsing=True)
_LEAD = 20.0  # more than any likeness


def find_title(pipeline: Pipeline, title: str) -> Candidates | None:
    """The one film that is named."""
    query = parse(pipeline.model, title, as_title=True)
    recall = pipeline.retrieve(plan_search(query, Selection(mode="bm25")))
    if not query.clauses or not len(recall.films):
        return None
    scores = by_ranker(pipeline.model.ranker, query, recall.films, recall.impacts).scores
    film = named_film(query, recall.films, recall.impacts, scores)
    return None if film is None else Candidates([recall.films.records[film]])


def search_like(
    pipeline: Pipeline, films: Candidates, selection: Selection, query: ParsedQuery | None = None
) -> Results:
    """The films most like these. In answer to a `query`, they lead the list themselves if they pass."""
    passing, size = all_of(selection.filter, selection.stated), LISTED_IN_A_SEARCH if query else LISTED
    others = all_of(passing, Not(DocIds(films.doc_ids)))
    nearest = Likeness(pipeline.model.similar, films).retriever(size)
    retrieval = Retrieval(others, vectors=[nearest] if nearest else [])
    results = pipeline.run(Plan(query or _NO_WORDS, retrieval, "likeness", 0, like=films))
    listing, found = results.listing, results.found
    if query:
        first = films if passing is ALL else fetch(pipeline.reader, _ids(films.records), passing)
        listing = Listing.in_order(first.records, [_LEAD] * len(first), "typed title").then(listing).top(size)
    if selection.sort:
        again = Selection(len(listing.records), sort=selection.sort, ids=_ids(listing.records))
        in_order = pipeline.run(plan_search(_NO_WORDS, again))
        listing, found = in_order.listing, in_order.found
    if selection.aggregations:
        everything = Selection(0, passing if query else others, aggregations=selection.aggregations)
        counts = pipeline.reader.retrieve(plan_search(_NO_WORDS, everything).retrieval).aggregations
        found = replace(found, aggregations=_at_most(counts, size))
    return replace(results, listing=listing, total=len(listing.records), found=found)


def _at_most(counts: Aggregated, size: int) -> Aggregated:
    """The list fills up again inside any filter, so a value that is chosen gives this many of its films."""
    return counts | {
        name: Buckets({value: min(count, size) for value, count in each.counts.items()})
        for name, each in counts.items()
        if isinstance(each, Buckets)
    }


def _ids(records: list[bytes]) -> list[str]:
    return [stored_fields(record).id for record in records]
