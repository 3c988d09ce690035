"""Who is asking, and what have they liked?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.personal.signals import Signals
from hybrid.personal.taste import DISLIKED, TEXT_SCALE, Profile, Taste
from hybrid.schema.arrays import Floats, Ints, Lookup, unit
from hybrid.schema.messages import Options
from hybrid.store.candidates import fetch
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import VectorRetriever

DEPTH = 100
_MAX_SHOWN = 50  # of `recent` and of `skipped`, the latest that the ranking follows

# Set by hand, not trained: no file holds skips, and these must work with no ratings at all.
_LIKE_SKIPPED, _TURNED_DOWN = -3.0, -6.0
_LIKE_UNRATED, _LIKE_RATED = 4.0, 0.5  # a rated film acts mostly through the trained signals


class Shown(NamedTuple):
    """Films that a request names, oldest first."""

    doc_ids: Ints
    vectors: Floats  # their text vectors


class Person:
    def __init__(
        self,
        taste: Taste,
        profile: Profile | None,
        recent: Shown | None = None,
        skipped: Shown | None = None,
        *,
        names_films: bool = True,
    ) -> None:
        self._skipped, self._names_films = skipped, names_films
        self.seen = None if profile is None else profile.doc_ids
        rows, self._mood = np.zeros(0, np.int32), None
        if recent:
            rows = taste.rated.find(recent.doc_ids)
            weights = np.where(rows > 0, _LIKE_RATED, _LIKE_UNRATED).astype(np.float32)
            together = recent.vectors.sum(axis=0)
            self._mood = weights @ recent.vectors / math.sqrt(together @ together + 1e-12)
            rows = rows[rows > 0]
        self.signals = Signals(taste, profile, rows) if profile is not None or len(rows) else None

        turned_down = [skipped.doc_ids] if skipped else []
        if profile is not None:
            turned_down.append(profile.doc_ids[profile.half_stars <= 2 * DISLIKED])
        self._turned_down = np.sort(np.concatenate(turned_down)) if turned_down else rows[:0]

    @property
    def retriever(self) -> VectorRetriever | None:
        """Retrieves what suits this person among the films that match the text."""
        if self.signals:
            return VectorRetriever("taste", self.signals.vector, DEPTH, among_matches=True, floor=None)
        if self._mood is not None and self._mood.any():
            return VectorRetriever("text", unit(self._mood), DEPTH, among_matches=True, floor=None)
        return None

    def lead_to(self, doc_id: Ints) -> str | None:
        """The title of the liked film that leads to this one most strongly, if it may be named."""
        return self.signals.source(doc_id) if self.signals and self._names_films else None

    def reactions(self, doc_ids: Ints, vectors: Floats) -> dict[str, Floats]:
        """The parts of the score that follow straight from what the person liked or turned down."""
        parts = {}
        if self._mood is not None:
            parts["likeness to what you just liked"] = vectors @ self._mood
        if self._skipped:
            nearest = (self._skipped.vectors @ vectors.T).max(axis=0, initial=0)
            parts["likeness to what you skipped"] = _LIKE_SKIPPED * nearest * nearest
        if len(down := self._turned_down):
            found = down.take(down.searchsorted(doc_ids), mode="clip") == doc_ids
            parts["you skipped it or rated it low"] = found * np.float32(_TURNED_DOWN)
        return parts


def load_person(
    taste: Taste, ids: Lookup, reader: Reader, options: Options, *, scoped: bool
) -> Person | None:
    """None if nothing is known of who asks, who then gets exactly the anonymous ranking.

    If the reader is `scoped`, only it knows which films may count, and none of the history may be named.
    """
    stored = None if options.user is None else reader.profile(options.user)
    recent, skipped = (
        _look_up(taste, None if scoped else ids, reader, named) if named else None
        for named in (options.recent, options.skipped)
    )
    if stored or recent or skipped:
        return Person(
            taste, Profile.decode(stored) if stored else None, recent, skipped, names_films=not scoped
        )
    return None


def rated_films(taste: Taste, doc_ids: Ints) -> Shown:
    return Shown(doc_ids, taste.texts[taste.rated.find(doc_ids)] * np.float32(1 / TEXT_SCALE))


def _look_up(taste: Taste, known: Lookup | None, reader: Reader, ids: Sequence[str]) -> Shown | None:
    """The model knows the rated films, so the store is asked only when there are others."""
    ids = [*dict.fromkeys(reversed(ids))][:_MAX_SHOWN][::-1]
    if known and (doc_ids := known.find(ids)).min() >= 0 and taste.rated.find(doc_ids).all():
        return rated_films(taste, doc_ids)
    films = fetch(reader, ids)
    return Shown(films.doc_ids, films.vectors) if len(films) else None
