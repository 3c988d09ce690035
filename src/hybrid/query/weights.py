"""How much does each word of a query count, and which terms satisfy it?"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from hybrid.analysis import titles
from hybrid.analysis.analyzer import phrases, whole
from hybrid.analysis.normalize import has_han
from hybrid.analysis.scripts import is_unspaced
from hybrid.analysis.vocabulary import Term
from hybrid.analysis.wordlists import MOODS
from hybrid.query.intent import ALL_CHATTER, TypedTitle, fact_term, without_chatter, year_of
from hybrid.query.model import QueryModel
from hybrid.query.parsed import Clause, ParsedQuery, boosts_of, clause
from hybrid.query.synonyms import Expansion
from hybrid.query.tokens import Tokens

_UNKNOWN_IDF = 2.0  # a word that no film has should hardly dilute the others
_PHRASE_BOOST, _WHOLE_BOOST, _TYPED_BOOST = 0.4, 0.4, 2.0
_INITIALS_BOOST, _SYNONYM_BOOST = 2.0, 0.8


def weigh(model: QueryModel, tokens: Tokens, expansion: Expansion, as_title: bool) -> ParsedQuery:
    words, known = tokens.words, tokens.known
    broad = not as_title and _is_broad(tokens)
    weights = [0.0] * len(words)
    for at in tokens.content:
        weights[at] = _weight(model, tokens, expansion, at)
    total = sum(weights) or 1.0

    clauses: list[Clause] = []
    year, facts, naming, people, placed = 0, 0.0, 0.0, 0.0, 1.0
    for at in tokens.content:
        share = weights[at] / total
        clauses.append(_word_clause(model, tokens, expansion, at, share, broad))
        if tokens.facts[at] or year_of(words[at]):
            year, facts = year or year_of(words[at]), facts + share
        elif term := known.get(tokens.stems[at]):
            naming, people = naming + share * term.in_titles, people + share * term.in_people
        # A word of one film alone has no vector, and must not lose to the vectors of the others.
        if model.space.lacks(clauses[-1].numbers[0]):
            placed -= share
    field_idfs = model.vocabulary.idfs_by_field([each.numbers[0] for each in clauses])

    spans: dict[str, float] = {}
    topicality, is_excerpt = 0.0, False
    if broad:  # a film added live may be called "Scary Movie"
        typed = [] if _is_bare_genre(tokens) else tokens.typed[:1]
    else:
        is_excerpt, of_phrases = _phrase_clauses(tokens)
        clauses += of_phrases
        topicality = _topicality(clauses, known, naming + people) * placed * placed
        spans = {term: sum(weights[start:stop]) / total for term, start, stop in tokens.spans}
        typed = tokens.typed + expansion.typed
    wholes = whole_clauses(spans, typed, known)
    places = {term: at for at, term in enumerate(wholes, len(clauses))}
    clauses += wholes.values()
    embedded = _embedded(clauses, tokens, broad)
    return ParsedQuery(
        words=words,
        known=known,
        clauses=clauses,
        word_clauses=len(tokens.content),
        field_idfs=field_idfs,
        whole_clauses=places,
        titles=typed,
        names=_names(tokens, places) if people else (),
        embedded=embedded,
        vector=model.space.embed(embedded),
        weight=total,
        naming=naming,
        people=people,
        facts=facts,
        topicality=topicality,
        year=year,
        sequel=titles.sequel_number(words),
        is_excerpt=is_excerpt,
        browsing=broad and not tokens.content,
        broad=broad,
    )


def whole_clauses(
    spans: Mapping[str, float], typed: Sequence[TypedTitle], known: Mapping[str, Term]
) -> dict[str, Clause]:
    """`spans` gives the share of the query that each whole title, name or tag makes."""
    boosts = dict.fromkeys(spans, _WHOLE_BOOST) | {
        term: _TYPED_BOOST for each in typed for term in each.terms
    }
    return {
        term: clause({term: boost}, known, 0, 0, spans.get(term, 1.0), 0) for term, boost in boosts.items()
    }


def _is_bare_genre(tokens: Tokens) -> bool:
    words = tokens.words
    return len(tokens.content) == len(words) and not any(year_of(word) or word in MOODS for word in words)


def _is_broad(tokens: Tokens) -> bool:
    """A bare genre means the genre, even if a film has that title. "Scary Movie" and "1917" are titles."""
    if not tokens.words or not tokens.has_only_facts:
        return False
    if not tokens.content:
        return not tokens.whole_match()
    if len(tokens.content) == 1 and _is_dated_title(tokens):
        return False
    title = tokens.known.get(tokens.typed[0].terms[0])
    return not title or not title.in_titles or _is_bare_genre(tokens)


def _is_dated_title(tokens: Tokens) -> bool:
    """Such as "Her 2013", of which only the year is more than filler."""
    title = tokens.known.get(whole(tokens.words[:-1]))
    return bool(
        year_of(tokens.words[-1]) and title and title.in_titles and tokens.words[0] not in ALL_CHATTER
    )


def _weight(model: QueryModel, tokens: Tokens, expansion: Expansion, at: int) -> float:
    word, known = tokens.words[at], tokens.known
    if fact := tokens.facts[at]:
        return max(known[fact].idf, _UNKNOWN_IDF) / tokens.facts.count(fact)
    if term := known.get(tokens.stems[at]):
        return term.idf
    return model.vocabulary.rarest_idf if word in expansion.also or f"^{word}" in known else _UNKNOWN_IDF


def _word_clause(
    model: QueryModel, tokens: Tokens, expansion: Expansion, at: int, share: float, broad: bool
) -> Clause:
    word, root, fact = tokens.words[at], tokens.stems[at], tokens.facts[at]
    term, year = tokens.known.get(root), year_of(word)
    boosts = {} if broad and not year else {root: 1.0}
    if fact or year:  # only a film added live can have an unknown year
        boosts[fact or fact_term(word)] = 1.0
    elif not term and f"^{word}" in tokens.known:
        boosts[f"^{word}"] = _INITIALS_BOOST
    if len(word) == len(tokens.content) == 1 and has_han(word):
        boosts[f"^{word}"] = 1.0
    if word in expansion.also:
        boosts |= dict.fromkeys(expansion.also[word], _SYNONYM_BOOST)
    return clause(boosts, tokens.known, share, 0, 0, term.idf if term else model.vocabulary.rarest_idf)


def _phrase_clauses(tokens: Tokens) -> tuple[bool, list[Clause]]:
    """Also tells whether they are enough Chinese to be an excerpt of a title."""
    if not tokens.phrases:
        return False, []
    core, known = without_chatter(tokens.words), tokens.known
    counted = set((phrases(core) if len(core) < len(tokens.words) else None) or tokens.phrases)
    clauses = [
        clause({phrase: _PHRASE_BOOST}, known, 0, (phrase in counted) / len(counted), 0, 0)
        for phrase in dict.fromkeys(tokens.phrases)
        if phrase in known or (phrase in counted and not phrase.isascii())
    ]
    return len(counted) > 1 and is_unspaced("".join(core)) and not _is_person(known.get(whole(core))), clauses


def _is_person(name: Term | None) -> bool:
    return name is not None and name.in_people > 0.5


def _names(tokens: Tokens, places: Mapping[str, int]) -> list[tuple[int, range]]:
    return [
        (places[term], range(bisect_left(tokens.content, start), bisect_left(tokens.content, stop)))
        for term, start, stop in tokens.spans
        if term in places and _is_person(tokens.known[term]) and (stop - start > 1 or not term.isascii())
    ]


def _topicality(clauses: Sequence[Clause], known: Mapping[str, Term], named_share: float) -> float:
    """One word or phrase that is mostly a name is enough to show that a certain film or person is meant."""
    terms = [known[term] for each in clauses for term in each.boosts if term in known]
    most = max([term.in_titles + term.in_people for term in terms] or [1.0])
    return max(0.0, 1 - 0.75 * (most + named_share))


def _embedded(clauses: Sequence[Clause], tokens: Tokens, broad: bool) -> list[int]:
    terms, known = boosts_of(clauses), tokens.known
    # "funny" alone means Comedy, and its own vector would mean films with "Funny" in the title.
    if broad:
        terms |= {tokens.stems[at]: 0.0 for at in tokens.content if tokens.words[at] not in MOODS}
    # Two Chinese characters side by side are good for finding part of a title, but often meaningless.
    return [known[term].number for term in terms if term in known and (term.isascii() or "_" not in term)]
