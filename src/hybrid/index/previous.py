"""What a rebuild takes over from the live generation."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec

from hybrid.errors import DamagedError, MissingIndexError, StoreError
from hybrid.index.live.log import all_changes
from hybrid.index.live.records import Changes, retired
from hybrid.index.options import Settings
from hybrid.index.sources import KINDS, Catalogue
from hybrid.schema.movie import Movie
from hybrid.search.model import Model
from hybrid.store import bundle, format1
from hybrid.store.protocol import Generation, Store


class Previous:
    """Before a first build it has nothing. A rebuild is the cure for damage, so it asks for little."""

    def __init__(self, store: Store, *, discard_updates: bool) -> None:
        self.store = store
        self.generation: Generation | None = None
        self.logged, self.retired = Changes(), set[int]()
        self.log_is_damaged = False
        with suppress(MissingIndexError):
            self.generation = store.live(fresh=True)
        self.about = self.generation.about if self.generation else {}
        self.settings = msgspec.convert(self.about, Settings)
        if self.generation:
            self._read_log(self.generation, discard_updates)

    def files(self, role: str) -> list[dict[str, Any]]:
        return [file for file in self.about.get("files", ()) if file["role"] == role]

    def check_inputs(self, settled: set[str]) -> None:
        if self.generation and self.generation.format == format1.VERSION:
            format1.check_inputs(self.generation, settled)

    def source(self, role: str) -> Any:
        """None if it was built without."""
        if not (self.generation and (files := self.files(role))):
            return None
        with suppress(DamagedError):
            if (stored := self.store.source(self.generation.name, role, KINDS[role])) is not None:
                return stored
        advice = "" if role == "catalogue" else f", or drop it with --without {role}"
        raise DamagedError(
            f"The stored copy of {files[0]['name']} ({role}) is damaged: give it again{advice}."
        )

    def catalogues(self) -> list[Catalogue]:
        """Those that can be read: the live generation's first, then that of one that was rolled back."""
        names = [self.generation.name, self.store.generations()[-1].name] if self.generation else []
        found = []
        for name in dict.fromkeys(names):
            with suppress(DamagedError):
                if catalogue := self.store.source(name, "catalogue", Catalogue):
                    found.append(catalogue)
        return found

    def format1_films(self) -> tuple[Iterable[Movie], set[str]]:
        """In place of the catalogue that it did not store: its films, and their fields that came from one."""
        if self.generation and self.generation.format == format1.VERSION:
            with suppress(DamagedError):
                movies = self.store.reader(self.generation.name).all_movies()
                own = [movie for movie in movies if movie.id not in self.logged.films]
                return own, format1.catalogue_fields(self.generation)
        return [], set()

    def model(self) -> Model | None:
        with suppress(StoreError):
            if self.generation:
                return bundle.load(Model, self.store.model_file(self.generation.name), verify=True)
        return None

    def _read_log(self, generation: Generation, discard_updates: bool) -> None:
        try:
            self.logged = all_changes(self.store, generation)
            self.retired = retired(self.store, generation.name)
        except DamagedError:
            if not discard_updates:
                raise
            try:  # it may be only the updates of format 1 that are damaged
                self.logged = Changes.decode(self.store.log())
            except DamagedError:
                self.log_is_damaged = True
