"""Reads what release 0.2 stored, as if this release had stored it."""

from typing import Any

_RENAMED = {"serials": "doc_ids"}


# Its rankers kept their weights by position. After a colon stands a feature's usual value, at which it is
# held now that it is gone.
_TEXT_FEATURES = """
    words in title, words in alias, words in series, words in people, words in characters, words in tags,
    words in facts, words in plot, phrases in title, phrases in alias, phrases in series, phrases in people,
    phrases in characters, phrases in tags, phrases in facts, phrases in plot, whole in title, whole in alias,
    whole in series, whole in people, whole in characters, whole in tags, whole in facts, whole in plot,
    BM25 in title: 0.2, BM25 in alias, BM25 in series, BM25 in people: 0.1, BM25 in characters: 0.2,
    BM25 in tags: 0.2, BM25 in facts: 0.1, BM25 in plot: 0.3, BM25, BM25 against the best, BM25 place,
    first word: 0.5, last word: 0.5, words counted alike: 0.5, words anywhere, words in names, title covered,
    title and query cover each other, title spelled alike, title holds the query, title starts with the query,
    title holds every character, wording for a topic, years apart, genre and year asked of a person,
    same sequel, other sequel, cosine, cosine for a topic, prior, quality, recency, unliked, stuffed,
    title length: 1.3, wanted by similar queries, passed over by similar queries, verdict of similar queries,
    met by similar queries: 0.3, nearest query's likeness, cosine to the leader,
    title starts like the leader's, words that the leader lacks, words of the leader's title,
    behind the leader: 2.5, places behind the leader: 2.8, fewer words than the best: 0.4,
    fewer title words than the best: 0.5, less known than the leader: 0.2, newer than the leader,
    query weight: 0.7, films were given, query length: 0.7, query names a title: 0.4,
    query names a person: 0.1, query has a number: 0.2, leader's title covered: 0.9, leader's lead: 1.5
"""
_TASTE_FEATURES = """
    bpr, als, als lately, genres, era, popularity, likes, mean stars, earliness, als cosine, follows, year,
    newer, older, mainstream, visitor
"""


def _upgrade_model(model: dict[str, Any]) -> None:
    model["ranker"] |= _named(_TEXT_FEATURES)
    if model["taste"]["example_users"]:
        model["taste_ranker"] = model["taste"]["scorer"] | _named(_TASTE_FEATURES)
    if log := model["memory"]:
        model["query_log"] = log | {"doc_ids": log["serials"]}


def _named(features: str) -> dict[str, Any]:
    entries = [entry.strip().partition(": ") for entry in features.split(",")]
    return {"features": [name for name, _, _ in entries], "usual": [float(it or 0) for *_, it in entries]}


def upgrade(header: Any) -> Any:
    """The header of a bundle, in today's names."""
    if isinstance(header, dict) and "ranker" in header and "speller" in header:
        _upgrade_model(header)
    if not isinstance(header, dict):
        return header
    return {_RENAMED.get(name, name): upgrade(value) for name, value in header.items()}
