"""A query once it is understood."""

import numpy as np
from msgspec import Struct

from hybrid.analysis.fields import Field
from hybrid.analysis.vocabulary import Term, new_term_number
from hybrid.query.intent import Typed
from hybrid.ranking.query_log import Votes
from hybrid.schema.arrays import Floats

WORD, PHRASE, WHOLE, TITLE_WORD = range(4)  # the kinds of evidence that a slot can be
_WANTED_BOOST = 3.0
_NO_WORDS = np.zeros((0, len(Field)), np.float32)


class Query(Struct):
    """A slot is one thing asked for: a word, a phrase, a whole title or name. Any of its terms fills it."""

    words: list[str]
    known: dict[str, Term]
    boosts: dict[str, float] = {}  # every term, with its weight in the BM25 leg
    numbers: list[int] = []  # with `slots`: which term fills which slot
    slots: list[int] = []
    shares: list[tuple[float, ...]] = []  # slots x kinds: the share of the query
    word_slots: int = 0  # the words' slots come first
    field_idfs: Floats = _NO_WORDS  # by word
    whole_slots: dict[str, int] = {}
    typed: list[Typed] = []  # likeliest reading first
    embedded: list[int] = []  # the terms that its vector sums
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
    said: list[str] = []  # the words before any were changed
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
        slot, boosts = len(self.shares), self.boosts
        for term, boost in terms.items():
            if term not in boosts or boost > boosts[term]:
                boosts[term] = boost
            known = self.known.get(term)
            self.numbers.append(known.number if known else new_term_number(term))
            self.slots.append(slot)
        self.shares.append(shares)
        return slot
