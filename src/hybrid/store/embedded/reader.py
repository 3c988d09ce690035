"""Reads one generation, with its live changes."""

from collections.abc import Sequence
from typing import NamedTuple

from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie
from hybrid.store.embedded.generation import GenerationFolder, Profiles
from hybrid.store.embedded.journal import Head, Journal
from hybrid.store.embedded.levels import Table, look_up
from hybrid.store.embedded.overlay import Layer, Overlay
from hybrid.store.embedded.segment import Segment, retrieve
from hybrid.store.retrieval import Retrieval, Retrieved


class _View(NamedTuple):
    head: Head
    format1_pointer: bytes | None
    layers: list[Layer]
    overlays: list[Overlay]  # the build alone, then with each further layer
    profiles: Profiles
    changed_profiles: list[Table]


class GenerationReader:
    """Looks for new live changes on every call. Files that it has mapped stay valid when they are removed."""

    def __init__(self, folder: GenerationFolder, journal: Journal) -> None:
        self._folder, self._journal = folder, journal
        self._build = folder.load(Segment, "films")
        self._seen = self._open(None)

    def columns(self) -> Columns:
        return self._view().overlays[-1].columns

    def retrieve(self, request: Retrieval) -> Retrieved:
        overlay = self._view().overlays[-1]
        return retrieve(request, overlay.segments, overlay.current)

    def movies(self, ids: Sequence[str]) -> dict[str, Movie]:
        overlay, found = self._view().overlays[-1], dict[str, Movie]()
        for segment, current in zip(overlay.segments, overlay.current, strict=True):
            found |= segment.movies(ids, current)
        return found

    def all_movies(self) -> list[Movie]:
        overlay = self._view().overlays[-1]
        parts = zip(overlay.segments, overlay.current, strict=True)
        return [movie for segment, current in parts for movie in segment.all_movies(current)]

    def profile(self, user: str) -> bytes | None:
        view = self._view()
        return look_up(view.changed_profiles, user) or view.profiles.get(user)

    def _view(self) -> _View:
        seen = self._seen
        if self._journal.head(fresh=False) is not seen.head:
            self._seen = seen = self._open(seen)
        if seen.format1_pointer and self._folder.format1_pointer.read(fresh=False) != seen.format1_pointer:
            self._seen = seen = self._open(None)
        return seen

    def _open(self, seen: _View | None) -> _View:
        """Keeps what has not changed since `seen`, which is all but the newest level after most writes."""
        folder, head, name = self._folder, self._journal.head(fresh=False), self._folder.path.name
        layers = self._journal.levels(Layer, lambda head: head.films.get(name))
        changed_profiles = self._journal.levels(Table, lambda head: head.profiles.get(name))
        # Levels from a later head than `head` could be those left once this generation was removed.
        if seen is None or seen.head.epoch != self._journal.head(fresh=False).epoch:
            pointer, profiles = folder.format1_pointer.read(fresh=True), folder.load(Profiles, "profiles")
            overlays = [folder.overlay(self._build)]
        else:
            same = sum(old is new for old, new in zip(seen.layers, layers, strict=False))
            pointer, profiles, overlays = seen.format1_pointer, seen.profiles, seen.overlays[: same + 1]
        for layer in layers[len(overlays) - 1 :]:
            overlays.append(overlays[-1].under(layer))
        return _View(head, pointer, layers, overlays, profiles, changed_profiles)
