"""What the log holds: one record for each film and user that was changed, the synonyms and the rules.

Every change has a stamp of its own. A generation lists the stamps of those that its build overrode or
discarded, and the log keeps them for as long as a rollback could bring them back into force.
"""

import secrets
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self

import msgspec
from msgspec import Struct

from hybrid.schema.dataset import Synonym
from hybrid.store.protocol import Store

FILM, USER = "film:", "user:"  # followed by an id, and by a pseudonym
SYNONYMS, RULES = "synonyms", "rules"
CURATED = "curated"  # changes with either, so that readers poll a record that is small
LIVE = "live"  # the live generation's name, in case the store's own pointer to it is lost


class Edit(Struct, frozen=True, array_like=True):
    stamp: int
    value: Any


type Edits = dict[str, Edit]  # of one film, by cell


class Rating(Struct, frozen=True, array_like=True):
    stamp: int
    stars: float  # of 5
    time: int


class User(Struct, frozen=True, omit_defaults=True):
    ratings: dict[str, Rating] = {}  # by film id
    forgotten: int = 0  # the stamp of the last erasure. No file's rows count for a user who has one


class Synonyms(Struct, frozen=True):
    stamp: int
    text: str
    parsed: list[Synonym]


@dataclass
class Changes:
    films: dict[str, Edits] = field(default_factory=dict)
    users: dict[str, User] = field(default_factory=dict)
    synonyms: Synonyms | None = None

    @classmethod
    def decode(cls, records: Mapping[str, bytes]) -> Self:
        def all_of[T](prefix: str, decoder: msgspec.json.Decoder[T]) -> dict[str, T]:
            own = (key for key in records if key.startswith(prefix))
            return {key.removeprefix(prefix): decoder.decode(records[key]) for key in own}

        synonyms = msgspec.json.decode(records[SYNONYMS], type=Synonyms) if SYNONYMS in records else None
        return cls(all_of(FILM, _EDITS), all_of(USER, _USER), synonyms)

    def encode(self) -> dict[str, bytes]:
        records: dict[str, object] = {FILM + movie_id: edits for movie_id, edits in self.films.items()}
        records |= {USER + name: user for name, user in self.users.items()}
        records |= {SYNONYMS: self.synonyms} if self.synonyms else {}
        return {key: msgspec.json.encode(record) for key, record in records.items()}

    def without(self, retired: Collection[int]) -> Changes:
        def in_force[T: Edit | Rating](changes: dict[str, T]) -> dict[str, T]:
            return {name: change for name, change in changes.items() if change.stamp not in retired}

        films = {movie_id: kept for movie_id, edits in self.films.items() if (kept := in_force(edits))}
        users = {name: User(in_force(user.ratings), user.forgotten) for name, user in self.users.items()}
        users = {name: user for name, user in users.items() if user != User()}
        return Changes(
            films, users, None if self.synonyms and self.synonyms.stamp in retired else self.synonyms
        )

    def since(self, earlier: Changes) -> Changes:
        """The films and users whose records differ."""
        return Changes(
            {
                movie_id: edits
                for movie_id, edits in self.films.items()
                if edits != earlier.films.get(movie_id)
            },
            {name: user for name, user in self.users.items() if user != earlier.users.get(name)},
        )

    @property
    def forgotten(self) -> set[str]:
        return {name for name, user in self.users.items() if user.forgotten}

    def film_stamps(self) -> set[int]:
        return {edit.stamp for edits in self.films.values() for edit in edits.values()}

    def rating_stamps(self) -> set[int]:
        return {rating.stamp for user in self.users.values() for rating in user.ratings.values()}


_EDITS, _USER = msgspec.json.Decoder(dict[str, Edit]), msgspec.json.Decoder(User)


def new_stamps() -> Iterator[int]:
    return count(secrets.randbits(62) + 1)


def retired(store: Store, generation: str) -> set[int]:
    """The stamps of the changes that do not hold in this generation."""
    record = store.log([key := retired_key(generation)]).get(key)
    return msgspec.json.decode(record, type=set[int]) if record else set()


def retired_key(generation: str) -> str:
    return f"retired:{generation}"
