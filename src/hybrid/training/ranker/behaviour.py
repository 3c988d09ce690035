"""What people chose, as pairs to tune the vectors on."""

import numpy as np
from numpy.random import Generator

from hybrid.personal.taste import LIKED
from hybrid.query.parsed import ParsedQuery
from hybrid.schema.dataset import Ratings
from hybrid.training.ranker.labelled import Labelled
from hybrid.training.vectors.pairs import Pairs, term_matrix
from hybrid.training.vectors.stages import Stages

_PASSES, _MAX_PAIRS = 2, 80_000
_CO_LIKED_PER_FILM = 2


def chosen_pairs(
    stages: Stages, queries: list[tuple[ParsedQuery, Labelled]], terms: int, random: Generator
) -> list[Pairs]:
    """Each query with the films it wanted, drawn in proportion to their grades."""
    links = [
        (at, film, grade)
        for at, (_, labelled) in enumerate(queries)
        for film, grade in labelled.votes().items()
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
    liked = ((ratings.stars >= LIKED) & (ratings.films < stages.size)).nonzero()[0]
    if len(liked) < 2:
        return []
    first = random.integers(
        len(liked) - 1, size=min(_CO_LIKED_PER_FILM * stages.size, len(liked), _MAX_PAIRS)
    )
    second = liked[np.minimum(first + random.integers(1, 6, len(first)), len(liked) - 1)]
    is_pair = ratings.users[liked[first]] == ratings.users[second]
    films = ratings.films[second[is_pair]].astype(np.int64)
    return [Pairs.of(stages.bags.body[ratings.films[liked[first[is_pair]]]], films)]
