"""The catalogue's people, by full name and by surname, and what each mostly does."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from hybrid.analysis.normalize import runs
from hybrid.schema.arrays import Blobs, Floats, Ints, Lookup
from hybrid.schema.movie import Movie

ROLES = ("directors", "actors", "writers")
_MOST_PEOPLE = 100_000  # the others are still found by their full names, through the vocabulary
_FILMS_READ = 200_000
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})
_CLEAR_LEAD = 2  # a surname means the person who is this many times better known than the next


class Person(NamedTuple):
    name: str
    credits: Sequence[float]  # by role: films, of which a well-known one counts for more
    by_surname: bool = False


@dataclass
class People:
    keys: Lookup  # names run together: first every full name, then the surnames
    rows: Ints  # for each key
    names: Blobs
    credits: Floats  # people x roles

    @classmethod
    def of(cls, movies: Sequence[Movie]) -> Self:
        """`movies` come best known first."""
        by_role: list[Counter[str]] = [Counter() for _ in ROLES]
        for movie in movies[:_FILMS_READ]:
            weight = 1 + math.log1p(movie.votes or 0) ** 2 / 50
            for counts, role in zip(by_role, ROLES, strict=True):
                for name in getattr(movie, role):
                    counts[name] += weight  # type: ignore[assignment]
        directed, acted, wrote = by_role
        fame = directed + directed + acted + wrote  # it is directors who go by their surnames
        full: dict[str, str] = {}
        namesakes: dict[str, list[str]] = {}
        for name, _ in fame.most_common(_MOST_PEOPLE):
            words = runs(name)
            if words and full.setdefault("".join(words), name) == name:
                for surname in _surnames(words):
                    namesakes.setdefault(surname, []).append(name)
        rows = {name: row for row, name in enumerate(full.values())}
        surnames = {
            surname: first
            for surname, (first, *others) in namesakes.items()
            if surname not in full and (not others or fame[first] >= _CLEAR_LEAD * fame[others[0]])
        }
        return cls(
            Lookup.of([*full, *surnames]),
            np.array([rows[name] for name in (*full.values(), *surnames.values())], np.int32),
            Blobs.of(name.encode() for name in rows),
            np.array([[counts[name] for counts in by_role] for name in rows], np.float32),
        )

    def find(self, key: str) -> Person | None:
        [at] = self.keys.probe([key])
        if at < 0:
            return None
        row = self.rows.item(at)
        return Person(self.names[row].decode(), self.credits[row].tolist(), at >= len(self.names))


def _surnames(words: list[str]) -> list[str]:
    """Both "toro" and "deltoro"."""
    words = [word for word in words if word not in _SUFFIXES]
    return ["".join(words[start:]) for start in range(1, len(words))][-2:]
