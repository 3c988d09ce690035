"""Trains the text ranker: first on the catalogue, then on labels if held-out queries say that they help."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hybrid.query.log import QueryLog
from hybrid.query.parsed import ParsedQuery
from hybrid.query.parser import parse
from hybrid.ranking.feature_table import PRIOR, with_priors
from hybrid.ranking.scorer import Scorer
from hybrid.schema.movie import Movie
from hybrid.search.pipeline import Pipeline
from hybrid.training import bpr
from hybrid.training.ranker.examples import candidates, graded, out_of_fold, search_of
from hybrid.training.ranker.labelled import Labelled
from hybrid.training.ranker.query_log import query_log
from hybrid.training.ranker.validation import check

_MIN_QUERIES = 100  # below this, held-out queries cannot tell a gain from luck
_HIDDEN_FROM, _UNITS = 1_000, 48  # the hidden layer needs this many judged queries
_MEMBERS = 4  # networks that are averaged
_SOFTEN = 0.4  # the catalogue's ranker is surer of itself than real labels bear out
_CATALOGUE_L2, _LINEAR_L2, _HIDDEN_L2 = 1000.0, 10.0, 2.0


class Verdict(NamedTuple):
    ranker: Scorer
    log: QueryLog | None
    queries: list[tuple[ParsedQuery, Labelled]]  # those that the vectors may be tuned on
    note: str


def catalogue_ranker(pipeline: Pipeline, synthetic: Sequence[Labelled], seed: int) -> Scorer:
    """Synthetic queries are only roughly like real ones, so they move the hand-set weights only a little."""
    queries = ((parse(pipeline.model, labelled.query), labelled) for labelled in synthetic)
    examples = [
        search_of(query, labelled, candidates(pipeline, query)).example() for query, labelled in queries
    ]
    return with_priors(bpr.fit(examples, PRIOR, l2=_CATALOGUE_L2, seed=seed))


def label_ranker(
    pipeline: Pipeline, movies: Sequence[Movie], labels: Sequence[Labelled], source: str, seed: int
) -> Verdict:
    """`pipeline` has the ranker to beat, and `source` names the labels in the note."""
    model = pipeline.model

    def declined(note: str) -> Verdict:
        # Judgments are taken at their word for the queries they name. Clicks must prove themselves.
        judged = [labelled for labelled in labels if labelled.evidence is None]
        return Verdict(model.ranker, query_log(model, movies, judged) if judged else None, [], note)

    if len(labels) < _MIN_QUERIES:
        return declined(
            f"The ranker keeps its weights: {len(labels)} queries from {source} are too few to check it on."
        )
    log = query_log(model, movies, labels)
    searches = out_of_fold(
        Pipeline(replace(model, query_log=log), pipeline.reader), labels, np.random.default_rng(seed)
    )
    examples = graded(searches, model.ranker)

    def fit(chosen: list[bpr.Example], epochs: int, members: int) -> Scorer:
        # Clicks are too noisy for a hidden layer, which would learn their noise.
        units = _UNITS if sum(labelled.evidence is None for labelled in labels) >= _HIDDEN_FROM else 0
        prior = replace(model.ranker, linear=_SOFTEN * model.ranker.linear)
        l2, members = (_HIDDEN_L2, members) if units else (_LINEAR_L2, 1)
        return bpr.fit(chosen, prior, units=units, l2=l2, epochs=epochs, members=members, seed=seed)

    # Each half is checked by a ranker trained on the other. A query's two searches stay in one half.
    half = len(searches) // 2 + searches[len(searches) // 2].query.is_rerank
    trials = [
        (search, ranker)
        for seen, unseen in ((examples[half:], searches[:half]), (examples[:half], searches[half:]))
        for ranker in [fit(seen, epochs=5, members=1)]
        for search in unseen
        if not search.query.is_rerank
    ]
    helps, figures = check(trials, model.ranker)
    if not helps:
        return declined(f"The ranker keeps its weights, since {source} bring no clear gain: {figures}.")
    queries = [(search.query, search.labelled) for search, _ in trials]
    ranker = with_priors(fit(examples, epochs=14, members=_MEMBERS))
    return Verdict(ranker, log, queries, f"The ranker learned from {source}: {figures}.")
