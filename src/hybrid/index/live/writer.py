"""Changes a live index without training. The command line, Python and HTTP all write through this."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from hybrid.errors import InputError, RejectedError, RequestError
from hybrid.index.live import records
from hybrid.index.live.edits import EXISTS, FIELDS, cells, changed_cells, edits_of
from hybrid.index.live.log import adopt_format1_updates
from hybrid.index.live.matching import Namesakes
from hybrid.index.live.outcomes import Deleted, Upserted
from hybrid.index.live.records import CURATED, FILM, RULES, USER, Changes, Edits, Rating, User, new_stamps
from hybrid.index.live.target import Target, erase
from hybrid.index.pseudonyms import pseudonym
from hybrid.ingest import load
from hybrid.schema.dataset import FileReport
from hybrid.schema.movie import Movie
from hybrid.schema.rules import Rule
from hybrid.store import format1
from hybrid.store.protocol import GenerationGoneError, Store, Write

MAX_CURATION_BYTES = 500_000  # of the synonyms' text, or the rules' JSON
_LOWEST_STARS = 0.5


class Writer:
    """Safe to share between threads. A change is durable on return, and a bad row changes nothing."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = threading.Lock()
        self._open: Target | None = None

    def read_films(
        self, films: load.Input, fields: Mapping[str, str] = {}, encoding: str | None = None
    ) -> tuple[list[load.Patch], FileReport]:
        """A column means what it does in the index."""
        return load.read_patches(films, self._target(fresh=False).reader.columns().source, fields, encoding)

    def upsert(self, patches: Sequence[load.Patch], *, replace: bool = False) -> Upserted:
        """Rows for the same film apply in order."""
        with self._writing() as target:
            ids = _identify(target, patches)
            old = target.reader.movies(list(dict.fromkeys(ids)))
            logged = self._logged(FILM, ids)
            new, changed = dict[str, Movie](), defaultdict[str, set[str]](set)
            for movie_id, patch in zip(ids, patches, strict=True):
                before = new.get(movie_id) or old.get(movie_id)
                new[movie_id] = after = patch.onto(before if before and not replace else Movie(movie_id, ""))
                if not after.title:
                    why = "it replaces the film whole" if before else f"no film has the id {movie_id!r}"
                    raise InputError(f"{patch.where}: the row needs a title, as {why}.")
                changed[movie_id] |= changed_cells(before, after) | (patch.given - {"id"})
                if replace or not before:
                    # Nothing may show through of a row that the files have, or had.
                    whole = before or movie_id in logged.films
                    changed[movie_id] |= {EXISTS, *cells(after), *(FIELDS if whole else ())}
            self._write_films(target, old, new, changed, logged)
        return Upserted(added=len(new) - len(old), replaced=len(old))

    def delete(self, ids: Iterable[str]) -> Deleted:
        """An unknown id is reported and changes nothing."""
        ids = list(dict.fromkeys(ids))
        with self._writing() as target:
            old = target.reader.movies(ids)
            changed = {movie_id: {EXISTS, *cells(movie)} for movie_id, movie in old.items()}
            self._write_films(target, old, dict.fromkeys(old), changed, self._logged(FILM, old))
        return Deleted([key for key in ids if key in old], unknown=[key for key in ids if key not in old])

    def rate(self, data: load.Input, fields: Mapping[str, str] = {}, encoding: str | None = None) -> int:
        """Stars are on the scale of the index's ratings, or else out of 5."""
        rows = load.read_rating_rows(data, fields, encoding)
        by_user: dict[str, dict[str, Rating]] = defaultdict(dict)
        stamps, now = new_stamps(), int(time.time())
        with self._writing() as target:
            known = target.reader.movies(list({row.film for row in rows}))
            scale = target.generation.about.get("scale", 5)
            for row in sorted(rows, key=lambda row: row.time or now):
                if row.film not in known:
                    raise InputError(f"{row.where}: no film has the id {row.film!r}.")
                stars = scale if row.stars is None else row.stars
                if not (-1 if scale == 1 else 0) <= stars <= scale:
                    raise InputError(f"{row.where}: the stars must be from 0 to {scale}, not {stars:g}.")
                rating = Rating(next(stamps), max(stars * 5 / scale, _LOWEST_STARS), row.time or now)
                by_user[pseudonym(row.user)][row.film] = rating
            users = self._logged(USER, by_user).users
            for user, ratings in by_user.items():
                before = users.get(user, User())
                users[user] = User(before.ratings | ratings, before.forgotten)
            if users:
                target.write_ratings(by_user, Changes(users=users).encode())
        return len(rows)

    def forget(self, user: str) -> int:
        """Gives the number of ratings erased."""
        name = pseudonym(user)
        with self._writing() as target:
            rated_live = len(self._logged(USER, [name]).users.get(name, User()).ratings)
            forgotten = Changes(users={name: User(forgotten=next(new_stamps()))})
            self._store.apply(target.name, Write(log=forgotten.encode()))
            stored = [0]
            for generation in self._store.found():
                keys = {name, user} if generation.format == format1.VERSION else {name}
                with suppress(GenerationGoneError):  # a build is clearing up after a failed one
                    stored.append(erase(self._store, generation.name, keys))
        return rated_live + max(stored)

    def set_synonyms(self, text: str) -> int:
        """Gives the number of phrases that have synonyms."""
        _check_size("synonyms", text.encode())
        synonyms = records.Synonyms(next(new_stamps()), text, load.parse_synonyms(text))
        self._curate(Changes(synonyms=synonyms).encode())
        return len(synonyms.parsed)

    def set_rules(self, rules: Sequence[Rule]) -> int:
        _check_size("rules", record := msgspec.json.encode(rules))
        self._curate({RULES: record})
        return len(rules)

    def _write_films(
        self,
        target: Target,
        old: Mapping[str, Movie],
        new: Mapping[str, Movie | None],
        changed: Mapping[str, set[str]],
        logged: Changes,
    ) -> None:
        stamps, films = new_stamps(), dict[str, Edits]()
        for movie_id, movie in new.items():
            earlier = logged.films.get(movie_id, {})
            # A deletion that this generation discarded must not outlast the upsert in a rollback.
            names = changed[movie_id] | (
                {EXISTS} if EXISTS in earlier and not earlier[EXISTS].value else set()
            )
            films[movie_id] = earlier | edits_of(movie, names, stamps)
        if not films:
            return
        try:
            target.write_films(new, Changes(films).encode())
        except RejectedError:
            undone: dict[str, Any] = dict.fromkeys(FILM + movie_id for movie_id in new) | logged.encode()
            target.write_films({movie_id: old.get(movie_id) for movie_id in new}, undone)
            raise

    def _curate(self, log: dict[str, bytes]) -> None:
        with self._writing() as target:
            self._store.apply(target.name, Write(log=log | {CURATED: b"%d" % next(new_stamps())}))

    def _logged(self, prefix: str, names: Iterable[str]) -> Changes:
        return Changes.decode(self._store.log(list({prefix + name for name in names})))

    def _target(self, *, fresh: bool) -> Target:
        live, target = self._store.live(fresh=fresh), self._open
        if target is None or target.name != live.name:
            self._open = target = Target(self._store, live)
        return target

    @contextmanager
    def _writing(self) -> Iterator[Target]:
        """The live generation, which stays live for as long as the block runs."""
        self._store.live()  # a mistyped name must fail before its lock is created
        with self._turn, self._store.lock("write"):
            target = self._target(fresh=True)
            adopt_format1_updates(self._store, target.generation)
            yield target


def _identify(target: Target, patches: Sequence[load.Patch]) -> list[str]:
    namesakes = Namesakes(target.reader, (patch.movie.title for patch in patches if not patch.movie.id))
    ids = []
    for patch in patches:
        movie = patch.movie
        if not (movie_id := movie.id or namesakes.find(movie, patch.where)):
            namesakes.add(movie_id := load.made_id(movie), movie)
        ids.append(movie_id)
    return ids


def _check_size(what: str, data: bytes) -> None:
    if len(data) > MAX_CURATION_BYTES:
        raise RequestError(f"The {what} take {len(data):,} bytes, past the limit of {MAX_CURATION_BYTES:,}.")
