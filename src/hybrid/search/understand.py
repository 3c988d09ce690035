"""From the text of a query to what it asks for."""

from itertools import accumulate

from hybrid.model.model import Model
from hybrid.search import spelling
from hybrid.search.intent import FILLER, Typed, without_chatter, year_of
from hybrid.search.query import Query
from hybrid.search.reading import Reading, is_gibberish, only_new_terms, read
from hybrid.search.synonyms import Expansion, expand
from hybrid.text import titles
from hybrid.text.analyzer import phrases, stem, whole
from hybrid.text.normalize import has_han
from hybrid.text.wordlists import MOODS

MAX_WORDS = 32  # the rest of a longer query is not read
_UNKNOWN_IDF = 2.0  # a word that no film has should hardly dilute the others
_PHRASE_BOOST, _WHOLE_BOOST, _TYPED_BOOST = 0.4, 0.4, 2.0


def understand(model: Model, text: str, *, mend: bool = True, as_title: bool = False) -> Query:
    """`as_title` says that the text names a film, even if it is also a genre."""
    typed_words = model.analyzer.words(text)[:MAX_WORDS]
    if not typed_words:
        return _without_words(model, "".join(text.split()))
    expansion = expand(model, typed_words)
    words, strange = spelling.respace(model, expansion.words)
    reading = as_typed = read(model, words, expansion.terms())
    if strange:
        strange -= {word for word, fact in zip(words, reading.facts, strict=True) if fact}
        strange -= {word for word in strange if f"^{word}" in reading.known or word in expansion.also}

    if mended := spelling.mend(model, reading, strange) if mend else None:
        reading = read(model, mended.words[:MAX_WORDS], expansion.terms())
        typed = list(dict.fromkeys(as_typed.typed + mended.titles + reading.typed))
        reading = reading._replace(typed=typed, known=as_typed.known | reading.known)
    elif has_han(text) and is_gibberish(reading, text):
        reading = only_new_terms(reading)

    query = _weigh(model, reading, expansion, as_title)
    query.said = typed_words
    if mended and mended.is_correction:
        query.corrected = ("" if has_han("".join(mended.words)) else " ").join(mended.words)
    if mended and (doubted := [stem(word) for word in sorted(strange) if stem(word) not in reading.known]):
        query.doubt_slot = query.add_slot(dict.fromkeys(doubted, 1.0))
    return query


def _without_words(model: Model, symbols: str) -> Query:
    if not symbols:
        return Query([], {}, browsing=True, broad=True)
    term = whole([symbols])
    query = Query([], model.vocabulary.find([term]), typed=[Typed((term,))], whole_slots={term: 0})
    query.add_slot({term: _TYPED_BOOST}, (0, 0, 1, 0))
    return query


def _is_broad(reading: Reading, content: list[int]) -> bool:
    """A bare genre means the genre, even if a film has that title. "Scary Movie" and "1917" are titles."""
    words = reading.words
    if not words or not all(reading.facts[at] for at in content):
        return False
    if not content:
        return not reading.whole_match()
    is_bare = len(content) == len(words) and not any(year_of(word) or word in MOODS for word in words)
    title = reading.known.get(reading.typed[0].terms[0])
    return is_bare or not title or not title.in_titles


def _weigh(model: Model, reading: Reading, expansion: Expansion, as_title: bool) -> Query:
    words, facts, known = reading.words, reading.facts, reading.known
    query = Query(words, known, sequel=titles.sequel_number(words))
    content = [at for at, word in enumerate(words) if word not in FILLER]
    query.broad = not as_title and _is_broad(reading, content)
    query.browsing = query.broad and not content

    weights = [0.0] * len(words)
    for at in content:
        term = known.get(stem(words[at]))
        weights[at] = term.idf if term else _UNKNOWN_IDF
        if fact := facts[at]:
            weights[at] = max(known[fact].idf, _UNKNOWN_IDF) / facts.count(fact)
        elif not term and (words[at] in expansion.also or f"^{words[at]}" in known):
            weights[at] = model.vocabulary.rarest_idf
    query.weight = total = sum(weights) or 1.0

    for at in content:
        word, fact, share = words[at], facts[at], weights[at] / total
        term = known.get(stem(word))
        terms = {} if query.broad and not year_of(word) else {stem(word): 1.0}
        if fact:
            terms[fact] = 1.0
            query.facts += share
        if f"^{word}" in known and not term:
            terms[f"^{word}"] = 2.0
        if word in expansion.also:
            terms |= dict.fromkeys(expansion.also[word], 0.8)
        query.add_slot(terms, (share, 0, 0, term.idf if term else model.vocabulary.rarest_idf))
        if term and not fact:
            query.naming += share * term.in_titles
            query.people += share * term.in_people
        query.year = query.year or year_of(word)
    query.word_slots = len(content)
    firsts = [query.numbers[query.slots.index(slot)] for slot in range(len(content))]
    query.field_idfs = model.vocabulary.idfs_by_field(firsts)
    if not query.broad:
        _add_longer_terms(query, reading, expansion, [0.0, *accumulate(weight / total for weight in weights)])

    if not query.broad:
        # One word or phrase that is mostly a name is enough to show that a certain film or person is meant.
        named = [
            term.in_titles + term.in_people
            for text in query.boosts
            if (term := known.get(text)) and text[0] != "="
        ]
        query.topicality = max(0.0, 1 - 0.75 * (max(named, default=1.0) + query.naming + query.people))

    meant = dict.fromkeys([*query.boosts, *(stem(words[at]) for at in content)])
    query.embedded = [known[term].number for term in meant if term in known]
    query.vector = model.space.embed(query.embedded)
    return query


def _add_longer_terms(query: Query, reading: Reading, expansion: Expansion, reach: list[float]) -> None:
    """`reach[i]` is the share of the query that its first i words make."""
    known = reading.known
    core = without_chatter(reading.words)
    counted = set((phrases(core) if core != reading.words else None) or reading.phrases)
    for phrase in dict.fromkeys(reading.phrases):
        if phrase in known or (phrase in counted and not phrase.isascii()):
            query.add_slot({phrase: _PHRASE_BOOST}, (0, (phrase in counted) / len(counted), 0, 0))
    if len(counted) > 1 and has_han("".join(core)):
        name = known.get(whole(core))
        query.is_excerpt = not (name and name.in_people > 0.5)
    query.typed = reading.typed + expansion.typed
    wholes = {term: (_WHOLE_BOOST, reach[stop] - reach[start]) for term, start, stop in reading.spans}
    for typed in query.typed:
        wholes |= {term: (_TYPED_BOOST, wholes.get(term, (0, 1.0))[1]) for term in typed.terms}
    for term, (boost, share) in wholes.items():
        query.whole_slots[term] = query.add_slot({term: boost}, (0, 0, share, 0))
