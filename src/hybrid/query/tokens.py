"""Every term that some words could stand for, and which of them the catalogue has."""

from collections.abc import Sequence
from itertools import pairwise
from operator import add

from msgspec import Struct

from hybrid.analysis.analyzer import LONGEST_WHOLE, phrases, stem, whole
from hybrid.analysis.normalize import has_han, runs
from hybrid.analysis.vocabulary import Term
from hybrid.query.intent import FILLER, TypedTitle, fact_terms, typed_titles
from hybrid.query.model import QueryModel

_LONGEST_NAME = 8  # in words


class Tokens(Struct, frozen=True):
    words: list[str]
    stems: list[str]
    content: list[int]  # the places of the words that are not filler
    facts: list[str | None]  # for each word, the genre, year or decade that it names
    phrases: list[str]
    spans: list[tuple[str, int, int]]  # the stretches that are a whole title, name or tag
    typed: list[TypedTitle]
    known: dict[str, Term]

    @property
    def has_only_facts(self) -> bool:
        return all(map(self.facts.__getitem__, self.content))

    def whole_match(self) -> str | None:
        """The title, name or tag that the query is, chatter aside."""
        for typed in self.typed:
            for term in typed.terms:
                if term in self.known:
                    return term
        return None


def look_up(model: QueryModel, words: list[str], others: Sequence[str] = ()) -> Tokens:
    """`others` are terms to look up besides."""
    stems, found, typed = list(map(stem, words)), phrases(words), typed_titles(words)
    pairs = list(map(add, words, words[1:], strict=False))
    named = fact_terms(words + pairs, model.genre_words)
    spans = _spans(words)
    terms = {*stems, *found, *named.values(), *spans.values(), *others}
    for title in typed:
        terms.update(title.terms)
    known = model.vocabulary.find(terms)

    facts: list[str | None] = [None] * len(words)
    if named := {text: term for text, term in named.items() if term in known}:
        facts = list(map(named.get, words))
        for at, pair in enumerate(pairs):
            if pair in named and named[pair] != named.get(words[at]):
                facts[at] = facts[at + 1] = named[pair]
    content = [at for at, word in enumerate(words) if word not in FILLER]
    names = [(term, start, stop) for (start, stop), term in spans.items() if term in known]
    return Tokens(words, stems, content, facts, found, names, typed, known)


def _spans(words: list[str]) -> dict[tuple[int, int], str]:
    """Each stretch that is more than filler, as a whole title, name or tag."""
    spans = {}
    for start in range(len(words)):
        term, counts, stop = whole(()), False, start
        for word in words[start : start + _LONGEST_NAME]:
            term, counts, stop = term + word, counts or word not in FILLER, stop + 1
            if counts:
                spans[start, stop] = term[:LONGEST_WHOLE]
    return spans


def is_gibberish(tokens: Tokens, text: str) -> bool:
    """Almost any character is in some plot, so Chinese must mostly make known words or pairs to count."""
    words, known = tokens.words, tokens.known
    if tokens.whole_match() or all(len(run) == 1 or not has_han(run) for run in runs(text)):
        return False
    is_content = [word not in FILLER for word in words]
    length = sum(len(word) for word in words if word not in FILLER)
    if length <= 2 and sum(is_content) == length and not any(a and b for a, b in pairwise(is_content)):
        return False  # "猫和狗"
    chars = [
        (char, word not in FILLER, bool(fact) or (len(word) > 1 and stem(word) in known))
        for word, fact in zip(words, tokens.facts, strict=True)
        for char in word
    ]
    paired = [False, *(f"{a[0]}_{b[0]}" in known for a, b in pairwise(chars)), False]
    sound = sum(
        counts and (in_word or paired[at] or paired[at + 1]) for at, (_, counts, in_word) in enumerate(chars)
    )
    return sound * 2 <= length


def only_new_terms(tokens: Tokens) -> Tokens:
    """Keep only what a film added since the build could match."""
    new = [phrase for phrase in tokens.phrases if phrase not in tokens.known]
    return Tokens([], [], [], [], new, [], tokens.typed, {})
