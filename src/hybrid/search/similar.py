"""Answers `similar`: find the film that was named, recall its neighbours, order them."""

from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from hybrid.analysis.fields import Field
from hybrid.errors import NotFoundError
from hybrid.personal.person import Person, fetch, meet
from hybrid.query.depth import OPEN
from hybrid.query.filters import filter_of
from hybrid.query.intent import liked_title
from hybrid.query.parsed import WORD, Query
from hybrid.query.parser import understand
from hybrid.ranking import ranker
from hybrid.ranking.likeness import Likeness
from hybrid.schema.filters import ALL, DocIds, Filter, Ids, Not, all_of
from hybrid.schema.messages import Options, Request, Response, Source
from hybrid.schema.record import card
from hybrid.search import page
from hybrid.store.candidates import Candidates
from hybrid.store.retrieval import Retrieval, TextRetriever

if TYPE_CHECKING:
    from hybrid.search.searcher import Searcher

POOL, _POOL_IN_A_SEARCH = 100, 50
_CANDIDATES = 20  # for the film that a title names
_NAMED_SHARE = 0.75  # of the words given, that a title must hold to be the one meant


def wanted(options: Options, ids: list[str] | None, person: Person | None) -> Filter:
    filters = [filter_of(options), *([] if ids is None else [Ids(ids)])]
    if options.unseen and options.recent:
        filters.append(Not(Ids(options.recent)))
    if options.unseen and person and person.seen is not None:
        filters.append(Not(DocIds(person.seen)))
    return all_of(*filters)


def similar(searcher: Searcher, id_or_title: str, options: Options) -> Response:
    """An id wins over a title that is spelled the same."""
    started = perf_counter()
    named = fetch(searcher.reader, [id_or_title]) or _by_title(searcher, id_or_title)
    if not named:
        raise NotFoundError(f"No film has the id or title {id_or_title!r}: search for it to find its id.")
    response = _neighbours(searcher, named, options, with_source=False)
    response.took_ms = page.took_ms(started)
    return response


def films_like(searcher: Searcher, query: Query, request: Request) -> Response | None:
    """Answers "movies like Heat" with Heat, then films like it. None for any other query."""
    title = liked_title(request.query) if request.mode == "ranked" and request.ids is None else None
    # "Like Water for Chocolate" is a title.
    if not title or any(term in query.known for typed in query.typed[:1] for term in typed.terms):
        return None
    named = _by_title(searcher, title)
    return _neighbours(searcher, named, request, with_source=True) if named else None


def _neighbours(searcher: Searcher, named: Candidates, options: Options, with_source: bool) -> Response:
    model, reader = searcher.model, searcher.reader
    source = card(named.records[0])
    likeness, person = Likeness(model, named, 0), meet(model, reader, options)

    records: list[bytes] = []
    if leg := likeness.leg(_POOL_IN_A_SEARCH if with_source else POOL):
        others = all_of(wanted(options, None, person), Not(Ids([source.id])))
        records = reader.retrieve(Retrieval(others, vectors=[leg])).vectors[0]
    first: list[bytes] = []
    if with_source and wanted(options, None, person) is ALL:
        first = named.records
    elif with_source:  # it too must pass the filters
        itself = Retrieval(wanted(options, [source.id], person), TextRetriever({}, 1, match_all=True))
        first = reader.retrieve(itself).text
    pool = Candidates(first + records)
    scored = likeness.score(pool)
    if person:
        scored = scored.plus(person.score(pool, broad=False))
    scored = ranker.with_lead(scored, 0 if first else None)

    listing = page.sorted_listing(pool.records, options.sort) if options.sort else page.listing(pool, scored)
    response = Response(page.hits(listing, options, reader), len(pool), 0.0)
    response.similar_to = Source(source.id, source.title, source.year)
    if options.facets:
        response.facets = page.facets(model, None, pool.records)
    return response


def _by_title(searcher: Searcher, title: str) -> Candidates | None:
    """A pool of the one film that is named."""
    query = understand(searcher.model, title, as_title=True)
    leg = TextRetriever(query.boosts, _CANDIDATES, OPEN.prior_weight)
    if not query.shares or not (pool := Candidates(searcher.reader.retrieve(Retrieval(ALL, leg)).text)):
        return None
    impacts = pool.impacts(query)
    scores = ranker.by_ranker(searcher.model, query, pool, impacts).scores
    film = ranker.typed_film(query, pool, impacts, scores)
    if film is None:
        # A search always has a best guess. Here a guess would pass for the film that was asked about.
        held = np.array(query.shares)[:, WORD] @ impacts[:, : Field.SERIES + 1].any(axis=1)
        if (held >= _NAMED_SHARE).any():
            film = int(np.where(held >= _NAMED_SHARE, scores, -np.inf).argmax())
    return None if film is None else Candidates([pool.records[film]])
