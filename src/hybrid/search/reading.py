"""Every term that some words could stand for, and which of them the catalogue has."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from hybrid.model.model import Model
from hybrid.model.vocabulary import Term
from hybrid.search.intent import FILLER, Typed, fact_term, typed_titles
from hybrid.text.analyzer import phrases, stem, whole
from hybrid.text.normalize import has_han, runs

_LONGEST_NAME = 8  # in words


class Reading(NamedTuple):
    words: list[str]
    facts: list[str | None]  # for each word, the genre, year or decade that it names
    phrases: list[str]
    spans: list[tuple[str, int, int]]  # the stretches that are a whole title, name or tag
    typed: list[Typed]
    known: dict[str, Term]

    def whole_match(self) -> str | None:
        """The title, name or tag that the query is, chatter aside."""
        return next((term for typed in self.typed for term in typed.terms if term in self.known), None)


def read(model: Model, words: list[str], others: Sequence[str] = ()) -> Reading:
    """`others` are looked up too, since one look-up costs less than two."""
    singles = list(map(fact_term, words))
    pairs = [fact_term(a + b) for a, b in pairwise(words)]
    spans = [
        (whole(words[start:stop]), start, stop)
        for start in range(len(words))
        for stop in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1)
    ]
    found, typed = phrases(words), typed_titles(words)
    terms = [*map(stem, words), *singles, *pairs, *found, *others]
    terms += [term for term, _, _ in spans] + [term for title in typed for term in title.terms]
    known = model.vocabulary.find(terms)

    facts = [term if term in known else None for term in singles]
    for at, term in enumerate(pairs):
        if term in known and term != singles[at]:
            facts[at] = facts[at + 1] = term
    spans = [span for span in spans if span[0] in known and not FILLER.issuperset(words[span[1] : span[2]])]
    return Reading(words, facts, found, spans, typed, known)


def is_gibberish(reading: Reading, text: str) -> bool:
    """Almost any character is in some plot, so Chinese must mostly make known words or pairs to count."""
    words, known = reading.words, reading.known
    if reading.whole_match() or all(len(run) == 1 or not has_han(run) for run in runs(text)):
        return False
    is_content = [word not in FILLER for word in words]
    length = sum(len(word) for word in words if word not in FILLER)
    if length <= 2 and sum(is_content) == length and not any(a and b for a, b in pairwise(is_content)):
        return False  # "猫和狗"
    chars = [
        (char, word not in FILLER, bool(fact) or (len(word) > 1 and stem(word) in known))
        for word, fact in zip(words, reading.facts, strict=True)
        for char in word
    ]
    paired = [False, *(f"{a[0]}_{b[0]}" in known for a, b in pairwise(chars)), False]
    sound = sum(
        counts and (in_word or paired[at] or paired[at + 1]) for at, (_, counts, in_word) in enumerate(chars)
    )
    return sound * 2 <= length


def only_new_terms(reading: Reading) -> Reading:
    """Keep only what a film added since the build could match."""
    new = [phrase for phrase in reading.phrases if phrase not in reading.known]
    return Reading([], [], new, [], reading.typed, {})
