"""The features that have no hand-set weight. They are computed only for a ranker that labels have trained."""

import numpy as np

from hybrid.query.parsed import Query
from hybrid.ranking.feature_table import AT
from hybrid.schema.arrays import Floats


def of_words(rows: Floats, anywhere: Floats, bm25: Floats | None) -> None:
    """`anywhere` is words x films, whether the film has the word; `bm25` is fields x films."""
    rows[AT["first word"]], rows[AT["last word"]] = anywhere[0], anywhere[-1]
    rows[AT["words counted alike"]] = np.add.reduce(anywhere) / len(anywhere)
    if bm25 is not None:
        rows[AT["BM25 in title"] : AT["BM25"]] = bm25 / (np.maximum.reduce(bm25, 1, keepdims=True) + 1e-6)


def of_pool(rows: Floats, query: Query, first: Floats, weights: Floats, anywhere: Floats) -> None:
    """`first` holds the scores that choose the leader, and `weights` each word's share of the query."""
    order = (-first).argsort(kind="stable")
    leader, second = order.item(0), order.item(min(1, len(order) - 1))
    words, title_words = rows[AT["words anywhere"]], rows[AT["words in title"]]
    priors, recency = rows[AT["prior"]], rows[AT["recency"]]
    rows[AT["words that the leader lacks"]] = (weights - weights * anywhere[:, leader]).dot(anywhere)
    rows[AT["behind the leader"] : AT["query weight"]] = (
        np.log1p(first[leader] - first),
        np.log1p(order.argsort().astype(np.float32)),
        words[words.argmax()] - words,
        title_words[title_words.argmax()] - title_words,
        priors[leader] - priors,
        recency - recency[leader],
    )
    rows[AT["query weight"] :].T[:] = (
        query.weight / 20,
        query.is_rerank,
        len(query.words) / 5,
        query.naming,
        query.people,
        bool(query.sequel or query.year),
        rows.item(AT["title covered"], leader),
        rows.item(AT["behind the leader"], second),
    )
