"""The searches that the ranker trains on: labelled queries, on the candidates that the pipeline retrieves."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from hybrid.progress import track
from hybrid.query.parsed import ParsedQuery
from hybrid.query.parser import parse, with_votes
from hybrid.query.planning.plan import Selection
from hybrid.query.planning.planner import plan_search
from hybrid.ranking.features import features
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Floats
from hybrid.search.pipeline import Pipeline
from hybrid.store.candidates import Candidates
from hybrid.training import bpr
from hybrid.training.ranker.click_model import chances_of_relevance
from hybrid.training.ranker.labelled import Labelled

_MAX_QUERIES = 12_000  # more add time and little else
_RERANK_SHARE = 0.35
_NEW_FILM_SHARE = 0.25  # how often training pretends that nobody has searched for the film before


class Search(NamedTuple):
    query: ParsedQuery
    labelled: Labelled
    doc_ids: list[int]
    features: Floats

    def values(self, by_film: dict[int, float], otherwise: float) -> Floats:
        return np.array([by_film.get(doc_id, otherwise) for doc_id in self.doc_ids], np.float32)

    def example(self) -> bpr.Example:
        return bpr.Example(self.features, self.values(self.labelled.grades, 0))


def search_of(query: ParsedQuery, labelled: Labelled, films: Candidates) -> Search:
    impacts = films.impacts([each.numbers for each in query.clauses])
    return Search(query, labelled, films.doc_ids.tolist(), features(query, films, impacts))


def candidates(pipeline: Pipeline, query: ParsedQuery) -> Candidates:
    return pipeline.retrieve(plan_search(query, Selection())).films


def out_of_fold(pipeline: Pipeline, labels: Sequence[Labelled], random: Generator) -> list[Search]:
    """In random order. A query never votes for itself, or the ranker would learn to trust a leak."""
    films = [min(film for film, grade in labelled.grades.items() if grade == 1) for labelled in labels]
    asked_for: dict[int, list[int]] = {}
    for at, film in enumerate(films):
        asked_for.setdefault(film, []).append(at)
    searches = []
    for at in track(random.permutation(len(labels))[:_MAX_QUERIES].tolist()):
        hidden = asked_for[films[at]] if random.random() < _NEW_FILM_SHARE else [at]
        query = with_votes(pipeline.model, parse(pipeline.model, labels[at].query), hidden)
        found = candidates(pipeline, query)
        searches.append(search_of(query, labels[at], found))
        # Judged films are some engine's results, as `ids` are. Among them none is wrong for being unjudged.
        if labels[at].evidence is None and random.random() < _RERANK_SHARE:
            judged = compress(found.records, map(labels[at].grades.__contains__, searches[-1].doc_ids))
            searches.append(search_of(replace(query, is_rerank=True), labels[at], Candidates([*judged])))
    return searches


def graded(searches: Sequence[Search], ranker: Scorer) -> list[bpr.Example]:
    """A judged film has its grade. A film of a clicked query has its chance of being relevant."""
    examples = [search.example() for search in searches]
    if clicked := [at for at, search in enumerate(searches) if search.labelled.evidence]:
        chosen = [searches[at] for at in clicked]
        chances = chances_of_relevance(*clicks_against(chosen, [ranker.score(s.features) for s in chosen]))
        for at, grades in zip(clicked, by_search(chosen, chances), strict=True):
            examples[at] = examples[at]._replace(grades=grades)
    return examples


def clicks_against(searches: Sequence[Search], scores: Sequence[Floats]) -> tuple[Floats, Floats]:
    """For all their films, end to end: how far each is behind its search's best, and its clicks' evidence."""
    gaps = [score.max(initial=-np.inf) - score for score in scores]
    evidence = [search.values(search.labelled.evidence or {}, np.nan) for search in searches]
    return np.concatenate(gaps), np.concatenate(evidence)


def by_search(searches: Sequence[Search], values: Floats) -> list[Floats]:
    return np.split(values, np.cumsum([len(search.doc_ids) for search in searches])[:-1])
