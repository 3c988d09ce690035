"""From the text of a query to what it asks for."""

from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from hybrid.model.model import Model
from hybrid.model.vocabulary import Term
from hybrid.search import spelling
from hybrid.search.intent import FILLER, Typed, fact_term, title_spans, typed_titles, year_of
from hybrid.search.query import Query
from hybrid.search.synonyms import Expansion, expand
from hybrid.text import titles
from hybrid.text.analyzer import phrases, stem, whole
from hybrid.text.normalize import has_han, runs

MAX_WORDS = 32  # the rest of a longer query is not read
_LONGEST_NAME = 8  # in words
_UNKNOWN_IDF = 2.0  # a word that no film has should hardly dilute the others
_PHRASE_BOOST, _WHOLE_BOOST, _TYPED_BOOST = 0.4, 0.4, 2.0


class _Reading(NamedTuple):
    """Every term that some words could stand for, and which of them the catalogue has."""

    words: list[str]
    facts: list[str | None]  # for each word, the genre, year or decade that it names
    phrases: list[str]
    spans: list[tuple[str, int, int]]  # the stretches that are a whole title, name or tag
    typed: list[Typed]
    known: dict[str, Term]

    def title(self) -> str | None:
        found = (term for typed in self.typed for term in typed.terms if term in self.known)
        return next(found, None)


def understand(model: Model, text: str) -> Query:
    typed_words = model.analyzer.words(text)[:MAX_WORDS]
    if not typed_words:
        return _without_words(model, "".join(text.split()))
    expansion = expand(model, typed_words)
    words, strange = spelling.respace(model, expansion.words)
    reading = _read(model, words, expansion.terms())
    strange -= {word for word, fact in zip(words, reading.facts, strict=True) if fact}
    strange -= {word for word in strange if f"^{word}" in reading.known or word in expansion.also}

    as_typed, is_corrected = reading, False
    if mended := _mend(model, reading, strange):
        mended_words, title, is_corrected = mended
        reading = _read(model, mended_words, expansion.terms())
        # What was typed comes first: a film added live may be called just that.
        reading = reading._replace(
            typed=as_typed.typed + title + reading.typed, known=as_typed.known | reading.known
        )
    if has_han(text) and _is_gibberish(reading, text):
        reading = _only_new_terms(reading)

    doubted = [stem(word) for word in as_typed.words if word in strange and word not in reading.words]
    query = _weigh(model, reading, expansion, doubted)
    if is_corrected:
        query.corrected = ("" if has_han("".join(reading.words)) else " ").join(reading.words)
    return query


def _without_words(model: Model, symbols: str) -> Query:
    if not symbols:
        return Query([], {}, browsing=True, broad=True)
    term = whole([symbols])
    query = Query([], model.vocabulary.find([term]), typed=[Typed((term,))], whole_slots={term: 0})
    query.add_slot({term: _TYPED_BOOST}, [0, 0, 1, 0])
    return query


def _read(model: Model, words: list[str], others: list[str]) -> _Reading:
    singles = [fact_term(word) for word in words]
    pairs = [fact_term(a + b) for a, b in pairwise(words)]
    spans = [
        (whole(words[start:stop]), start, stop)
        for start in range(len(words))
        for stop in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1)
    ]
    found, typed = phrases(words), typed_titles(words)
    known = model.vocabulary.find(
        [
            *map(stem, words),
            *["^" + word for word in words],
            *singles,
            *pairs,
            *found,
            *others,
            *[term for term, _, _ in spans],
            *[term for reading in typed for term in reading.terms],
        ]
    )
    facts = [
        term if term in known and word not in FILLER else None
        for word, term in zip(words, singles, strict=True)
    ]
    for at, term in enumerate(pairs):
        if term in known and term != singles[at]:
            facts[at] = facts[at + 1] = term
    spans = [span for span in spans if span[0] in known and not FILLER.issuperset(words[span[1] : span[2]])]
    return _Reading(words, facts, found, spans, typed, known)


