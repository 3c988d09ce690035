"""Builds the log of past queries."""

from collections.abc import Sequence

import numpy as np

from hybrid.analysis.analyzer import handle
from hybrid.query.log import PAIR_WEIGHT, QueryLog, grams
from hybrid.schema.arrays import Blobs, Lookup, Rows
from hybrid.schema.movie import Movie
from hybrid.search.model import Model
from hybrid.training.ranker.labelled import Labelled
from hybrid.training.vectors.pairs import term_matrix

_MOST_VOTES = 60  # of one query


def query_log(model: Model, movies: Sequence[Movie], labels: Sequence[Labelled]) -> QueryLog:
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
    doc_ids, columns = np.unique(
        np.array([film for cast in votes for film, _ in cast], np.int32), return_inverse=True
    )
    handles = [handle(movies[doc_id].id) for doc_id in doc_ids.tolist()]
    return QueryLog(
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
        doc_ids,
        Blobs.of([term.encode() for term in handles]),
        model.vocabulary.lookup.find(handles),
    )
