"""Which terms does a film have?"""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from hybrid.analysis import titles
from hybrid.analysis.analyzer import Analyzer, genre_term, handle, opening, phrases, stems, whole
from hybrid.analysis.chinese import pinyin
from hybrid.analysis.normalize import elided, has_han, runs
from hybrid.analysis.wordlists import STOP
from hybrid.schema.movie import Movie


class Field(IntEnum):
    TITLE = 0
    ALIAS = 1  # other titles, and looser spellings of any title
    SERIES = 2  # the parts of a title, and its initials
    PEOPLE = 3
    CHARACTERS = 4
    TAGS = 5
    FACTS = 6  # genres, year and decade
    PLOT = 7


FIELDS = len(Field)


class FieldReader:
    def __init__(self, analyzer: Analyzer, is_used: Callable[[str], bool]) -> None:
        """`is_used` picks which of the optional terms to keep: a plot's phrases, a handle, an opening."""
        self.analyzer = analyzer
        self._is_used = is_used
        # Names and tags recur from film to film.
        self.name = lru_cache(1 << 17)(self._name)
        self.tag = lru_cache(1 << 17)(self._tag)

    def read(self, movie: Movie) -> list[list[str]]:
        """The terms of each field, in the order of `Field`."""
        written, *looser = titles.spellings(movie.title)
        title = [*self._text(movie.title), whole([written])]
        alias = [whole([spelling]) for spelling in looser]
        for name in movie.aliases:
            alias += self._text(name) + [whole([spelling]) for spelling in titles.spellings(name)]
        optional = [handle(movie.id), opening(titles.without_article(runs(movie.title)))]
        return [
            title,
            list(dict.fromkeys(alias)),
            list(dict.fromkeys(_series(movie.title))),
            self._people(movie),
            [term for name in movie.characters for term in self._text(name)],
            [term for tag in movie.tags for term in self.tag(tag)],
            [*_facts(movie), *filter(self._is_used, optional)],
            self._plot(movie.plot),
        ]

    def _people(self, movie: Movie) -> list[str]:
        """Whoever types a name wants the films that person is seen in or made, before those they wrote."""
        names = [*dict.fromkeys(movie.directors + movie.actors)] * 2 + [*dict.fromkeys(movie.writers)]
        return [term for name in names for term in self.name(name)]

    def _text(self, text: str) -> list[str]:
        words = self.analyzer.words(text)
        return stems(words + elided(text)) + phrases(words)

    def _name(self, name: str) -> list[str]:
        words = self.analyzer.words(name)
        spoken = [whole(runs(" ".join(pinyin(name))))] if has_han(name) else []
        return [*stems(words), whole(words), *spoken] if words else []

    def _tag(self, tag: str) -> list[str]:
        words = self.analyzer.words(tag)
        return [*stems(words), *phrases(words), whole(words)] if words else []

    def _plot(self, plot: str) -> list[str]:
        words = self.analyzer.words(plot)
        terms = stems(words)
        found = list(filter(self._is_used, map("_".join, pairwise(terms))))
        if has_han(plot):
            found += [pair for pair in _unknown_words(words) if not self._is_used(pair)]
        return terms + stems(elided(plot)) + found


def _unknown_words(words: list[str]) -> list[str]:
    """A Chinese name that is in no dictionary is cut into characters, and only their pairs can find it."""
    lone = [word if len(word) == 1 and has_han(word) and word not in STOP else "" for word in words]
    return [f"{a}_{b}" for a, b in pairwise(lone) if a and b]


def _series(title: str) -> Iterator[str]:
    parts = titles.parts(title)
    for part in parts:
        yield from (whole([spelling]) for spelling in titles.spellings(part))
    for name in [title, *parts[:1]]:
        yield from ("^" + letters for letters in titles.initials(name))
    if has_han(title):
        yield from ("^" + char for char in "".join(runs(title)) if has_han(char))


def _facts(movie: Movie) -> list[str]:
    dated = [f"year:{movie.year}", f"decade:{movie.year // 10 * 10}"] if movie.year else []
    return [*dict.fromkeys(map(genre_term, movie.genres)), *dated]
