"""A query once it is understood."""

import math
from dataclasses import dataclass, field

import numpy as np

from hybrid.model.arrays import Floats, Ints
from hybrid.model.vocabulary import MAX_TERMS, Term, new_term_number
from hybrid.search.intent import Typed

WORD, PHRASE, WHOLE, TITLE_WORD = range(4)  # the kinds of evidence that a slot can be


@dataclass(slots=True)
class Query:
    """A slot is one thing asked for: a word, a phrase, or a whole title or name. Any of its terms fills it."""

    words: list[str]
    known: dict[str, Term]
    boosts: dict[str, float] = field(default_factory=dict)  # every term, with its weight in the BM25 leg
    numbers: list[int] = field(default_factory=list)  # with `slots`: which term fills which slot
    slots: list[int] = field(default_factory=list)
    shares: list[list[float]] = field(default_factory=list)  # slots x kinds: the share of the query
    word_slots: int = 0  # the words' slots come first
    whole_slots: dict[str, int] = field(default_factory=dict)
    typed: list[Typed] = field(default_factory=list)  # likeliest reading first
    embedded: list[int] = field(default_factory=list)  # the terms that its vector sums
    vector: Floats | None = None
    weight: float = 0.0  # of all its words; the more telling they are, the higher
    naming: float = 0.0  # 0 to 1: how much its words are those of titles and characters
    people: float = 0.0  # and those of people
    year: int = 0
    sequel: int = 0
    browsing: bool = False  # nothing was asked for, so every film matches
    broad: bool = False  # at most genres and years were asked for
    corrected: str | None = None
    doubts: bool = False  # the last slot holds the corrected words as they were typed

    def add_slot(self, terms: dict[str, float], shares: list[float]) -> None:
        for term, boost in terms.items():
            self.boosts[term] = max(boost, self.boosts.get(term, 0.0))
            self.numbers.append(self.number(term))
            self.slots.append(len(self.shares))
        self.shares.append(shares)

    def number(self, term: str) -> int:
        return self.known[term].number if term in self.known else new_term_number(term)

    def asked(self) -> tuple[Ints, Floats] | None:
        """Its known words, weighted to length 1, for comparing it with other queries."""
        weights = {
            number: self.shares[slot][WORD]
            for number, slot in zip(self.numbers, self.slots, strict=True)
            if slot < self.word_slots and number < MAX_TERMS
        }
        if not (length := math.hypot(*weights.values())):
            return None
        return np.array(list(weights), np.int32), np.array(list(weights.values()), np.float32) / length
