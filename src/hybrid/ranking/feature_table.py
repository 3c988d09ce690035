"""The text ranker's features: their order, their names in an explanation, and their hand-set weights."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hybrid.analysis.fields import Field
from hybrid.ranking.scorer import Scorer


class Feature(NamedTuple):
    name: str
    part: str  # what an explanation calls it
    prior: float  # its weight before any training
    is_trained: bool = True


_PARTS = ["title match"] * 3 + [
    "cast and crew",
    "character match",
    "tag match",
    "genre and year",
    "plot match",
]
_BY_FIELD = {  # title, alias, series, people, characters, tags, facts, plot; 0 where no term is of that kind
    "words": [3.0, 2.0, 2.0, 1.0, 1.0, 0.6, 2.5, 1.4],
    "phrases": [1.5, 1.0, 0.0, 0.0, 1.0, 0.5, 0.0, 0.5],
    "whole": [1.0, 1.0, 1.0, 3.5, 0.0, 0.5, 0.0, 0.0],
}
# Training's queries are short and have no embedding, so these keep their weights, which are in log-odds.
_UNTRAINED = [
    ("embedding for a topic", "pretrained encoder", 2.0),
    ("described meaning", "pretrained encoder", 1.25),
    ("described topics", "similar meaning", 2.0),
    ("described words", "words matched", 5.0),
    ("described words in the title", "words matched", -2.5),
    ("described characters", "character match", 3.0),
    ("described genres", "genre and year", 0.2),
    ("described people", "cast and crew", 3.0),
    ("years from the period described", "remembered period", -1.2),
    ("described and widely seen", "popularity", 4.0),
    ("described and famous", "popularity", 6.0),
    ("described and stuffed", "repeats its keywords", -12.0),
    ("described so before", "chosen for similar searches", 8.0),
]
FEATURES = [
    *(
        Feature(f"{kind} in {field.name.lower()}", _PARTS[field], priors[field])
        for kind, priors in _BY_FIELD.items()
        for field in Field
        if priors[field]
    ),
    Feature("BM25", "words matched", 0.4),
    Feature("BM25 against the best", "words matched", 1.5),
    Feature("BM25 place", "words matched", -0.3),
    Feature("words anywhere", "words matched", 2.0),
    Feature("words in names", "words matched", 1.5),
    Feature("title covered", "title match", 1.5),
    Feature("title spelled alike", "title match", 1.0),
    Feature("title holds the query", "title match", 1.0),
    Feature("title starts with the query", "title match", 0.5),
    Feature("title holds every character", "part of the title", 12.0),
    # A film about robots need not be called "Robots".
    Feature("wording for a topic", "words matched", -0.7),
    Feature("years apart", "genre and year", -0.5),
    Feature("genre and year asked of a person", "genre and year", 4.0),
    Feature("same sequel", "sequel number", 0.5),
    Feature("other sequel", "sequel number", -0.3),
    Feature("cosine", "similar meaning", 3.0),
    Feature("cosine for a topic", "similar meaning", 16.0),
    Feature("prior", "popularity", 3.5),
    Feature("quality", "rating", 0.05),
    Feature("recency", "recent release", 0.3),
    Feature("unliked", "nobody likes it", -1.5),
    Feature("stuffed", "repeats its keywords", -12.0),
    Feature("wanted by similar queries", "chosen for similar searches", 4.0),
    Feature("passed over by similar queries", "chosen for similar searches", -1.0),
    Feature("verdict of similar queries", "chosen for similar searches", 0.5),
    Feature("nearest query's likeness", "chosen for similar searches", 0.0),
    # From here on a film is compared with the leader: the best candidate by the features above.
    Feature("cosine to the leader", "like the best match", 1.5),
    Feature("title starts like the leader's", "like the best match", 1.0),
    Feature("words of the leader's title", "like the best match", 0.5),
    # The same for every film, so it counts only through the hidden layer.
    Feature("films were given", "baseline", 0.0),
    *(Feature(*feature, is_trained=False) for feature in _UNTRAINED),
]
NAMES = [feature.name for feature in FEATURES]
PRIOR = Scorer.of({feature.name: feature.prior for feature in FEATURES})
FROM_LOG = np.array([feature.part == "chosen for similar searches" for feature in FEATURES])
AT = {feature.name: at for at, feature in enumerate(FEATURES)}
BY_FIELD = np.flatnonzero([*_BY_FIELD.values()])  # the first features, as places in kinds x fields


def with_priors(ranker: Scorer) -> Scorer:
    """With the untrained features at their hand-set weights, and out of the hidden layer."""
    trained = np.array([feature.is_trained for feature in FEATURES])
    linear, hidden = np.where(trained, ranker.linear, PRIOR.linear), ranker.hidden * trained[:, None]
    return replace(ranker, linear=linear, hidden=hidden)
