"""The facts about each (query, film) that the text ranker weighs.

They are filled in as rows of one matrix. The cost lies in the number of numpy calls.
"""

from itertools import repeat

import numpy as np
from rapidfuzz.distance import Indel, Prefix

from hybrid.analysis.fields import FIELDS, Field
from hybrid.analysis.titles import without_article
from hybrid.query.intent import without_chatter
from hybrid.query.parsed import PHRASE, TITLE_WORD, WORD, ParsedQuery
from hybrid.ranking import description_features
from hybrid.ranking.feature_table import AT, BY_FIELD, FEATURES, PRIOR
from hybrid.schema.arrays import Floats
from hybrid.schema.record import TITLE_BYTES
from hybrid.store.candidates import Candidates

_WORDING = PRIOR.linear * np.array([f.part == "title match" or f.name.startswith("BM25") for f in FEATURES])
_BM25_WEIGHTS = np.array([2, 1, 0, 1, 1, 1, 1, 1], np.float32)  # by field
_ANYWHERE_AND_NAMES = np.array([[1] * FIELDS, [field < Field.TAGS for field in Field]], np.float32)
_TITLE = int(Field.TITLE)
_ROUNDING = 1e-4  # scores this close share a place
_SERIES_START = 8  # bytes that two titles must share to look fully like one series
# numpy takes as long to convert a Python float as to compute a row.
_ONE, _MOST_IMPACT = np.array(1, np.float32), np.array(1.5, np.float32)


def features(
    query: ParsedQuery, films: Candidates, impacts: Floats, meanings: Floats | None = None
) -> Floats:
    """films x FEATURES. `meanings` are the z-scores of the films' embeddings against the query's."""
    rows = np.zeros((len(FEATURES), len(films.records)), np.float32)
    if not films.records:
        return rows.T
    if query.description:
        description_features.fill(rows, query, query.description, films, impacts, meanings)
        return rows.T
    words = impacts[: query.word_clauses]
    has_word = np.sign(_ANYWHERE_AND_NAMES @ words)  # words x (anywhere, in names) x films
    shares = np.array([each.shares for each in query.clauses], np.float32).reshape(-1, TITLE_WORD + 1).T
    weights = shares[WORD, : len(words)]
    if query.clauses:
        sums = shares.dot(impacts.reshape(len(impacts), -1))
        _match_terms(rows, query, films, sums.reshape(len(shares), FIELDS, -1))
    if len(words):
        found = weights.dot(has_word.reshape(len(words), -1))
        rows[AT["words anywhere"] : AT["words in names"] + 1] = found.reshape(2, -1)
    if query.words and not query.broad:
        _match_title(rows, query, films)
        _bm25(rows, query, films, words)
    _match_numbers(rows, query, films)
    rows[AT["prior"] : AT["stuffed"] + 1] = films.standing
    _match_meaning(rows, query, films, meanings)
    if query.votes:
        rows[AT["wanted by similar queries"] : AT["cosine to the leader"]] = query.votes.of(films.doc_ids)
    if not query.broad:
        _compare_with_leader(
            rows, query, films, int(PRIOR.linear.dot(rows).argmax()), weights, words[:, _TITLE]
        )
    if query.is_rerank:
        rows[AT["films were given"]] = 1
    return rows.T


def _match_terms(rows: Floats, query: ParsedQuery, films: Candidates, sums: Floats) -> None:
    """`sums` is kinds x fields x films: the share of the query that is found."""
    np.minimum(sums.reshape(-1, len(films)).take(BY_FIELD, axis=0), _MOST_IMPACT, out=rows[: len(BY_FIELD)])
    if query.facts and query.people:
        rest = max(1 - query.facts, 0.1)  # the share of the query that could be a name
        has_person = np.minimum(sums[WORD, Field.PEOPLE] / rest, _ONE) ** 2
        asked = min(1.5 * query.people / rest, 1) / query.facts
        rows[AT["genre and year asked of a person"]] = asked * has_person * sums[WORD, Field.FACTS]
    if query.is_excerpt:
        rows[AT["title holds every character"]] = sums[PHRASE, : Field.ALIAS + 1].max(axis=0) > 0.99
    rows[AT["title covered"]] = np.minimum(sums[TITLE_WORD, _TITLE] / films.title_idfs, _ONE)


def _bm25(rows: Floats, query: ParsedQuery, films: Candidates, words: Floats) -> None:
    """Each field has its own IDF: "love" is telling in a plot, and not in a title."""
    by_field: Floats = (query.field_idfs.T[:, None] @ words.swapaxes(0, 1))[:, 0]
    by_field[_TITLE] *= films.title_norms
    total = _BM25_WEIGHTS.dot(by_field)
    falling = -total
    falling.sort()
    rows[AT["BM25"]] = np.log1p(total)
    rows[AT["BM25 against the best"]] = total / (1e-6 - falling.item(0))
    rows[AT["BM25 place"]] = np.log1p(falling.searchsorted(-_ROUNDING - total).astype(np.float32))


def _match_title(rows: Floats, query: ParsedQuery, films: Candidates) -> None:
    typed = "".join(without_article(without_chatter(query.words))).encode()[:TITLE_BYTES]
    alike = np.fromiter(map(Indel.normalized_similarity, repeat(typed), films.titles), np.float32)
    rows[AT["title spelled alike"]] = alike * alike
    holds, starts = rows[AT["title holds the query"]].data, rows[AT["title starts with the query"]].data
    for film, title in enumerate(films.titles):
        if (at := title.find(typed)) >= 0:
            holds[film], starts[film] = 1, at == 0


def _match_numbers(rows: Floats, query: ParsedQuery, films: Candidates) -> None:
    if query.year:
        rows[AT["years apart"]] = np.log1p(abs(films.number("year") - query.year).clip(max=20))
    if query.sequel:
        sequels = films.number("sequel")
        rows[AT["same sequel"]] = same = np.maximum(sequels, _ONE) == query.sequel
        rows[AT["other sequel"]] = (sequels > 0) & ~same


def _match_meaning(rows: Floats, query: ParsedQuery, films: Candidates, meanings: Floats | None) -> None:
    if query.vector is not None:
        rows[AT["cosine"]] = films.vectors.dot(query.vector)
    if topicality := query.topicality:
        rows[AT["wording for a topic"]] = topicality * _WORDING.dot(rows)
        # Until somebody likes a film, there is only its own word for what it is about.
        trust = topicality - 0.6 * topicality * rows[AT["unliked"]]
        rows[AT["cosine for a topic"]] = trust * rows[AT["cosine"]]
    if meanings is not None:
        rows[AT["embedding for a topic"]] = max(topicality, 0.5) * (1 - 0.6 * rows[AT["unliked"]]) * meanings


def _compare_with_leader(
    rows: Floats, query: ParsedQuery, films: Candidates, leader: int, weights: Floats, in_title: Floats
) -> None:
    """What resembles the best match is often its sequel or its remake."""
    rows[AT["cosine to the leader"]] = films.vectors.dot(films.vectors[leader])
    if query.naming and (start := films.titles[leader][:_SERIES_START]):
        shared = np.fromiter(map(Prefix.similarity, repeat(start), films.titles), np.float32)
        rows[AT["title starts like the leader's"]] = shared * shared * (query.naming**0.5 / len(start) ** 2)
    shared = (weights * in_title[:, leader]).dot(in_title)
    rows[AT["words of the leader's title"]] = shared / (shared.item(leader) + 1e-6)
