"""The facts about each (query, film) that the text ranker weighs.

They are filled in as rows of one matrix. A pool is small, so the cost lies in the number of numpy calls.
"""

import numpy as np
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cdist

from hybrid.model.arrays import Floats
from hybrid.model.record import TITLE_BYTES
from hybrid.search.feature_table import AT, FEATURES, PRIOR
from hybrid.search.intent import without_chatter
from hybrid.search.pool import Pool
from hybrid.search.query import PHRASE, TITLE_WORD, WORD, Query
from hybrid.text.fields import Field
from hybrid.text.titles import without_article

_WORDING = PRIOR * np.array([f.part == "title match" or f.name.startswith("BM25") for f in FEATURES])
_BM25, _LEADER, _CONTEXT = AT["BM25 in title"], AT["cosine to the leader"], AT["query weight"]
_BM25_WEIGHTS = np.array([2, 1, 0, 1, 1, 1, 1, 1], np.float32)  # by field


def features(query: Query, pool: Pool, impacts: Floats) -> Floats:
    """films x FEATURES."""
    rows = np.zeros((len(FEATURES), len(pool)), np.float32)
    if not len(pool):
        return rows.T
    # words x films: whether the film has the word in any field
    anywhere = np.sign(impacts[: query.word_slots].sum(axis=1))
    if query.shares:
        _match_terms(rows, query, pool, impacts, anywhere)
    if query.words and not query.broad:
        _match_title(rows, query, pool)
        _bm25(rows, query, pool, impacts)
    _match_numbers(rows, query, pool)
    if query.vector is not None:
        rows[AT["cosine"]] = pool.vectors @ query.vector
    if query.topicality:
        rows[AT["wording for a topic"]] = query.topicality * (_WORDING @ rows)
        # Until somebody likes a film, there is only its own word for what it is about.
        rows[AT["cosine for a topic"]] = query.topicality * rows[AT["cosine"]] * (1 - 0.6 * pool.unliked)
    rows[AT["prior"] : AT["title length"] + 1] = pool.standing
    if query.votes:
        rows[AT["wanted by similar queries"] : _LEADER] = query.votes.of(pool.serials)
    if not query.broad:
        _compare_with_leader(rows, query, pool, impacts, anywhere)
    return rows.T


def _match_terms(rows: Floats, query: Query, pool: Pool, impacts: Floats, anywhere: Floats) -> None:
    shares = np.array(query.shares, np.float32).T
    sums = (shares @ impacts.reshape(len(impacts), -1)).reshape(len(shares), len(Field), -1)
    np.minimum(sums[:TITLE_WORD].reshape(_BM25, -1), 1.5, out=rows[:_BM25])
    if words := query.word_slots:
        weights = shares[WORD, :words]
        rows[AT["first word"]], rows[AT["last word"]] = anywhere[0], anywhere[-1]
        rows[AT["words counted alike"]] = anywhere.sum(axis=0) / words
        rows[AT["words anywhere"]] = weights @ anywhere
        rows[AT["words in names"]] = weights @ np.sign(impacts[:words, : Field.TAGS].sum(axis=1))
    if query.facts and query.people:
        rest = max(1 - query.facts, 0.1)  # the share of the query that could be a name
        has_person = np.minimum(sums[WORD, Field.PEOPLE] / rest, 1) ** 2
        asked = min(1.5 * query.people / rest, 1) / query.facts
        rows[AT["genre and year asked of a person"]] = asked * has_person * sums[WORD, Field.FACTS]
    if query.is_excerpt:
        rows[AT["title holds every character"]] = sums[PHRASE, : Field.ALIAS + 1].max(axis=0) > 0.99
    rows[AT["title covered"]] = covered = np.minimum(sums[TITLE_WORD, Field.TITLE] / pool.title_idfs, 1)
    rows[AT["title and query cover each other"]] = covered * covered * sums[WORD, Field.TITLE]


def _bm25(rows: Floats, query: Query, pool: Pool, impacts: Floats) -> None:
    """Each field has its own IDF: "love" is telling in a plot, and hardly so in a title."""
    by_field = np.einsum("wf,wfn->fn", query.field_idfs, impacts[: query.word_slots])
    by_field[Field.TITLE] *= pool.title_norms
    rows[_BM25 : AT["BM25"]] = by_field / (by_field.max(axis=1, keepdims=True) + 1e-6)
    total = _BM25_WEIGHTS @ by_field
    ordered = np.sort(total)
    rows[AT["BM25"]] = np.log1p(total)
    rows[AT["BM25 against the best"]] = total / (ordered[-1] + 1e-6)
    rows[AT["BM25 place"]] = np.log(len(total) + 1 - ordered.searchsorted(total, "right"))


def _match_title(rows: Floats, query: Query, pool: Pool) -> None:
    words = without_chatter(query.words)
    typed = "".join(without_article(words)).encode()[:TITLE_BYTES]
    alike = cdist([typed], pool.title_list, scorer=Indel.normalized_similarity)[0]
    rows[AT["title spelled alike"]] = alike * alike
    at = np.strings.find(pool.titles, typed)
    rows[AT["title holds the query"]] = at >= 0
    rows[AT["title starts with the query"]] = at == 0


def _match_numbers(rows: Floats, query: Query, pool: Pool) -> None:
    if query.year:
        rows[AT["years apart"]] = np.log1p(np.minimum(np.abs(pool.years - query.year), 20))
    if query.sequel:
        rows[AT["same sequel"]] = same = np.maximum(pool.sequels, 1) == query.sequel
        rows[AT["other sequel"]] = (pool.sequels > 0) & ~same


def _compare_with_leader(rows: Floats, query: Query, pool: Pool, impacts: Floats, anywhere: Floats) -> None:
    """What resembles the best match is often its sequel or its remake."""
    first = PRIOR[:_LEADER] @ rows[:_LEADER]
    order = (-first).argsort(kind="stable")
    leader, second = order[0], order[min(1, len(order) - 1)]
    titles, title = pool.title_list, pool.title_list[leader]
    shared = cdist([title], titles, scorer=Prefix.similarity, dtype=np.float32)[0]
    weights = np.array([shares[WORD] for shares in query.shares[: query.word_slots]], np.float32)
    in_title = impacts[: query.word_slots, Field.TITLE]
    in_leader = weights * in_title[:, leader]
    words, title_words = rows[AT["words anywhere"]], rows[AT["words in title"]]
    rows[_LEADER:_CONTEXT] = (
        pool.vectors @ pool.vectors[leader],
        np.minimum(shared / max(min(len(title), 8), 1), 1) ** 2 * query.naming**0.5,
        (weights - weights * anywhere[:, leader]) @ anywhere,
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
        query.is_rerank,
        len(query.words) / 5,
        query.naming,
        query.people,
        bool(query.sequel or query.year),
        rows[AT["title covered"], leader],
        rows[AT["behind the leader"], second],
    )
