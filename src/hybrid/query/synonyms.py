"""Applies the user's synonyms to a query."""

from itertools import chain

from msgspec import Struct

from hybrid.analysis.analyzer import phrases, stem, stems
from hybrid.query.intent import Typed, fact_term, typed_titles
from hybrid.search.model import Model

_LONGEST = 8  # words in a phrase
_MOST_MEANINGS = 12  # for one query


class Expansion(Struct):
    words: list[str]
    also: dict[str, list[str]] = {}  # other terms that satisfy a word
    typed: list[Typed] = []  # titles that the query is a synonym of
    terms: list[str] = []  # all of those


def synonym_key(words: list[str]) -> str:
    return " ".join(map(stem, words))


def expand(model: Model, words: list[str]) -> Expansion:
    """The longest phrase wins, from left to right, as in Solr."""
    if not model.synonyms:
        return Expansion(words)
    expansion, start, room = Expansion([]), 0, _MOST_MEANINGS
    while start < len(words):
        stops = range(min(start + _LONGEST, len(words)), start, -1)
        stop = next((at for at in stops if synonym_key(words[start:at]) in model.synonyms), start + 1)
        said = words[start:stop]
        rules = model.synonyms.get(synonym_key(said), [])
        meanings = [meaning.split() for rule in rules for meaning in rule.meanings]
        if meanings and all(rule.replaces for rule in rules) and said not in meanings:
            said, *meanings = meanings
        for meaning in [meaning for meaning in meanings if meaning != said][:room]:
            room -= 1
            # Half of a phrase is not a synonym: "new york" must not bring in everything new.
            terms = stems(meaning) if len(meaning) == 1 else phrases(meaning)
            for word in said:
                expansion.also.setdefault(word, []).extend([*terms, fact_term("".join(meaning))])
            expansion.typed += typed_titles(words[:start] + meaning + words[stop:])[:1]
        expansion.words += said
        start = stop
    expansion.terms = [*chain(*expansion.also.values(), *(typed.terms for typed in expansion.typed))]
    return expansion
