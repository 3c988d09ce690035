"""A query once it is understood."""

from dataclasses import dataclass, field

import numpy as np

from hybrid.model.arrays import Floats
from hybrid.model.memory import Votes
from hybrid.model.vocabulary import Term, new_term_number
from hybrid.search.intent import Typed
from hybrid.text.fields import Field

WORD, PHRASE, WHOLE, TITLE_WORD = range(4)  # the kinds of evidence that a slot can be
_WANTED_BOOST = 3.0


@dataclass(slots=True)
class Query:
    """A slot is one thing asked for: a word, a phrase, a whole title or name. Any of its terms fills it."""

    words: list[str]
    known: dict[str, Term]
    boosts: dict[str, float] = field(default_factory=dict)  # every term, with its weight in the BM25 leg
    numbers: list[int] = field(default_factory=list)  # with `slots`: which term fills which slot
    slots: list[int] = field(default_factory=list)
    shares: list[tuple[float, ...]] = field(default_factory=list)  # slots x kinds: the share of the query
    word_slots: int = 0  # the words' slots come first
    field_idfs: Floats = field(default_factory=lambda: np.zeros((0, len(Field)), np.float32))  # by word
    whole_slots: dict[str, int] = field(default_factory=dict)
    typed: list[Typed] = field(default_factory=list)  # likeliest reading first
    embedded: list[int] = field(default_factory=list)  # the terms that its vector sums
    vector: Floats | None = None
    weight: float = 0.0  # of all its words; the more telling they are, the higher
    naming: float = 0.0  # 0 to 1: how much its words are those of titles and characters
    people: float = 0.0  # and those of people
    facts: float = 0.0  # the share of its words that name a genre, year or decade
    topicality: float = 0.0  # near 1 for "time travel"; near 0 for a title or a name, matched to the letter
    year: int = 0
    sequel: int = 0
    is_excerpt: bool = False  # enough Chinese that a title which holds it all is the one meant
    is_rerank: bool = False  # the films are another engine's results
    browsing: bool = False  # nothing was asked for, so every film matches
    broad: bool = False  # at most genres and years were asked for
    corrected: str | None = None
    doubt_slot: int | None = None  # the mended words as typed, which only a film added live can have
    said: list[str] = field(default_factory=list)  # the words before any were changed
    votes: Votes | None = None  # what similar past queries wanted

    def remember(self, votes: Votes | None) -> None:
        """Take in the votes of past queries, and recall the films they most wanted."""
        self.votes = votes
        if votes and votes.wanted:
            slot = self.add_slot({})
            for term, number in votes.wanted:
                self.boosts[term] = _WANTED_BOOST
                self.numbers.append(number)
                self.slots.append(slot)

    def add_slot(self, terms: dict[str, float], shares: tuple[float, ...] = (0, 0, 0, 0)) -> int:
        slot = len(self.shares)
        for term, boost in terms.items():
            self.boosts[term] = max(boost, self.boosts.get(term, 0.0))
            self.numbers.append(self.known[term].number if term in self.known else new_term_number(term))
            self.slots.append(slot)
        self.shares.append(shares)
        return slot
