"""The way a query goes: understand, recall, fuse, rank, page."""

from itertools import chain
from time import perf_counter

import numpy as np

from hybrid.model.arrays import Floats
from hybrid.model.model import Model
from hybrid.model.record import card
from hybrid.search import page, ranking
from hybrid.search.filters import filter_of
from hybrid.search.messages import Request, Response
from hybrid.search.page import Listing
from hybrid.search.personal import Person, meet
from hybrid.search.pool import Pool
from hybrid.search.query import Query
from hybrid.search.ranking import Scored
from hybrid.search.understand import understand
from hybrid.store.protocol import MAX_TOTAL, Reader, Recall, Recalled, SortKey, TextLeg, VectorLeg

TEXT_POOL, VECTOR_POOL = 60, 40  # the same for every page, so that pages never repeat or drop a film
_PRIOR_WEIGHT, _BROAD_PRIOR_WEIGHT = 6.0, 30.0
_PLAIN = Request(query="")


class Searcher:
    """Answers requests from one generation."""

    def __init__(self, model: Model, reader: Reader) -> None:
        self.model, self.reader = model, reader

    def search(self, request: Request) -> Response:
        started = perf_counter()
        query = understand(self.model, request.query)
        person = meet(self.model, self.reader, request)
        recall = self.plan(query, request, person)
        found = self.reader.recall(recall)

        pool = _pool(found, request)
        impacts = pool.impacts(query)
        scored = self._score(request, query, person, found, pool, impacts)
        # A film that only a vector leg found counts towards the total; the store has counted the others.
        others = pool.records if recall.text is None else []
        if recall.text and not recall.text.match_all:
            others = [pool.records[at] for at in (~impacts.any(axis=(0, 1))).nonzero()[0].tolist()]
        listing = (
            sorted_listing(found.text + others, request.sort)
            if request.sort
            else _listing(pool, scored, found)
        )

        hits = page.hits(listing, request, self.reader, query.words if request.highlight else None)
        response = Response(hits, min(found.total + len(others), MAX_TOTAL), 0.0)
        if query.corrected and len(pool) and not (query.doubts and impacts[-1].any()):
            response.corrected = query.corrected
        if request.facets:
            response.facets = page.facets(found.genres, found.decades, others)
        response.took_ms = round((perf_counter() - started) * 1000, 3)
        return response

    def pool(self, query: Query, request: Request = _PLAIN) -> Pool:
        """The films that would be re-ranked."""
        return _pool(self.reader.recall(self.plan(query, request)), request)

    def plan(self, query: Query, request: Request, person: Person | None = None) -> Recall:
        """What the store is asked."""
        ids, vector = request.ids, query.vector
        text = TextLeg(
            query.boosts,
            size=min(
                _text_pool(request)
                + request.offset
                + request.k * bool(request.offset or request.k > TEXT_POOL),
                MAX_TOTAL,
            ),
            prior_weight=_BROAD_PRIOR_WEIGHT if query.broad else _PRIOR_WEIGHT,
            match_all=query.browsing or ids is not None,
            sort=request.sort,
            facets=request.facets,
        )
        legs = []
        if (
            vector is not None
            and request.mode != "bm25"
            and not (ids is not None and request.mode == "ranked")
        ):
            if request.mode == "knn" or not query.broad:
                legs.append(VectorLeg("text", vector, max(len(ids), 1) if ids is not None else VECTOR_POOL))
        if (
            person
            and query.broad
            and request.mode in ("ranked", "fused")
            and ids is None
            and not request.sort
        ):
            legs += filter(None, [person.leg])
        has_text = request.mode != "knn" or text.match_all
        return Recall(
            filter_of(request, ids, seen=person.seen if person else None), text if has_text else None, legs
        )

    def _score(
        self,
        request: Request,
        query: Query,
        person: Person | None,
        found: Recalled,
        pool: Pool,
        impacts: Floats,
    ) -> Scored:
        if request.mode == "knn" and query.vector is not None:
            return ranking.named("cosine", pool.vectors @ query.vector)
        if request.mode in ("bm25", "knn"):
            scores = np.array(found.text_scores[: len(pool)], np.float32)
            return ranking.named("keywords and popularity", scores)
        if request.mode == "fused":
            legs = {
                "keyword rank": found.text[: _text_pool(request)],
                "taste rank" if query.broad else "vector rank": [*chain(*found.vectors)],
            }
            return ranking.by_fusion(pool, legs)
        scored = ranking.by_ranker(self.model, query, pool, impacts)
        text_scores = scored.scores  # which film a title means does not depend on who typed it
        if person:
            scored = scored.plus(person.score(pool, broad=query.broad))
        return ranking.with_lead(scored, ranking.typed_film(query, pool, impacts, text_scores))


def _text_pool(request: Request) -> int:
    return TEXT_POOL if request.ids is None else len(request.ids)


def _pool(found: Recalled, request: Request) -> Pool:
    return Pool(list(dict.fromkeys(chain(found.text[: _text_pool(request)], *found.vectors))))


def _listing(pool: Pool, scored: Scored, found: Recalled) -> Listing:
    """The pool by score; then the other text matches in recall order, each scored below the one before."""
    order = np.lexsort((pool.serials, -scored.scores))
    films, scores = order.tolist(), scored.scores[order].tolist()
    records = [pool.records[film] for film in films]
    if len(found.text) > TEXT_POOL:
        pooled = set(records)
        records += [record for record in found.text if record not in pooled]
        scores += [scores[-1] - 0.001 * step for step in range(1, len(records) - len(films) + 1)]

    def parts(place: int) -> list[tuple[str, float]]:
        return scored.parts(films[place]) if place < len(films) else [("recall order", scores[place])]

    return Listing(records, scores, parts)


def sorted_listing(records: list[bytes], key: SortKey) -> Listing:
    """Highest first and unknown last. The score is the value."""
    values = [float(getattr(card(record), key) or 0) for record in records]
    order = np.lexsort((Pool(records).serials, -np.array(values, np.float32))).tolist()
    scores = [values[at] for at in order]
    return Listing([records[at] for at in order], scores, lambda place: [(key, scores[place])])
