"""Trains the text ranker: first on the catalogue, then on labels if held-out queries say that they help."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from hybrid.catalog.movie import Movie
from hybrid.learn import bpr
from hybrid.learn.clicks import chances_of_relevance
from hybrid.learn.labelled import Labelled
from hybrid.learn.memory import remember
from hybrid.model.arrays import Floats
from hybrid.model.memory import Memory
from hybrid.model.scorer import Scorer
from hybrid.search.features import FROM_MEMORY, PRIOR, features
from hybrid.search.query import Query
from hybrid.search.searcher import Searcher
from hybrid.search.understand import understand

_MAX_QUERIES = 12_000  # to build examples from; more add time and little else
_MIN_QUERIES = 100  # below this, held-out queries cannot tell a gain from luck
_HIDDEN_FROM, _UNITS = 1_000, 48  # the hidden layer needs this many judged queries
_HELD_OUT = 0.15
_FORGOTTEN_SHARE = 0.1  # how often training hides every past query, so that the text must do alone
_SOFTEN = 0.4  # the catalogue's ranker is surer of itself than real labels bear out
_CATALOGUE_L2, _LABEL_L2 = 1000.0, 6.0


class Verdict(NamedTuple):
    ranker: Scorer
    memory: Memory | None
    queries: list[tuple[Query, Labelled]]  # those that the vectors may be tuned on
    note: str


class _Search(NamedTuple):
    """A labelled query, and the pool that the product's own recall gives it."""

    query: Query
    labelled: Labelled
    serials: list[int]
    features: Floats

    def values(self, by_film: dict[int, float], otherwise: float) -> Floats:
        return np.array([by_film.get(serial, otherwise) for serial in self.serials], np.float32)

    def example(self) -> bpr.Example:
        return bpr.Example(self.features, self.values(self.labelled.grades, 0))


def catalogue_ranker(searcher: Searcher, made_up: Sequence[Labelled], seed: int) -> Scorer:
    """Made-up queries are only roughly like real ones, so they move the hand-set weights only a little."""
    searches = (_search(searcher, understand(searcher.model, entry.query), entry) for entry in made_up)
    examples = [search.example() for search in searches]
    return bpr.fit(examples, Scorer.of(PRIOR.tolist()), l2=_CATALOGUE_L2, seed=seed)


def label_ranker(
    searcher: Searcher, movies: Sequence[Movie], labels: Sequence[Labelled], source: str, seed: int
) -> Verdict:
    """`searcher` has the ranker to beat, and `source` names the labels in the note."""
    model = searcher.model

    def declined(note: str) -> Verdict:
        # Judgments are taken at their word for the queries they name. Clicks must prove themselves.
        judged = [labelled for labelled in labels if labelled.evidence is None]
        return Verdict(model.ranker, remember(model, movies, judged) if judged else None, [], note)

    if len(labels) < _MIN_QUERIES:
        return declined(
            f"The ranker keeps its weights: {len(labels)} queries from {source} are too few to check it on."
        )
    memory = remember(model, movies, labels)
    searches = _out_of_fold(searcher, memory, labels, np.random.default_rng(seed))
    examples = _examples(searches, model.ranker)

    def fit(chosen: list[bpr.Example], epochs: int) -> Scorer:
        # Clicks are too noisy for a hidden layer, which would learn their noise.
        units = _UNITS if sum(labelled.evidence is None for labelled in labels) >= _HIDDEN_FROM else 0
        prior = Scorer.of((_SOFTEN * model.ranker.linear).tolist())
        return bpr.fit(chosen, prior, units=units, l2=_LABEL_L2, epochs=epochs, negatives=76, seed=seed)

    held_out = max(int(len(examples) * _HELD_OUT), _MIN_QUERIES // 2)
    before, after = _check(searches[:held_out], model.ranker, fit(examples[held_out:], epochs=4))
    figures = f"nDCG@10 on {held_out:,} held-out queries went from {before.mean():.3f} to {after.mean():.3f}"
    if (after - before).mean() <= 1.65 * (after - before).std() / held_out**0.5:
        return declined(f"The ranker keeps its weights: with {source}, {figures}, which is no clear gain.")
    queries = [(search.query, search.labelled) for search in searches]
    return Verdict(fit(examples, epochs=14), memory, queries, f"The ranker learned from {source}: {figures}.")


def _search(searcher: Searcher, query: Query, labelled: Labelled) -> _Search:
    pool = searcher.pool(query)
    return _Search(query, labelled, pool.serials.tolist(), features(query, pool, pool.impacts(query)))


def _out_of_fold(
    searcher: Searcher, memory: Memory, labels: Sequence[Labelled], random: Generator
) -> list[_Search]:
    """In random order. A query never votes for itself, or the ranker would learn to trust a leak."""
    searches = []
    for at in random.permutation(len(labels))[:_MAX_QUERIES].tolist():
        query = understand(searcher.model, labels[at].query)
        if random.random() >= _FORGOTTEN_SHARE:
            query.remember(memory.consult(query.said, hidden=at))
        searches.append(_search(searcher, query, labels[at]))
    return searches


def _examples(searches: list[_Search], ranker: Scorer) -> list[bpr.Example]:
    """A judged film has its grade. A film of a clicked query has its chance of being relevant."""
    examples = [search.example() for search in searches]
    clicked = [
        (at, s.values(s.labelled.evidence, np.nan)) for at, s in enumerate(searches) if s.labelled.evidence
    ]
    if clicked:
        scores = [ranker.score(searches[at].features) for at, _ in clicked]
        gaps = np.concatenate([score.max(initial=-np.inf) - score for score in scores])
        chances = chances_of_relevance(gaps, np.concatenate([evidence for _, evidence in clicked]))
        ends = np.cumsum([len(score) for score in scores])
        for (at, _), grades in zip(clicked, np.split(chances.astype(np.float32), ends[:-1]), strict=True):
            examples[at] = examples[at]._replace(grades=grades)
    return examples


def _check(searches: list[_Search], before: Scorer, after: Scorer) -> tuple[np.ndarray, np.ndarray]:
    """Each query's nDCG without the labels and with them.

    Of a clicked query only the films shown count, or any log would seem to help by teaching what was shown.
    """
    results = []
    for search in searches:
        labelled = search.labelled
        grades = (
            expit(search.values(labelled.evidence, np.nan) - 1.5)
            if labelled.evidence
            else search.example().grades
        )
        found, grades = search.features[~np.isnan(grades)], grades[~np.isnan(grades)]
        forgetful = bpr.Example(found * ~FROM_MEMORY, grades)
        results.append((bpr.ndcg(before, forgetful), bpr.ndcg(after, bpr.Example(found, grades))))
    without, learned = np.array(results).T
    return without, learned
