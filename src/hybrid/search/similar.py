"""Answers `similar`: find the film that was named, recall its neighbours, order them."""

from time import perf_counter

import numpy as np

from hybrid.errors import NotFoundError
from hybrid.model.record import card
from hybrid.search import page, ranking
from hybrid.search.filters import filter_of
from hybrid.search.likeness import Likeness
from hybrid.search.messages import Options, Response, Source
from hybrid.search.page import Listing
from hybrid.search.personal import fetch, meet
from hybrid.search.pool import Pool
from hybrid.search.query import WORD
from hybrid.search.searcher import Searcher, sorted_listing
from hybrid.search.understand import understand
from hybrid.store.protocol import Recall
from hybrid.text.fields import Field

POOL = 100
_NAMED_SHARE = 0.75  # of the words given, that a title must hold to be the one meant


def similar(searcher: Searcher, id_or_title: str, options: Options) -> Response:
    started = perf_counter()
    model, reader = searcher.model, searcher.reader
    named = _find(searcher, id_or_title)
    source = card(named.records[0])
    likeness, person = Likeness(model, named, 0), meet(model, reader, options)

    records: list[bytes] = []
    if leg := likeness.leg(max(POOL, options.k)):
        wanted = filter_of(options, seen=person.seen if person else None, without=source.id)
        records = reader.recall(Recall(wanted, vectors=[leg])).vectors[0]
    pool = Pool(records)
    scored = likeness.score(pool)
    if person:
        scored = scored.plus(person.score(pool, broad=False))
    order = np.lexsort((pool.serials, -scored.scores)).tolist()
    listing = Listing(
        [records[at] for at in order], scored.scores[order].tolist(), lambda at: scored.parts(order[at])
    )

    hits = page.hits(sorted_listing(records, options.sort) if options.sort else listing, options, reader)
    response = Response(hits, len(records), 0.0, similar_to=Source(source.id, source.title, source.year))
    if options.facets:
        response.facets = page.facets({}, {}, records)
    response.took_ms = round((perf_counter() - started) * 1000, 3)
    return response


def _find(searcher: Searcher, id_or_title: str) -> Pool:
    """A pool of the one film. An id wins over a title that is spelled the same."""
    if by_id := fetch(searcher.reader, [id_or_title]):
        return by_id
    query = understand(searcher.model, id_or_title)
    if query.shares and (pool := searcher.pool(query)):
        impacts = pool.impacts(query)
        scores = ranking.by_ranker(searcher.model, query, pool, impacts).scores
        film = ranking.typed_film(query, pool, impacts, scores)
        if film is None and not query.broad:
            # A search always has a best guess. Here a guess would pass for the film that was asked about.
            held = (
                np.array(query.shares)[:, WORD]
                @ impacts[:, : Field.SERIES + 1].any(axis=1)[: len(query.shares)]
            )
            if (held >= _NAMED_SHARE).any():
                film = int(np.where(held >= _NAMED_SHARE, scores, -np.inf).argmax())
        if film is not None:
            return Pool([pool.records[film]])
    raise NotFoundError(f"No film has the id or title {id_or_title!r}: search for it to find its id.")
