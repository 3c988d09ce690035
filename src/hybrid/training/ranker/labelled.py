"""Judgments and clicks in one shape: a query, and what is known of its films."""

import math
from typing import NamedTuple

from hybrid.analysis.query_keys import query_key
from hybrid.schema.dataset import Dataset, Judged
from hybrid.training.ranker.click_model import weigh_clicks


class Labelled(NamedTuple):
    query: str
    grades: dict[int, float]  # 0 to 1
    evidence: dict[int, float] | None = None  # from clicks: what they add to the log odds of being relevant

    def votes(self) -> dict[int, float]:
        """From 1 for a film that was surely wanted to -1 for one that surely was not."""
        if self.evidence is None:
            return {film: grade or -1.0 for film, grade in self.grades.items()}
        return {film: math.tanh(evidence / 4) for film, evidence in self.evidence.items()}


def labelled_queries(dataset: Dataset) -> tuple[list[Labelled], list[str]]:
    """With notes on them. Where a query has both judgments and clicks, its judgments stand."""
    judged = [_scaled(entry) for entry in dataset.judgments if any(g > 0 for g in entry.grades.values())]
    clicked, seen = weigh_clicks(dataset.clicks)
    notes = []
    if len(seen) > 1:
        at = min(len(seen), 10)
        notes.append(
            f"In the click log, position {at} is looked at {seen[at - 1]:.0%} as often as the first."
        )
    elif dataset.clicks and not clicked:
        notes.append("The click log has no search with a click, so the ranker does not use it.")
    taken = {query_key(entry.query) for entry in judged}
    return judged + [Labelled(query, *found) for query, found in clicked.items() if query not in taken], notes


def _scaled(judged: Judged) -> Labelled:
    best = max(judged.grades.values())
    return Labelled(judged.query, {film: max(grade, 0) / best for film, grade in judged.grades.items()})
