"""The way a query goes: understand, recall, fuse, rank, page."""

from itertools import chain, compress
from operator import not_
from time import perf_counter

import numpy as np

from hybrid.analysis.fields import FIELDS
from hybrid.personal.person import Person, kept_to_query, meet
from hybrid.query.depth import depth_of
from hybrid.query.parsed import Query
from hybrid.query.parser import understand
from hybrid.ranking import ranker
from hybrid.ranking.fusion import fuse
from hybrid.ranking.ranker import Scored
from hybrid.schema.arrays import Floats
from hybrid.schema.messages import MAX_TOTAL, Request, Response
from hybrid.search import page
from hybrid.search.model import Model
from hybrid.search.similar import films_like, wanted
from hybrid.store.candidates import Candidates
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieval, Retrieved, TextRetriever, VectorRetriever

_PLAIN = Request(query="")


class Searcher:
    """Answers requests from one generation."""

    def __init__(self, model: Model, reader: Reader) -> None:
        self.model, self.reader = model, reader

    def search(self, request: Request) -> Response:
        started = perf_counter()
        query = self.understand(request)
        response = films_like(self, query, request) or self._answer(query, request)
        response.took_ms = page.took_ms(started)
        return response

    def understand(self, request: Request, *, mend: bool = True) -> Query:
        query = understand(self.model, request.query, mend=mend)
        query.is_rerank = request.ids is not None
        if self.model.memory and request.mode == "ranked":
            query.remember(self.model.memory.consult(query.said))
        return query

    def _answer(self, query: Query, request: Request) -> Response:
        person = meet(self.model, self.reader, request)
        recall = self.plan(query, request, person)
        found = self.reader.retrieve(recall)
        depth = depth_of(query, request).text
        pool = _pool(found, depth)
        impacts = pool.impacts(query)
        if query.doubt_slot is not None and impacts[query.doubt_slot].any():
            return self._answer(self.understand(request, mend=False), request)

        # A film that only a vector leg found counts towards the total; the store has counted the others.
        others = pool.records if recall.text is None else []
        if recall.text and not recall.text.match_all:
            has_terms = np.add.reduce(impacts.reshape(len(impacts) * FIELDS, len(pool))).tolist()
            others = list(compress(pool.records, map(not_, has_terms)))
        if request.sort:
            listing = page.sorted_listing(found.text + others, request.sort)
        else:
            scored = self._score(request, query, person, found, pool, impacts)
            listing = page.listing(pool, scored, found.text[depth:])

        hits = page.hits(listing, request, self.reader, query.words if request.highlight else None)
        response = Response(hits, min(found.total + len(others), MAX_TOTAL), 0.0)
        if len(pool):
            response.corrected = query.corrected
        if request.facets:
            response.facets = page.facets(self.model, found, others)
        return response

    def pool(self, query: Query, request: Request = _PLAIN) -> Candidates:
        """The films that would be re-ranked."""
        return _pool(self.reader.retrieve(self.plan(query, request)), depth_of(query, request).text)

    def plan(self, query: Query, request: Request, person: Person | None = None) -> Retrieval:
        """What the store is asked."""
        depth = depth_of(query, request)
        text = TextRetriever(
            query.boosts,
            size=min(max(depth.text, request.offset + request.k), MAX_TOTAL),
            prior_weight=depth.prior_weight,
            match_all=query.browsing or request.ids is not None,
            sort=request.sort,
            facets=request.facets,
        )
        return Retrieval(
            wanted(request, request.ids, person),
            text if request.mode != "knn" or text.match_all else None,
            [leg] if (leg := _vector_leg(query, request, person, depth.vector)) else [],
        )

    def _score(
        self,
        request: Request,
        query: Query,
        person: Person | None,
        found: Retrieved,
        pool: Candidates,
        impacts: Floats,
    ) -> Scored:
        if request.mode == "knn" and query.vector is not None:
            return ranker.named("cosine", pool.vectors @ query.vector)
        if request.mode in ("bm25", "knn"):
            scores = np.array(found.text_scores[: len(pool)], np.float32)
            return ranker.named("keywords and popularity", scores)
        if request.mode == "fused":
            by_text = found.text[: depth_of(query, request).text]
            return fuse(query, pool, by_text, [*chain(*found.vectors)])
        scored = ranker.by_ranker(self.model, query, pool, impacts)
        text_scores = scored.scores  # which film a title means does not depend on who typed it
        if person:
            taste = person.score(pool, broad=query.broad)
            scored = scored.plus(kept_to_query(taste, impacts[: query.word_slots]) if query.broad else taste)
        return ranker.with_lead(scored, ranker.typed_film(query, pool, impacts, text_scores))


def _vector_leg(query: Query, request: Request, person: Person | None, size: int) -> VectorRetriever | None:
    if request.mode == "bm25" or (request.ids is not None and request.mode != "fused"):
        return None
    if query.broad and request.mode != "knn":
        # Every comedy is as close to "comedy" as the next, so only taste can tell them apart.
        return person.leg if person and request.ids is None and not request.sort else None
    return None if query.vector is None else VectorRetriever("text", query.vector, size)


def _pool(found: Retrieved, depth: int) -> Candidates:
    # A record's start tells films apart, and is far quicker to hash than the whole.
    records = chain(found.text[:depth], *found.vectors)
    return Candidates(list({record[:48]: record for record in records}.values()))
