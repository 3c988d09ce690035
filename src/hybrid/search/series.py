"""Which of the films that a name finds make up its series, and which of those is the third, or the latest?

Catalogues seldom say. But the films of a series have its name in their titles, or else in their hero's, and
they share people and characters, which tells "Rocky Balboa" from "The Rocky Horror Picture Show".
"""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from hybrid.analysis.analyzer import stems
from hybrid.analysis.fields import Field
from hybrid.analysis.genres import genre_key
from hybrid.analysis.titles import without_article
from hybrid.analysis.wordlists import CHINESE_DIGITS, NUMBERS
from hybrid.query.constraints.stated import EARLIEST, LATEST
from hybrid.query.model import QueryModel
from hybrid.schema.arrays import Bools
from hybrid.schema.record import ENTRY, TERM_SHIFT, stored_fields
from hybrid.store.candidates import Candidates

_RARE = 0.45  # of the greatest idf: a term so rare is a name that two films do not share by chance
_KIN, _CLOSE_KIN = 4, 7  # such terms in common; one actor makes two or three
_MINOR = 0.04  # of the votes of the series' best known film: a short, or a film about the making of one
_NOTABLE = 0.2
_FORMS = {"animation", "documentary"}
_NUMBER = re.compile(r"(?:part|chapter|episode|volume|vol|第)?(.*)")


class Series:
    def __init__(self, model: QueryModel, films: Candidates, name: str) -> None:
        self._vocabulary, self._films = model.vocabulary, films
        words = model.analyzer.words(name)
        self._analyzer, self._stems = model.analyzer, set(stems(words))
        self._name = "".join(without_article(words))
        self._titles = [title.decode(errors="ignore") for title in films.titles]
        self._names_in = cache(self._read_names)
        terms = self._vocabulary.find(self._stems).values()
        members = self._find(films.impacts([[term.number] for term in terms]) > 0) if terms else set()
        years, votes = films.number("year"), films.number("votes")
        # Of two films of one year, the first is the better known.
        self._members = sorted(members, key=lambda at: (years[at] or np.inf, -votes[at]))

    def in_order(self) -> list[bytes]:
        """The films' records. One film is no series."""
        return [self._films.records[at] for at in self._members] if len(self._members) > 1 else []

    def at(self, position: int) -> list[bytes]:
        """The record of that film, if there is one."""
        if position in (EARLIEST, LATEST):
            return self.in_order()[:1] if position == EARLIEST else self.in_order()[-1:]
        numbered = self._numbered() if len(self._members) > 1 else {}
        return [self._films.records[numbered[position]]] if position in numbered else []

    def _numbered(self) -> dict[int, int]:
        """A film without a number follows the one before it. A namesake or a remake does not count."""
        best = self._best_known(self._members)
        kin = self._grown({best}, set(self._members), _KIN) if self._names_in(best) else self._members
        order = [at for at in self._members if at in kin or self._stated_number(at)]
        stated = {number: at for at in reversed(order) if (number := self._stated_number(at))}
        if stated.get(1, order[0]) != order[0]:  # with prequels, the years say nothing of the numbers
            return stated
        numbered, number = dict(stated), 0
        for at in order:
            number = self._stated_number(at) or number + 1
            numbered.setdefault(number, at)
        return numbered

    def _stated_number(self, at: int) -> int:
        """Right after the name. "Harry Potter and the Deathly Hallows: Part 2" is not the second."""
        number, title = int(self._films.number("sequel")[at]), self._titles[at]
        if not number or not title.startswith(self._name):
            return 0
        match = _NUMBER.match(title.removeprefix(self._name).translate(CHINESE_DIGITS))
        spellings = (str(number), *(word for word, digits in NUMBERS.items() if digits == str(number)))
        return number if match and match[1].startswith(spellings) else 0

    def _find(self, has: Bools) -> set[int]:
        """`has` is words x fields x films."""
        in_title = has[:, : Field.SERIES + 1].any(axis=1)
        titled = self._known(in_title.all(axis=0))
        main = {at for at in titled if not self._is_spin_off(at)}
        titled = main if len(main) > 1 else titled
        heroes = self._known(has[:, Field.CHARACTERS].all(axis=0))
        members = self._related(titled, _KIN)
        is_title = any(self._titles[at] == self._name for at in members)
        if len(members) < 2:
            return members if is_title else self._related(heroes | titled, _CLOSE_KIN)
        years = self._films.number("year")
        first = min(years[at] for at in members)
        # "Fast Five" has only part of the name, and "Raiders of the Lost Ark" none of it.
        others = {at for at in self._known(in_title.any(axis=0), among=members) if years[at] > first}
        others = {at for at in others if not self._is_spin_off(at)}
        others |= {at for at in heroes if years[at] < first and not is_title}
        return self._grown(members, others, _CLOSE_KIN)

    def _known(self, chosen: Bools, among: set[int] | None = None) -> set[int]:
        """Less the minor films, and a cartoon or a documentary beside a series that is neither."""
        votes, places = self._films.number("votes"), chosen.nonzero()[0].tolist()
        if not places:
            return set()
        # "Neighbors" is not judged by "My Neighbor Totoro", nor "The Hobbit" by its forgotten cartoon.
        least = _NOTABLE * votes[places].max()
        namesakes = [at for at in places if self._titles[at] == self._name and votes[at] >= least]
        best = self._best_known(among or namesakes or places)
        form = self._form(best)
        return {at for at in places if votes[at] >= _MINOR * votes[best] and self._form(at) == form}

    def _is_spin_off(self, at: int) -> bool:
        """As "Rogue One: A Star Wars Story" is."""
        own, colon, _ = stored_fields(self._films.records[at]).title.replace("：", ":").partition(":")
        return bool(colon) and self._stems.isdisjoint(stems(self._analyzer.words(own)))

    def _best_known(self, places: Iterable[int]) -> int:
        return max(places, key=self._films.priors.item)

    def _form(self, at: int) -> set[str]:
        return _FORMS.intersection(map(genre_key, stored_fields(self._films.records[at]).genres))

    def _related(self, named: set[int], least: int) -> set[int]:
        """The films that bear just the name or a number after it, else the best known; and their kin."""
        if not named:
            return named
        if not any(map(self._names_in, named)):
            return {at for at in named if self._titles[at].startswith(self._name)}
        sure = {at for at in named if self._titles[at] == self._name or self._stated_number(at)}
        sure = sure or {self._best_known(named)}
        return self._grown(sure, named, least)

    def _grown(self, members: set[int], others: set[int], least: int) -> set[int]:
        members, waiting = set(members), list(members)
        while waiting:
            own = self._names_in(waiting.pop())
            needed = min(least, max(len(own) // 2, 2))  # a catalogue may list only the director
            kin = [at for at in others - members if len(own & self._names_in(at)) >= needed]
            members.update(kin)
            waiting += kin
        return members

    def _read_names(self, at: int) -> set[int]:
        """The film's rare terms among its people and characters."""
        record = self._films.records[at]
        entries = np.frombuffer(record, ENTRY, offset=int.from_bytes(record[4:8], "little"))
        fields = entries >> 3 & 7
        numbers = entries[(fields == Field.PEOPLE) | (fields == Field.CHARACTERS)] >> TERM_SHIFT
        facts = self._vocabulary.facts
        # A term that is new since the build is past the end, and rare.
        idfs = facts.take(numbers, axis=0, mode="clip")[:, 0]
        return set(numbers[(numbers >= len(facts)) | (idfs >= _RARE * self._vocabulary.rarest_idf)].tolist())
