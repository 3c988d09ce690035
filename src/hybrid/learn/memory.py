"""Builds the memory of past queries."""

from collections.abc import Sequence

import numpy as np

from hybrid.catalog.movie import Movie
from hybrid.learn.labelled import Labelled
from hybrid.learn.vectors.pairs import term_matrix
from hybrid.model.arrays import Blobs, Lookup, Rows
from hybrid.model.memory import PAIR_WEIGHT, Memory, grams
from hybrid.model.model import Model
from hybrid.text.analyzer import handle

_MOST_VOTES = 60  # of one query


def remember(model: Model, movies: Sequence[Movie], labels: Sequence[Labelled]) -> Memory:
    numbers: dict[str, int] = {}
    asked = [
        [numbers.setdefault(gram, len(numbers)) for gram in grams(model.analyzer.words(labelled.query))]
        for labelled in labels
    ]
    matrix = term_matrix(asked, len(numbers))
    # Smoothed, so that a word is telling among twenty queries as it is among thousands.
    idf = np.log((len(labels) + 100) / (matrix.sum(axis=0) + 1)) * [
        PAIR_WEIGHT if " " in g else 1 for g in numbers
    ]
    matrix = matrix * idf
    postings = (matrix / np.sqrt((matrix * matrix).sum(axis=1) + 1e-9)[:, None]).tocsc()

    votes = [sorted(labelled.votes().items(), key=lambda vote: -vote[1])[:_MOST_VOTES] for labelled in labels]
    serials, columns = np.unique(
        np.array([film for cast in votes for film, _ in cast], np.int32), return_inverse=True
    )
    handles = [handle(movies[serial].id) for serial in serials.tolist()]
    return Memory(
        Lookup.of(numbers),
        idf.astype(np.float32),
        Rows(
            postings.indptr.astype(np.int64),
            postings.indices.astype(np.int32),
            postings.data.astype(np.float32),
        ),
        Rows(
            np.cumsum([0, *map(len, votes)]),
            columns.astype(np.int32),
            np.array([vote for cast in votes for _, vote in cast], np.float32),
        ),
        serials,
        Blobs.of([term.encode() for term in handles]),
        model.vocabulary.lookup.find(handles),
    )
