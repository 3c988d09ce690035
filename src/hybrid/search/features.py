"""The facts about each (query, film) that the ranker weighs."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cdist

from hybrid.model.arrays import Floats
from hybrid.model.record import TITLE_BYTES
from hybrid.search.intent import without_chatter
from hybrid.search.pool import Pool
from hybrid.search.query import PHRASE, TITLE_WORD, WORD, Query
from hybrid.text.fields import Field
from hybrid.text.titles import without_article


class Feature(NamedTuple):
    name: str
    part: str  # what an explanation calls it
    prior: float  # its weight before any training


_PARTS = ["title match"] * 3 + [
    "cast and crew",
    "character match",
    "tag match",
    "genre and year",
    "plot match",
]
_BY_FIELD = {  # title, alias, series, people, characters, tags, facts, plot
    "words": [3.5, 2.0, 2.0, 1.0, 1.0, 0.6, 2.5, 1.3],
    "phrases": [1.5, 1.0, 0.0, 0.0, 1.0, 0.5, 0.0, 0.5],
    "whole": [1.0, 1.0, 1.0, 3.5, 0.0, 0.5, 0.0, 0.0],
}
FEATURES = [
    *(
        Feature(f"{kind} in {field.name.lower()}", _PARTS[field], priors[field])
        for kind, priors in _BY_FIELD.items()
        for field in Field
    ),
    Feature("words anywhere", "words matched", 3.0),
    Feature("words in names", "words matched", 1.5),
    Feature("title covered", "title match", 1.5),
    Feature("title and query cover each other", "title match", 1.0),
    Feature("title spelled alike", "title match", 1.0),
    Feature("title holds the query", "title match", 1.0),
    Feature("title starts with the query", "title match", 0.5),
    Feature("title holds every character", "part of the title", 12.0),
    Feature("title for a topic", "title match", -0.6),  # a film about robots need not be called "Robots"
    Feature("years apart", "genre and year", -0.5),
    Feature("genre and year asked of a person", "genre and year", 4.0),
    Feature("same sequel", "sequel number", 0.5),
    Feature("other sequel", "sequel number", -0.3),
    Feature("cosine", "similar meaning", 3.0),
    Feature("cosine for a topic", "similar meaning", 12.0),
    Feature("prior", "popularity", 3.5),
    Feature("quality", "rating", 0.05),
    Feature("recency", "recent release", 0.3),
    Feature("title length", "title match", 0.0),
    Feature("wanted by similar queries", "chosen for similar searches", 4.0),
    Feature("passed over by similar queries", "chosen for similar searches", -1.0),
    Feature("verdict of similar queries", "chosen for similar searches", 0.5),
    Feature("nearest query's likeness", "chosen for similar searches", 0.0),
    # From here on a film is compared with the leader: the pool's best by the features above.
    Feature("cosine to the leader", "like the best match", 1.5),
    Feature("title starts like the leader's", "like the best match", 1.0),
    Feature("words that the leader lacks", "words matched", 0.0),
    Feature("words of the leader's title", "like the best match", 0.5),
    Feature("behind the leader", "overall match", 0.0),
    Feature("places behind the leader", "overall match", 0.0),
    Feature("fewer words than the best", "words matched", 0.0),
    Feature("fewer title words than the best", "title match", 0.0),
    Feature("less known than the leader", "popularity", 0.0),
    Feature("newer than the leader", "recent release", 0.0),
    # The same for every film, so they count only through the hidden layer.
    Feature("query weight", "baseline", 0.0),
    Feature("query names a title", "baseline", 0.0),
    Feature("query names a person", "baseline", 0.0),
    Feature("query has a number", "baseline", 0.0),
    Feature("leader's title covered", "baseline", 0.0),
    Feature("leader's lead", "baseline", 0.0),
]
PRIOR = np.array([feature.prior for feature in FEATURES], np.float32)
FROM_MEMORY = np.array([feature.part == "chosen for similar searches" for feature in FEATURES])
_AT = {feature.name: at for at, feature in enumerate(FEATURES)}
_TITLE_PRIOR = PRIOR * np.array([feature.part == "title match" for feature in FEATURES])
_FIELDS_END, _LEADER, _CONTEXT = _AT["words anywhere"], _AT["cosine to the leader"], _AT["query weight"]


def features(query: Query, pool: Pool, impacts: Floats) -> Floats:
    """films x FEATURES."""
    rows = np.zeros((len(FEATURES), len(pool)), np.float32)
    if query.shares:
        _match_terms(rows, query, pool, impacts)
    if query.words and not query.broad:
        _match_title(rows, query, pool)
    _match_numbers(rows, query, pool)
    topical = query.topicality
    rows[_AT["title for a topic"]] = topical * (_TITLE_PRIOR @ rows)
    if query.vector is not None:
        rows[_AT["cosine"]] = cosines = pool.vectors @ query.vector
        rows[_AT["cosine for a topic"]] = cosines * topical
    rows[_AT["prior"] : _AT["title length"] + 1] = pool.standing
    if query.votes:
        rows[_AT["wanted by similar queries"] : _LEADER] = query.votes.of(pool.serials)
    if len(pool) and not query.broad:
        _compare_with_leader(rows, query, pool, impacts)
    return rows.T


def _match_terms(rows: Floats, query: Query, pool: Pool, impacts: Floats) -> None:
    shares = np.array(query.shares, np.float32).T
    sums = (shares @ impacts.reshape(len(impacts), -1)).reshape(len(shares), len(Field), -1)
    np.minimum(sums[:TITLE_WORD].reshape(_FIELDS_END, -1), 1.5, out=rows[:_FIELDS_END])
    words, weights = impacts[: query.word_slots], shares[WORD, : query.word_slots]
    named = words[:, : Field.TAGS].any(axis=1)
    rows[_AT["words anywhere"]] = weights @ (named | words[:, Field.TAGS :].any(axis=1))
    rows[_AT["words in names"]] = weights @ named
    if query.facts and query.people:
        asked = min(1.5 * query.people / max(1 - query.facts, 0.1), 1) / query.facts
        rows[_AT["genre and year asked of a person"]] = asked * sums[WORD, Field.FACTS]
    if query.is_excerpt:
        rows[_AT["title holds every character"]] = sums[PHRASE, : Field.ALIAS + 1].max(axis=0) > 0.99
    rows[_AT["title covered"]] = covered = np.minimum(sums[TITLE_WORD, Field.TITLE] / pool.title_idfs, 1)
    rows[_AT["title and query cover each other"]] = covered * covered * sums[WORD, Field.TITLE]


def _match_title(rows: Floats, query: Query, pool: Pool) -> None:
    words = without_chatter(query.words)
    typed = "".join(without_article(words)).encode()[:TITLE_BYTES]
    alike = cdist([typed], pool.title_list, scorer=Indel.normalized_similarity)[0]
    rows[_AT["title spelled alike"]] = alike * alike
    at = np.strings.find(pool.titles, typed)
    rows[_AT["title holds the query"]] = at >= 0
    rows[_AT["title starts with the query"]] = at == 0


def _match_numbers(rows: Floats, query: Query, pool: Pool) -> None:
    if query.year:
        rows[_AT["years apart"]] = np.log1p(np.minimum(np.abs(pool.years - query.year), 20))
    if query.sequel:
        rows[_AT["same sequel"]] = same = np.maximum(pool.sequels, 1) == query.sequel
        rows[_AT["other sequel"]] = (pool.sequels > 0) & ~same


def _compare_with_leader(rows: Floats, query: Query, pool: Pool, impacts: Floats) -> None:
    """What resembles the best match is often its sequel or its remake."""
    first = PRIOR[:_LEADER] @ rows[:_LEADER]
    order = (-first).argsort(kind="stable")
    leader, second = order[0], order[min(1, len(order) - 1)]
    titles, title = pool.title_list, pool.title_list[leader]
    shared = cdist([title], titles, scorer=Prefix.similarity, dtype=np.float32)[0]
    weights = np.array([shares[WORD] for shares in query.shares[: query.word_slots]], np.float32)
    anywhere, in_title = impacts[: query.word_slots].any(axis=1), impacts[: query.word_slots, Field.TITLE]
    in_leader = weights * in_title[:, leader]
    words, title_words = rows[_AT["words anywhere"]], rows[_AT["words in title"]]
    rows[_LEADER:_CONTEXT] = (
        pool.vectors @ pool.vectors[leader],
        np.minimum(shared / max(min(len(title), 8), 1), 1) ** 2 * query.naming**0.5,
        (weights * ~anywhere[:, leader]) @ anywhere,
        in_leader @ in_title / (in_leader.sum() + 1e-6),
        np.log1p(first[leader] - first),
        np.log1p(order.argsort()),
        words.max() - words,
        title_words.max() - title_words,
        pool.priors[leader] - pool.priors,
        pool.recency - pool.recency[leader],
    )
    rows[_CONTEXT:].T[:] = (
        query.weight / 20,
        query.naming,
        query.people,
        bool(query.sequel or query.year),
        rows[_AT["title covered"], leader],
        rows[_AT["behind the leader"], second],
    )
