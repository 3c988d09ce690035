"""Applies the user's synonyms to a query."""

from collections.abc import Sequence
from itertools import chain

from msgspec import Struct

from hybrid.analysis.analyzer import Analyzer, phrases, stem, stems
from hybrid.query.intent import TypedTitle, fact_term, typed_titles
from hybrid.query.model import QueryModel
from hybrid.schema.dataset import Synonym

_LONGEST = 8  # words in a phrase
_MOST_MEANINGS = 12  # for one query


class Expansion(Struct):
    words: list[str]
    also: dict[str, list[str]] = {}  # other terms that satisfy a word
    typed: list[TypedTitle] = []  # titles that the query is a synonym of
    terms: list[str] = []  # all of those


def _key(words: list[str]) -> str:
    return " ".join(map(stem, words))


def analyse_synonyms(synonyms: Sequence[Synonym], analyzer: Analyzer) -> dict[str, list[Synonym]]:
    rules: dict[str, list[Synonym]] = {}
    for phrase, meanings, replaces in synonyms:
        words = analyzer.words(phrase)
        analysed = tuple(filter(None, (" ".join(analyzer.words(meaning)) for meaning in meanings)))
        if words and analysed:
            rules.setdefault(_key(words), []).append(Synonym(" ".join(words), analysed, replaces))
    return rules


def expand(model: QueryModel, words: list[str]) -> Expansion:
    """The longest phrase wins, from left to right, as in Solr."""
    if not model.synonyms:
        return Expansion(words)
    expansion, start, room = Expansion([]), 0, _MOST_MEANINGS
    while start < len(words):
        stops = range(min(start + _LONGEST, len(words)), start, -1)
        stop = next((at for at in stops if _key(words[start:at]) in model.synonyms), start + 1)
        said = words[start:stop]
        rules = model.synonyms.get(_key(said), [])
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