def _mend(model: Model, reading: _Reading, strange: set[str]) -> tuple[list[str], list[Typed], bool] | None:
    """Better words, the title they were taken from, and whether they correct a spelling."""
    words, known = reading.words, reading.known
    title = reading.title()
    if title and (not strange or known[title].in_people > 0.5):
        return None
    if all(fact or word in FILLER for word, fact in zip(words, reading.facts, strict=True)):
        return None
    spans = list(title_spans(words))
    for span, year in spans[:1] + spans[1:][-1:]:  # the whole query, then its core
        position, is_slip = None, False
        if title:  # pinyin, or words run together
            position = spelling.finish_title(model, [title[1:]], last_word_only=False)
        elif span[-1] in strange and span[-1] == words[-1]:
            position = spelling.finish_title(model, span, last_word_only=False)
        elif len(span) > 1 and span == words and not any(phrase in known for phrase in reading.phrases[-1:]):
            position = spelling.finish_title(model, span, last_word_only=True)
        if position is None and not title and not strange.isdisjoint(span):
            position, is_slip = spelling.mend_title(model, span), True
        if position is not None:
            meant = model.analyzer.words(spelling.written_title(model, position))[:MAX_WORDS]
            typed = Typed((whole([model.speller.titles[position]]),), year)
            return meant + ([str(year)] if year else []), [typed], is_slip
    in_names = {word for _, start, stop in reading.spans for word in words[start:stop]}
    strange = {word for word in strange - in_names if stem(word) not in known}
    mended = spelling.mend_words(model, words, strange) if strange else words
    return (mended, [], True) if mended != words else None


def _is_gibberish(reading: _Reading, text: str) -> bool:
    """Almost any character is in some plot, so Chinese must mostly make known words or pairs to count."""
    if reading.title() or all(len(run) == 1 or not has_han(run) for run in runs(text)):
        return False
    known, sound, length = reading.known, 0, 0
    for is_content, group in groupby(
        zip(reading.words, reading.facts, strict=True), lambda w: w[0] not in FILLER
    ):
        stretch = list(group) if is_content else []
        chars = [(char, len(stretch) == 1 == len(word) or bool(fact) or (len(word) > 1 and stem(word) in known))
                 for word, fact in stretch for char in word]  # fmt: skip
        paired = [False, *(f"{a}_{b}" in known for (a, _), (b, _) in pairwise(chars)), False]
        sound += sum(in_word or paired[at] or paired[at + 1] for at, (_, in_word) in enumerate(chars))
        length += len(chars)
    return sound * 2 <= length > 0 and not _has_title_pairs(reading)


def _has_title_pairs(reading: _Reading) -> bool:
    return bool(reading.phrases) and all(phrase in reading.known for phrase in reading.phrases)


def _only_new_terms(reading: _Reading) -> _Reading:
    """Keep only what a film added since the build could match."""
    new = [phrase for phrase in reading.phrases if phrase not in reading.known]
    return _Reading([], [], new, [], reading.typed, {})


def _weigh(model: Model, reading: _Reading, expansion: Expansion, doubted: list[str]) -> Query:
    words, facts, known = reading.words, reading.facts, reading.known
    query = Query(words, known, sequel=titles.sequel_number(words), doubts=bool(doubted))
    content = [at for at, word in enumerate(words) if word not in FILLER]
    # A bare genre means the genre, even if a film has that title; but "Scary Movie" is a title.
    is_title = any(term in known for typed in reading.typed[:1] for term in typed.terms)
    is_plain = len(content) == len(words) and not any(map(year_of, words))
    query.broad = bool(words) and all(facts[at] for at in content) and (is_plain or not is_title)
    if not content and reading.title():
        query.broad = False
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
        if f"^{word}" in known and not term:
            terms[f"^{word}"] = 2.0
        terms |= dict.fromkeys(expansion.also.get(word, ()), 0.8)
        query.add_slot(terms, [share, 0, 0, term.idf if term else model.vocabulary.rarest_idf])
        if term and not fact:
            query.naming += share * term.in_titles
            query.people += share * term.in_people
        query.year = query.year or year_of(word)
    query.word_slots = len(content)
    if not query.broad:
        _add_longer_terms(query, reading, expansion, [0.0, *accumulate(weight / total for weight in weights)])
    if doubted:
        query.add_slot(dict.fromkeys(doubted, 1.0), [0, 0, 0, 0])

    meant = dict.fromkeys([*query.boosts, *(stem(words[at]) for at in content)])
    query.embedded = [known[term].number for term in meant if term in known]
    query.vector = model.space.embed(query.embedded)
    return query


def _add_longer_terms(query: Query, reading: _Reading, expansion: Expansion, reach: list[float]) -> None:
    """`reach[i]` is the share of the query that its first i words make."""
    known = reading.known
    for phrase in dict.fromkeys(reading.phrases):
        if phrase in known or not phrase.isascii():
            query.add_slot({phrase: _PHRASE_BOOST}, [0, 1 / len(reading.phrases), 0, 0])
    query.typed = reading.typed + expansion.typed
    wholes = {term: (_WHOLE_BOOST, reach[stop] - reach[start]) for term, start, stop in reading.spans}
    for typed in query.typed:
        wholes |= {term: (_TYPED_BOOST, wholes.get(term, (0, 1.0))[1]) for term in typed.terms}
    for term, (boost, share) in wholes.items():
        query.whole_slots[term] = len(query.shares)
        query.add_slot({term: boost}, [0, 0, share, 0])
