"""Looks up what a query names in one catalogue: its genres, countries, titles, people and words."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cached_property, lru_cache

from hybrid.analysis.analyzer import Analyzer, genre_term, phrases, stem, stems, whole
from hybrid.analysis.genres import SPELLINGS, genre_key
from hybrid.analysis.lexicon import Lexicon
from hybrid.analysis.normalize import has_han
from hybrid.analysis.vocabulary import Term, Vocabulary
from hybrid.query.constraints.facts import CatalogFacts
from hybrid.query.constraints.people import ROLES, Person
from hybrid.query.constraints.wordings import tables
from hybrid.schema.filters import AnyTerm, Equals, Filter, all_of

# "TV Action & Adventure" is two genres, and "Crime TV Shows" is Crime.
_GENRE_PARTS = re.compile(r"\s*(?:[&/]|\band\b)\s*")
_NO_GENRE = re.compile(r"\b(?:tv|shows?|series|features|movies|films)\b", re.IGNORECASE)
_GENRE_KEYS = {"docuseries": "documentary", "standupcomedy": "standup", "同性": "lgbtq"}
# What to ask for where a catalogue lacks a genre.
_STAND_INS = {"family": ["children"], "children": ["family"], "musical": ["music"], "filmnoir": ["crime"]}
_STAND_INS |= {"animation": ["anime", "children"]}
_FIRST_FILM = 1887
_MOSTLY = 0.5


class Catalog:
    def __init__(
        self, facts: CatalogFacts, vocabulary: Vocabulary, titles: Lexicon, analyzer: Analyzer
    ) -> None:
        self.facts, self.vocabulary, self.titles, self.analyzer = facts, vocabulary, titles, analyzer
        self.countries = lru_cache(256)(
            lambda group: tables.spelled(tables.countries(), group, facts.countries)
        )
        self.languages = lru_cache(256)(
            lambda group: tables.spelled(tables.languages(), group, facts.languages)
        )
        self.mood_words = lru_cache(64)(self._mood_words)

    @cached_property
    def is_chinese(self) -> bool:
        return has_han("".join(self.facts.genres[:1]))

    @cached_property
    def newest_year(self) -> int:
        """0 if no film has a year. An index without facts still has its years as terms."""
        today = date.today().year
        if self.facts.newest_year:
            return min(self.facts.newest_year, today)
        return next((year for year in range(today, _FIRST_FILM, -1) if self.term(f"year:{year}")), 0)

    @property
    def this_year(self) -> int:
        """A catalogue that is no longer kept up has a present of its own."""
        today = date.today().year
        return today if self.newest_year >= today - 1 else self.newest_year

    @cached_property
    def genres(self) -> dict[str, list[str]]:
        """By key, the catalogue's genres that are that genre or include it."""
        found: dict[str, list[str]] = {}
        for genre in self.facts.genres:
            parts = filter(str.strip, _GENRE_PARTS.split(_NO_GENRE.sub("", genre)))
            for key in dict.fromkeys(map(genre_key, [genre, *parts])):
                found.setdefault(_GENRE_KEYS.get(key, key), []).append(genre)
        return found

    @cached_property
    def genre_spellings(self) -> frozenset[str]:
        """Run together. In "horror movies" and "恐怖片" the noun is a wording of its own."""
        spellings = {*SPELLINGS, *self.genres, *_GENRE_KEYS}
        nouns = ("movie", "movies", "film", "films", "shows", "series", "tv", "片", "电影")
        return frozenset(each for each in spellings if not each.endswith(nouns)) | {"短片", "黑色电影"}

    def genre(self, *names: str, exactly: bool = False) -> Equals | None:
        """Any of these genres, or None if the catalogue has none of them."""
        values = []
        for key in map(genre_key, names):
            key = _GENRE_KEYS.get(key, key)
            keys = [key] if exactly or key in self.genres else _STAND_INS.get(key, [])
            values += [genre for each in keys for genre in self.genres.get(each, [])]
            if not self.facts.genres and self.term(genre_term(key)):
                values.append(key)
        return Equals("genres", list(dict.fromkeys(values))) if values else None

    def term(self, term: str) -> Term | None:
        return self.vocabulary.find([term]).get(term)

    def terms(self, text: str) -> list[Term | None]:
        found = stems(self.analyzer.words(text))
        return list(map(self.vocabulary.find(found).get, found))

    def mentions(self, text: str) -> Filter | None:
        """The films that have all of these words, or None if none has."""
        found = stems(self.analyzer.words(text))
        if not found or len(self.vocabulary.find(found)) < len(set(found)):
            return None
        return all_of(*(AnyTerm([term]) for term in found))

    def _mood_words(self, mood: str) -> dict[str, list[str]]:
        """Those of its words that the catalogue has, each with its terms."""
        found = {}
        for text in tables.moods()[mood].words:
            if text.isascii() or self.is_chinese:
                words = self.analyzer.words(text)
                terms = stems(words) if len(words) == 1 else [whole(words), *phrases(words)[-1:]]
                if known := list(self.vocabulary.find(terms)):
                    found[text] = known
        return found

    def person(self, key: str) -> Person | None:
        """By a full name, run together, or by one name that is not more often a title or a word."""
        person = self.facts.people.find(key)
        if person and (person.by_surname or (key.isascii() and " " not in person.name)):
            term = self.term(stem(key))
            return person if not term or term.in_people > _MOSTLY else None
        return person

    @staticmethod
    def unlisted_person(name: str) -> Person:
        return Person(name, [1.0] * len(ROLES))

    def title_starting(self, key: str) -> str | None:
        """The first title, run together, that starts so: the key itself if that is a title."""
        span = self.titles.forwards.starting(key)
        return self.titles[span[0]] if span else None

    def is_series(self, key: str) -> bool:
        return self.is_title(key) and len(self.titles.forwards.starting(key)) > 1

    def is_title(self, key: str) -> bool:
        """Of a film or a series."""
        term = self.term(whole([key]))
        return bool(term and term.in_titles) or self.title_starting(key) == key


def is_mostly_titles(terms: Sequence[Term | None], share: float = _MOSTLY) -> bool:
    return bool(terms) and all(terms) and max(term.in_titles for term in terms if term) >= share
