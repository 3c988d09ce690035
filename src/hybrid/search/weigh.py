"""How much does each word of a query count, and which terms satisfy it?"""

from itertools import accumulate

from hybrid.model.model import Model
from hybrid.search.intent import FILLER, Typed, fact_term, without_chatter, year_of
from hybrid.search.query import Query
from hybrid.search.reading import Reading
from hybrid.search.synonyms import Expansion
from hybrid.text import titles
from hybrid.text.analyzer import phrases, stem, whole
from hybrid.text.normalize import has_han
from hybrid.text.wordlists import MOODS

_UNKNOWN_IDF = 2.0  # a word that no film has should hardly dilute the others
_PHRASE_BOOST, _WHOLE_BOOST, _TYPED_BOOST = 0.4, 0.4, 2.0
_INITIALS_BOOST, _SYNONYM_BOOST = 2.0, 0.8


def weigh(model: Model, reading: Reading, expansion: Expansion, as_title: bool) -> Query:
    words, known = reading.words, reading.known
    query = Query(words, known, sequel=titles.sequel_number(words))
    content = [at for at, word in enumerate(words) if word not in FILLER]
    query.broad = not as_title and _is_broad(reading, content)
    query.browsing = query.broad and not content

    weights = [0.0] * len(words)
    for at in content:
        weights[at] = _weight(model, reading, expansion, at)
    query.weight = sum(weights) or 1.0
    shares = [weight / query.weight for weight in weights]
    firsts = [_add_word(model, query, expansion, words[at], reading.facts[at], shares[at]) for at in content]
    query.word_slots, query.field_idfs = len(content), model.vocabulary.idfs_by_field(firsts)

    if not query.broad:
        _add_phrases(query, reading)
        # A word of one film alone has no vector, and must not lose to the vectors of the others.
        unplaced = sum(
            shares[at] for at, term in zip(content, firsts, strict=True) if model.space.lacks(term)
        )
        query.topicality = _topicality(query) * (1 - unplaced) ** 2
        reach = [0.0, *accumulate(shares)]
        spans = {term: reach[stop] - reach[start] for term, start, stop in reading.spans}
        add_wholes(query, spans, reading.typed + expansion.typed)
    elif not _is_bare_genre(reading, content):
        add_wholes(query, {}, reading.typed[:1])  # a film added live may be called "Scary Movie"

    # "funny" alone means Comedy, and its own vector would mean films with "Funny" in the title.
    meant = dict.fromkeys([*query.boosts, *[stem(words[at]) for at in content if words[at] not in MOODS]])
    query.embedded = [known[term].number for term in meant if term in known and not _is_pair(term)]
    query.vector = model.space.embed(query.embedded)
    return query


def add_wholes(query: Query, spans: dict[str, float], typed: list[Typed]) -> None:
    """`spans` gives the share of the query that each whole title, name or tag makes."""
    query.typed = typed
    boosts = dict.fromkeys(spans, _WHOLE_BOOST) | {term: _TYPED_BOOST for one in typed for term in one.terms}
    for term, boost in boosts.items():
        query.whole_slots[term] = query.add_slot({term: boost}, (0, 0, spans.get(term, 1.0), 0))


def _is_bare_genre(reading: Reading, content: list[int]) -> bool:
    words = reading.words
    return len(content) == len(words) and not any(year_of(word) or word in MOODS for word in words)


def _is_broad(reading: Reading, content: list[int]) -> bool:
    """A bare genre means the genre, even if a film has that title. "Scary Movie" and "1917" are titles."""
    if not reading.words or not all(reading.facts[at] for at in content):
        return False
    if not content:
        return not reading.whole_match()
    title = reading.known.get(reading.typed[0].terms[0])
    return not title or not title.in_titles or _is_bare_genre(reading, content)


def _weight(model: Model, reading: Reading, expansion: Expansion, at: int) -> float:
    word, known = reading.words[at], reading.known
    if fact := reading.facts[at]:
        return max(known[fact].idf, _UNKNOWN_IDF) / reading.facts.count(fact)
    if term := known.get(stem(word)):
        return term.idf
    return model.vocabulary.rarest_idf if word in expansion.also or f"^{word}" in known else _UNKNOWN_IDF


def _add_word(
    model: Model, query: Query, expansion: Expansion, word: str, fact: str | None, share: float
) -> int:
    """Returns the number of the word's first term."""
    root, year = stem(word), year_of(word)
    term = query.known.get(root)
    terms = {} if query.broad and not year else {root: 1.0}
    if fact or year:  # only a film added live can have an unknown year
        terms[fact or fact_term(word)] = 1.0
        query.facts += share
        query.year = query.year or year
    elif term:
        query.naming += share * term.in_titles
        query.people += share * term.in_people
    elif f"^{word}" in query.known:
        terms[f"^{word}"] = _INITIALS_BOOST
    if word in expansion.also:
        terms |= dict.fromkeys(expansion.also[word], _SYNONYM_BOOST)
    query.add_slot(terms, (share, 0, 0, term.idf if term else model.vocabulary.rarest_idf))
    return query.numbers[-len(terms)]


def _add_phrases(query: Query, reading: Reading) -> None:
    core = without_chatter(reading.words)
    counted = set((phrases(core) if len(core) < len(reading.words) else None) or reading.phrases)
    for phrase in dict.fromkeys(reading.phrases):
        if phrase in reading.known or (phrase in counted and not phrase.isascii()):
            query.add_slot({phrase: _PHRASE_BOOST}, (0, (phrase in counted) / len(counted), 0, 0))
    if len(counted) > 1 and has_han("".join(core)):
        name = reading.known.get(whole(core))
        query.is_excerpt = not (name and name.in_people > 0.5)


def _is_pair(term: str) -> bool:
    """Two Chinese characters side by side: good for finding part of a title, but often meaningless."""
    return "_" in term and not term.isascii()


def _topicality(query: Query) -> float:
    """One word or phrase that is mostly a name is enough to show that a certain film or person is meant."""
    named = [term.in_titles + term.in_people for text in query.boosts if (term := query.known.get(text))]
    return max(0.0, 1 - 0.75 * (max(named, default=1.0) + query.naming + query.people))
