"""How much does each word of a query count, and which terms satisfy it?"""

from hybrid.analysis import titles
from hybrid.analysis.analyzer import phrases, whole
from hybrid.analysis.normalize import has_han
from hybrid.analysis.wordlists import MOODS
from hybrid.query.intent import Typed, fact_term, without_chatter, year_of
from hybrid.query.parsed import Query
from hybrid.query.reading import Reading
from hybrid.query.synonyms import Expansion
from hybrid.search.model import Model

_UNKNOWN_IDF = 2.0  # a word that no film has should hardly dilute the others
_PHRASE_BOOST, _WHOLE_BOOST, _TYPED_BOOST = 0.4, 0.4, 2.0
_INITIALS_BOOST, _SYNONYM_BOOST = 2.0, 0.8


def weigh(model: Model, reading: Reading, expansion: Expansion, as_title: bool) -> Query:
    words, content = reading.words, reading.content
    query = Query(words, reading.known, sequel=titles.sequel_number(words), word_slots=len(content))
    query.broad = not as_title and _is_broad(reading)
    query.browsing = query.broad and not content

    weights = [0.0] * len(words)
    for at in content:
        weights[at] = _weight(model, reading, expansion, at)
    query.weight = total = sum(weights) or 1.0
    firsts, placed = [], 1.0
    for at in content:
        firsts.append(_add_word(model, query, reading, expansion, at, weights[at] / total))
        # A word of one film alone has no vector, and must not lose to the vectors of the others.
        if model.space.lacks(firsts[-1]):
            placed -= weights[at] / total
    query.field_idfs = model.vocabulary.idfs_by_field(firsts)

    if not query.broad:
        _add_phrases(query, reading)
        query.topicality = _topicality(query) * placed * placed
        spans = {term: sum(weights[start:stop]) / total for term, start, stop in reading.spans}
        add_wholes(query, spans, reading.typed + expansion.typed)
    elif not _is_bare_genre(reading):
        add_wholes(query, {}, reading.typed[:1])  # a film added live may be called "Scary Movie"
    query.embedded = _meant(query, reading)
    query.vector = model.space.embed(query.embedded)
    return query


def add_wholes(query: Query, spans: dict[str, float], typed: list[Typed]) -> None:
    """`spans` gives the share of the query that each whole title, name or tag makes."""
    query.typed = typed
    boosts = dict.fromkeys(spans, _WHOLE_BOOST)
    for title in typed:
        for term in title.terms:
            boosts[term] = _TYPED_BOOST
    for term, boost in boosts.items():
        query.whole_slots[term] = query.add_slot({term: boost}, (0, 0, spans.get(term, 1.0), 0))


def _is_bare_genre(reading: Reading) -> bool:
    words = reading.words
    return len(reading.content) == len(words) and not any(year_of(word) or word in MOODS for word in words)


def _is_broad(reading: Reading) -> bool:
    """A bare genre means the genre, even if a film has that title. "Scary Movie" and "1917" are titles."""
    if not reading.words or not reading.has_only_facts:
        return False
    if not reading.content:
        return not reading.whole_match()
    title = reading.known.get(reading.typed[0].terms[0])
    return not title or not title.in_titles or _is_bare_genre(reading)


def _weight(model: Model, reading: Reading, expansion: Expansion, at: int) -> float:
    word, known = reading.words[at], reading.known
    if fact := reading.facts[at]:
        return max(known[fact].idf, _UNKNOWN_IDF) / reading.facts.count(fact)
    if term := known.get(reading.stems[at]):
        return term.idf
    return model.vocabulary.rarest_idf if word in expansion.also or f"^{word}" in known else _UNKNOWN_IDF


def _add_word(
    model: Model, query: Query, reading: Reading, expansion: Expansion, at: int, share: float
) -> int:
    """Returns the number of the word's first term."""
    word, root, fact = reading.words[at], reading.stems[at], reading.facts[at]
    term, year = query.known.get(root), year_of(word)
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
    if not reading.phrases:
        return
    core = without_chatter(reading.words)
    counted = set((phrases(core) if len(core) < len(reading.words) else None) or reading.phrases)
    for phrase in dict.fromkeys(reading.phrases):
        if phrase in reading.known or (phrase in counted and not phrase.isascii()):
            query.add_slot({phrase: _PHRASE_BOOST}, (0, (phrase in counted) / len(counted), 0, 0))
    if len(counted) > 1 and has_han("".join(core)):
        name = reading.known.get(whole(core))
        query.is_excerpt = not (name and name.in_people > 0.5)


def _topicality(query: Query) -> float:
    """One word or phrase that is mostly a name is enough to show that a certain film or person is meant."""
    named = [term.in_titles + term.in_people for term in map(query.known.get, query.boosts) if term]
    return max(0.0, 1 - 0.75 * (max(named or [1.0]) + query.naming + query.people))


def _meant(query: Query, reading: Reading) -> list[int]:
    """The terms that the query's vector sums."""
    terms = query.boosts.copy()
    # "funny" alone means Comedy, and its own vector would mean films with "Funny" in the title.
    if query.broad:
        terms |= {reading.stems[at]: 0.0 for at in reading.content if reading.words[at] not in MOODS}
    # Two Chinese characters side by side are good for finding part of a title, but often meaningless.
    known = query.known
    return [known[term].number for term in terms if term in known and (term.isascii() or "_" not in term)]
