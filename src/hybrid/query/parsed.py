"""A query once it is understood."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec import Struct

from hybrid.analysis.fields import Field
from hybrid.analysis.vocabulary import Term, new_term_number
from hybrid.encoders.pretrained.spread import QueryEmbedding
from hybrid.query.intent import TypedTitle
from hybrid.query.log import Votes
from hybrid.schema.arrays import Floats

WORD, PHRASE, WHOLE, TITLE_WORD = range(4)  # the kinds of evidence that a clause can be
_NO_WORDS = np.zeros((0, len(Field)), np.float32)


class Clause(Struct, frozen=True, gc=False):
    """One thing asked for: a word, a phrase, a whole title or name. Any of its terms satisfies it."""

    boosts: Mapping[str, float]  # each term's weight in BM25
    numbers: Sequence[int]  # the terms as the records have them
    shares: tuple[float, ...] = (0, 0, 0, 0)  # of the query, as each kind of evidence


def clause(boosts: Mapping[str, float], known: Mapping[str, Term], *shares: float) -> Clause:
    numbers = [known[term].number if term in known else new_term_number(term) for term in boosts]
    return Clause(boosts, numbers, shares or (0, 0, 0, 0))


def boosts_of(clauses: Iterable[Clause]) -> dict[str, float]:
    """Every term, with the highest boost that it has in any clause."""
    found: dict[str, float] = {}
    for each in clauses:
        for term, boost in each.boosts.items():
            if boost > found.get(term, 0):
                found[term] = boost
    return found


class Completion(Struct, frozen=True):
    """How a text that is still being typed may go on."""

    start: str  # what was typed, run together and without its article
    endings: Sequence[str]  # of its last word
    titles: int  # the clause of the catalogue's titles that start so
    opening: int  # the clause of its first letters, which only a film added live has


class Period(Struct, frozen=True):
    """When a described film is thought to have been made."""

    first: int
    last: int
    seen: bool = False  # these are the years when it was seen, so it may well be older


class Description(Struct, frozen=True):
    """What a text that tells of a film has besides its words. The first three are clauses."""

    proper_nouns: Sequence[int]
    genres: range
    people: range
    period: Period | None
    is_foreign: bool  # the catalogue has few of its words


class ParsedQuery(Struct, frozen=True, kw_only=True):
    words: Sequence[str] = ()
    said: Sequence[str] = ()  # the words before any were changed
    known: Mapping[str, Term] = {}
    clauses: Sequence[Clause] = ()
    word_clauses: int = 0  # the words' clauses come first
    field_idfs: Floats = _NO_WORDS  # by word
    whole_clauses: Mapping[str, int] = {}  # by the term of a whole title, name or tag
    titles: Sequence[TypedTitle] = ()  # the ways to read it as one title, likeliest first
    names: Sequence[tuple[int, range]] = ()  # each person's own clause, and the clauses of their name's words
    embedded: Sequence[int] = ()  # the terms that its vector sums
    vector: Floats | None = None
    embedding: QueryEmbedding | None = None  # from the pretrained encoder
    description: Description | None = None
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
    is_rewritten: bool = False  # its words were corrected or finished
    corrected: str | None = None
    uncorrected: int | None = None  # the clause of those words as typed, which only a film added live has
    votes: Votes | None = None  # what similar past queries wanted
    completion: Completion | None = None
