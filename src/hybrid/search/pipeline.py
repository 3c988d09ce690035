"""The one way from a plan to a list: retrieve, then rank. Every kind of search, and training, goes it."""

from itertools import chain

import numpy as np
from msgspec import Struct

from hybrid.personal.person import Person
from hybrid.query.parsed import ParsedQuery
from hybrid.query.planning.plan import Plan
from hybrid.ranking import titles
from hybrid.ranking.feature_table import PRIOR
from hybrid.ranking.fusion import fuse
from hybrid.ranking.likeness import Likeness
from hybrid.ranking.personal import by_taste, kept_to_query
from hybrid.ranking.ranker import by_ranker
from hybrid.ranking.scored import Scored, named
from hybrid.schema.arrays import Floats
from hybrid.schema.filters import ALL, Filter
from hybrid.schema.messages import Understood
from hybrid.schema.record import KEY_BYTES
from hybrid.search.listing import Listing
from hybrid.search.model import Model
from hybrid.store.candidates import Candidates
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieved

_STEP = 0.001  # between the scores of the films that follow the candidates


class Recall(Struct, frozen=True):
    """What the store gave for a plan."""

    plan: Plan
    found: Retrieved
    films: Candidates
    impacts: Floats  # clauses x fields x films
    meanings: Floats | None = None  # the z-scores of the films' embeddings against the query's

    @property
    def total(self) -> int:
        plan, found = self.plan, self.found
        if not plan.retrieval.text:
            return len(self.films)
        if all(each.pre_filter is None or each.reach for each in plan.retrieval.vectors):
            return found.total + found.vector_total
        # To count these few would take Elasticsearch a quarter longer.
        by_vector = self.impacts[:, :, min(len(found.text), plan.depth) :].any(axis=1).T.tolist()
        return found.total + len(by_vector) - sum(map(plan.required.is_met, by_vector))


class Results(Struct, frozen=True):
    query: ParsedQuery
    listing: Listing
    total: int
    found: Retrieved
    like: Candidates | None = None
    stated: Filter = ALL  # what the text's constraints came to
    understood: list[Understood] = []
    user_known: bool | None = None


class Pipeline(Struct, frozen=True):
    model: Model
    reader: Reader
    person: Person | None = None

    def retrieve(self, plan: Plan) -> Recall:
        found = self.reader.retrieve(plan.retrieval)
        records = chain(found.text[: plan.depth], *(own[: plan.vector_depth] for own in found.vectors))
        films = Candidates(list({record[:KEY_BYTES]: record for record in records}.values()))
        impacts = films.impacts([each.numbers for each in plan.query.clauses])
        if found.embeddings is None or not plan.query.embedding:
            return Recall(plan, found, films, impacts)
        rows = {record[:KEY_BYTES]: row for row, record in enumerate(chain(found.text, *found.vectors))}
        embeddings = found.embeddings[[rows[record[:KEY_BYTES]] for record in films.records]]
        return Recall(plan, found, films, impacts, plan.query.embedding.z_scores(embeddings))

    def rank(self, recall: Recall) -> Results:
        plan, found, total = recall.plan, recall.found, recall.total
        if plan.order == "sorted":
            listing = Listing.in_order(found.text, found.text_scores, "sort order")
            return Results(plan.query, listing, total, found)
        listing = Listing.by_score(recall.films, self.score(recall))
        total -= len(recall.films) - len(listing.records)
        if rest := _beyond(recall):
            scores = [listing.scores[-1] - _STEP * step for step in range(1, len(rest) + 1)]
            listing = listing.then(Listing.in_order(rest, scores, "recall order"))
        return Results(plan.query, listing, total, found, plan.like)

    def run(self, plan: Plan) -> Results:
        return self.rank(self.retrieve(plan))

    def score(self, recall: Recall) -> Scored:
        plan, query, films = recall.plan, recall.plan.query, recall.films
        match plan.order:
            case "likeness" if plan.like:
                scored = Likeness(self.model.similar, plan.like).score(films, query.vector)
                return self._personal(scored, recall)
            case "knn" if query.description and query.embedding and recall.meanings is not None:
                return named("cosine", recall.meanings * query.embedding.deviation)
            case "knn" if query.vector is not None:
                return named("cosine", films.vectors @ query.vector)
            case "bm25" | "knn":
                return named(
                    "keywords and popularity", np.array(recall.found.text_scores[: len(films)], np.float32)
                )
            case "fused":
                return fuse(
                    query,
                    films,
                    recall.found.text[: plan.depth],
                    [*chain(*recall.found.vectors)][: plan.vector_depth],
                )
        # Labels are for queries with words, and what they taught would put obscure films first without any.
        ranker = PRIOR if query.browsing else self.model.ranker
        scored = by_ranker(ranker, query, films, recall.impacts, recall.meanings)
        if query.completion:
            return scored.plus(titles.by_start(query.completion, films, recall.impacts))
        # Which film a title means does not depend on who typed it.
        typed = titles.typed_film(query, films, recall.impacts, scored.scores)
        return titles.with_lead(self._personal(scored, recall), typed)

    def _personal(self, scored: Scored, recall: Recall) -> Scored:
        if self.person is None:
            return scored
        query = recall.plan.query
        broad = query.broad and recall.plan.like is None
        ranker = self.model.visitor_ranker if self.person.seen is None else self.model.taste_ranker
        taste = by_taste(ranker, self.person, recall.films, broad=broad)
        return scored.plus(kept_to_query(taste, recall.impacts[: query.word_clauses]) if broad else taste)


def _beyond(recall: Recall) -> list[bytes]:
    """The matches that were not ranked. Those by their vector alone come after all of the text's."""
    plan, found = recall.plan, recall.found
    lists = [found.text[plan.depth :]]
    if len(found.text) == found.total:
        lists += [own[plan.vector_depth :] for own in found.vectors if plan.vector_depth is not None]
    return list({record[:KEY_BYTES]: record for record in chain(*lists)}.values())
