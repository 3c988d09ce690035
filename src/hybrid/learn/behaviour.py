"""What people chose, as labelled queries and as pairs for the vectors."""

import numpy as np
from numpy.random import Generator

from hybrid.catalog.dataset import Dataset, Judged, Ratings
from hybrid.learn.clicks import Labelled, label_clicks
from hybrid.learn.vectors.pairs import Pairs, term_matrix
from hybrid.learn.vectors.stages import Stages
from hybrid.search.query import Query
from hybrid.text.normalize import runs

_PASSES, _MAX_PAIRS = 2, 80_000
_CO_LIKED_PER_FILM = 2


def labelled_queries(dataset: Dataset) -> tuple[list[Labelled], list[str]]:
    """Judgments and clicks together, with notes. Where a query has both, its judgments stand."""
    judged = [_scaled(entry) for entry in dataset.judgments if any(g > 0 for g in entry.grades.values())]
    clicked, seen = label_clicks(dataset.clicks)
    notes = []
    if len(seen) > 1:
        at = min(len(seen), 10)
        notes.append(
            f"In the click log, position {at} is looked at {seen[at - 1]:.0%} as often as the first."
        )
    elif dataset.clicks and not clicked:
        notes.append("The click log has no search with a click, so the ranker does not use it.")
    taken = {" ".join(runs(entry.query)) for entry in judged}
    return judged + [entry for entry in clicked if entry.query not in taken], notes


def _scaled(judged: Judged) -> Labelled:
    best = max(judged.grades.values())
    return Labelled(judged.query, {film: max(grade, 0) / best for film, grade in judged.grades.items()}, {})


def chosen_pairs(
    stages: Stages, queries: list[tuple[Query, Labelled]], terms: int, random: Generator
) -> list[Pairs]:
    """Each query with the films it wanted, drawn in proportion to their grades."""
    links = [
        (at, film, grade)
        for at, (_, labelled) in enumerate(queries)
        for film, grade in labelled.grades.items()
        if grade > 0 and film < stages.size
    ]
    if not links:
        return []
    rows, films, grades = map(np.array, zip(*links, strict=True))
    chances = grades / np.sqrt(np.bincount(rows, grades))[rows]
    drawn = random.choice(
        len(links), min(_PASSES * int(grades.sum() + 1), _MAX_PAIRS), p=chances / chances.sum()
    )
    matrix = term_matrix((query.embedded for query, _ in queries), terms)[:, stages.terms]
    return [Pairs.of(matrix[rows[drawn]], films[drawn])]


def co_liked_pairs(stages: Stages, ratings: Ratings | None, random: Generator) -> list[Pairs]:
    """One film's words as a query for another that the same person liked at about the same time."""
    if ratings is None:
        return []
    liked = ((ratings.stars >= 4) & (ratings.films < stages.size)).nonzero()[0]
    if len(liked) < 2:
        return []
    first = random.integers(
        len(liked) - 1, size=min(_CO_LIKED_PER_FILM * stages.size, len(liked), _MAX_PAIRS)
    )
    second = liked[np.minimum(first + random.integers(1, 6, len(first)), len(liked) - 1)]
    is_pair = ratings.users[liked[first]] == ratings.users[second]
    films = ratings.films[second[is_pair]].astype(np.int64)
    return [Pairs.of(stages.bags.body[ratings.films[liked[first[is_pair]]]], films)]
