"""Cuts a query into phrases: wordings, genres, names and titles, and the plain words between them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from hybrid.analysis.analyzer import whole
from hybrid.analysis.normalize import has_han, runs
from hybrid.analysis.wordlists import CHATTER
from hybrid.query.constraints.catalog import Catalog, is_mostly_titles
from hybrid.query.constraints.people import Person
from hybrid.query.constraints.stated import Constraint
from hybrid.query.constraints.wordings.grammar import Grammar, Matcher, Meaning
from hybrid.query.constraints.wordings.tokens import places

WORDS = frozenset({"word", "words", "subject"})  # the rules of what is left to search for
FILLERS = frozenset({"glue", "filler"})
GLUE = FILLERS | {"or", "and", "ask"}  # of all that asks for nothing
NOUNS = frozenset({"film", "films"})
_LONGEST_GENRE, _LONGEST_NAME = 4, 12  # tokens
_PAUSES = frozenset(",;.!?，；。！？、")


class Phrase(Struct, eq=False):
    """The tokens from `start` to `stop`."""

    start: int
    stop: int
    rule: str
    is_weak: bool = False
    meanings: tuple[Meaning, ...] = ()
    values: tuple[Any, ...] = ()
    person: Person | None = None
    constraint: Constraint | None = None

    @property
    def argument(self) -> Any:
        """The first, of the rule or else of the wording."""
        return next(iter(self.meanings[0].arguments + self.values), None)

    @property
    def is_bare_year(self) -> bool:
        return self.rule == "period" and self.values[0].low == self.values[0].high > 0


class Sentence:
    def __init__(self, catalog: Catalog, grammar: Grammar, text: str, tokens: list[str]) -> None:
        self.catalog, self.text, self.tokens = catalog, text, tokens
        self._single_words = grammar.single_words
        self.phrases = list(self._scan(Matcher(grammar, tokens)))

    def _scan(self, matcher: Matcher) -> Iterator[Phrase]:
        """From the left, the longest wording or genre."""
        tokens, genres, at = self.tokens, self.catalog.genre_spellings, 0
        while at < len(tokens):
            if (match := matcher.longest(at)) and not self._cuts_a_wording(matcher, at, match.stop):
                phrase = Phrase(
                    at, match.stop, match.meanings[0].rule, match.is_weak, match.meanings, match.values
                )
            else:
                phrase = self.plain(at)
            key = ""
            for stop, token in enumerate(tokens[at : at + _LONGEST_GENRE], at + 1):
                key += token
                if key in genres and (stop > phrase.stop or not phrase.meanings):
                    phrase = Phrase(at, stop, "genre", meanings=(Meaning("genre", (key,)),))
            yield phrase
            at = phrase.stop

    def _cuts_a_wording(self, matcher: Matcher, start: int, stop: int) -> bool:
        """As "made in 2019" would in "made in 2019 or later"."""
        for at in range(start + 1, stop if stop < len(self.tokens) else 0):
            if self.tokens[at - 1] not in self._single_words:
                break
            if (match := matcher.longest(at)) and match.stop > stop:
                return True
        return False

    def plain(self, at: int) -> Phrase:
        token = self.tokens[at]
        is_chatter = token in CHATTER or not token[0].isalnum()
        return Phrase(at, at + 1, self._single_words.get(token, "glue" if is_chatter else "word"))

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        return places(self.text)

    @cached_property
    def _keys(self) -> list[str]:
        return [token if token.isalnum() else token.strip("<>=+/-").replace(".", "") for token in self.tokens]

    def typed(self, start: int, stop: int) -> str:
        return self.text[self._places[start][0] : self._places[stop - 1][1]]

    def key(self, start: int, stop: int) -> str:
        """As the catalogue keeps a whole title or name."""
        return "".join(self._keys[start:stop])

    def is_title(self, phrase: Phrase) -> bool:
        term = self.catalog.term(whole([self.key(phrase.start, phrase.stop)]))
        return is_mostly_titles([term])

    @property
    def is_plural(self) -> bool:
        """Whether it says "movies" or "something". 电影 does not count: it often follows a title."""
        return any(self.tokens[each.start].isascii() for each in self.having("films"))

    def pauses_before(self, at: int) -> bool:
        return at > 0 and not _PAUSES.isdisjoint(self.text[self._places[at - 1][1] : self._places[at][0]])

    def having(self, *rules: str) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.rule in rules]

    def pending(self, *rules: str) -> Iterator[Phrase]:
        """As `having`, less each phrase that an earlier one has taken in by its turn."""
        return (phrase for phrase in self.having(*rules) if phrase in self.phrases)

    def beside(self, phrase: Phrase, step: int, skipping: frozenset[str] = GLUE) -> Phrase | None:
        """The next phrase to the right (1) or the left (-1) that says something."""
        at = self.phrases.index(phrase) + step
        while 0 <= at < len(self.phrases):
            if self.phrases[at].rule not in skipping:
                return self.phrases[at]
            at += step
        return None

    def put(self, new: Phrase) -> Phrase:
        """In place of what it covers. What is left of a phrase that it cuts is plain words."""
        before, after = [], []
        for old in self.phrases:
            if old.stop <= new.start:
                before.append(old)
            elif old.start >= new.stop:
                after.append(old)
            else:
                before += map(self.plain, range(old.start, new.start))
                after += map(self.plain, range(new.stop, old.stop))
        self.phrases = [*before, new, *after]
        return new

    def state(self, start: int, stop: int, rule: str, constraint: Constraint) -> None:
        self.put(Phrase(start, stop, rule, constraint=constraint))

    def find_names(self) -> None:
        """A title, name or tag that has a word of no wording takes its other words back: "Martin Short"."""
        spans: dict[str, tuple[int, int]] = {}
        for at, first in enumerate(self.phrases):
            has_word = False
            for last in self.phrases[at : at + _LONGEST_NAME]:
                has_word = has_word or last.rule in WORDS
                if has_word and last.stop - first.start > 1:
                    spans.setdefault(whole([self.key(first.start, last.stop)]), (first.start, last.stop))
        known, taken = self.catalog.vocabulary.find(spans), set[int]()
        for term in sorted(known, key=len, reverse=True):
            start, stop = spans[term]
            if taken.isdisjoint(range(start, stop)):
                taken.update(range(start, stop))
                phrase = self.put(Phrase(start, stop, "words"))
                if known[term].in_people > known[term].in_titles:
                    listed = self.catalog.facts.people.find(term[1:])
                    phrase.person = listed or self.catalog.unlisted_person(self.typed(start, stop))
                    phrase.rule = "person"
        for run in self.stretches(frozenset({"word"})):
            start, stop = run[0].start, run[-1].stop
            key = self.key(start, stop)
            is_possessive = self.typed(start, stop)[-2:-1] in ("'", "’")
            person = self.catalog.person(key[:-1] if is_possessive else key)
            # "A tall man" is not Patricia Tallman.
            if person and (stop - start == 1 or has_han(key) or self.tokens[start] in runs(person.name)):
                self.put(Phrase(start, stop, "person", person=person))
            elif len(key) == 1 and has_han(key) and self._ends_a_genre(run[0]):
                run[0].rule = "glue"

    def _ends_a_genre(self, phrase: Phrase) -> bool:
        """As in 爱情线 and 悬疑向."""
        before = self.beside(phrase, -1, frozenset())
        return before is not None and before.rule in ("genre", "mood")

    def stretches(
        self, rules: frozenset[str], between: frozenset[str] = frozenset()
    ) -> list[Sequence[Phrase]]:
        """Each row of phrases of these rules, with nothing else inside but those of `between`."""
        found: list[Sequence[Phrase]] = []
        first = None
        for at, phrase in enumerate(self.phrases):
            if phrase.rule in rules:
                if first is None:
                    first = at
                    found.append(())
                found[-1] = self.phrases[first : at + 1]
            elif phrase.rule not in between:
                first = None
        return found
