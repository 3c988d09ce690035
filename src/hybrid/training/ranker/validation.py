"""Did the labels help? Asked of queries that training never saw."""

from collections.abc import Sequence

import numpy as np

from hybrid.ranking.feature_table import FROM_LOG
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Floats
from hybrid.training import bpr
from hybrid.training.ranker.click_model import log_likelihoods
from hybrid.training.ranker.examples import Search, by_search, clicks_against

_CLEAR = 1.65  # standard errors: luck gives as much one time in twenty
_LEAST_CHANGE = 0.005  # in log likelihood; two rankers that both explain nothing differ by less
_FEWEST = 20  # queries of one kind to judge by


def check(trials: Sequence[tuple[Search, Scorer]], before: Scorer) -> tuple[bool, str]:
    """Each search comes with a ranker that was trained without it.

    Tells whether those are clearly better than `before` by judgments or clicks, and worse by neither.
    Also gives the figures, in words.
    """
    gains, figures = [], []
    if len(judged := [trial for trial in trials if not trial[0].labelled.evidence]) >= _FEWEST:
        old = np.array([bpr.ndcg(before, _without_log(search).example()) for search, _ in judged])
        new = np.array([bpr.ndcg(after, search.example()) for search, after in judged])
        gains.append(_standard_errors(new - old))
        figures.append(
            f"nDCG@10 on {len(judged):,} held-out queries went from {old.mean():.3f} to {new.mean():.3f}"
        )
    if len(clicked := [trial for trial in trials if trial[0].labelled.evidence]) >= _FEWEST:
        change = _click_likelihoods(clicked) - _click_likelihoods(
            [(_without_log(search), before) for search, _ in clicked]
        )
        gains.append(_standard_errors(change) if abs(change.mean()) > _LEAST_CHANGE else 0.0)
        figures.append(
            f"the clicks of {len(clicked):,} held-out queries got {np.exp(change.mean()):.2f} times as likely"
        )
    return max(gains) > _CLEAR and min(gains) > -_CLEAR, ", and ".join(figures)


def _without_log(search: Search) -> Search:
    """As a model without past queries sees it."""
    return search._replace(features=search.features * ~FROM_LOG)


def _click_likelihoods(trials: Sequence[tuple[Search, Scorer]]) -> Floats:
    """Only the films shown count, or any log would seem to help by teaching what was shown."""
    searches = [search for search, _ in trials]
    scores = [ranker.score(search.features) for search, ranker in trials]
    likelihoods = log_likelihoods(*clicks_against(searches, scores))
    return np.array([own.sum() for own in by_search(searches, likelihoods)])


def _standard_errors(changes: np.ndarray) -> float:
    return float(changes.mean() / (changes.std() / len(changes) ** 0.5 + 1e-9))
