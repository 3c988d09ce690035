"""From the text of a query to what it asks for."""

from hybrid.analysis.analyzer import stem, whole
from hybrid.analysis.normalize import has_han
from hybrid.query.intent import Typed
from hybrid.query.parsed import Query
from hybrid.query.reading import is_gibberish, only_new_terms, read
from hybrid.query.spelling import correct
from hybrid.query.synonyms import expand
from hybrid.query.weigh import add_wholes, weigh
from hybrid.search.model import Model

MAX_WORDS = 32  # the rest of a longer query is not read


def understand(model: Model, text: str, *, mend: bool = True, as_title: bool = False) -> Query:
    """`as_title` says that the text names a film, even if it is also a genre."""
    typed_words = model.analyzer.words(text)[:MAX_WORDS]
    if not typed_words:
        return _without_words(model, "".join(text.split()))
    expansion = expand(model, typed_words)
    words, strange = correct.respace(model, expansion.words)
    reading = as_typed = read(model, words, [*expansion.terms, *map("^{}".format, strange)])
    if strange:
        strange -= {word for word, fact in zip(words, reading.facts, strict=True) if fact}
        strange -= {word for word in strange if f"^{word}" in reading.known or word in expansion.also}

    if mended := correct.mend(model, reading, strange) if mend else None:
        reading = read(model, mended.words[:MAX_WORDS], expansion.terms)
        reading.typed = list(dict.fromkeys(as_typed.typed + mended.titles + reading.typed))
        reading.known |= as_typed.known
    elif has_han(text) and is_gibberish(reading, text):
        reading = only_new_terms(reading)

    query = weigh(model, reading, expansion, as_title)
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
    query = Query([], model.vocabulary.find([term]))
    add_wholes(query, {}, [Typed((term,))])
    return query
