"""Who is asking, and how does that change the ranking?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybrid.personal.signals import SIGNALS, Signals
from hybrid.personal.taste import DISLIKED, TEXT_SCALE, Profile, Taste
from hybrid.ranking.ranker import Scored, named
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Floats, Ints, unit
from hybrid.schema.filters import Ids
from hybrid.schema.messages import Options
from hybrid.schema.record import card
from hybrid.search.model import Model
from hybrid.store.candidates import Candidates
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieval, TextRetriever, VectorRetriever

LEG_SIZE = 100
_MAX_SHOWN = 50  # of `recent` and of `skipped`, the latest that the ranking follows

# Set by hand, not trained: no file holds skips, and these must work with no ratings at all.
_LIKE_SKIPPED, _TURNED_DOWN = -3.0, -6.0
_LIKE_UNRATED, _LIKE_RATED = 4.0, 0.5  # a rated film acts mostly through the trained signals

# Against the text score. When a query says what is wanted, taste only reorders the films that fit.
BROAD_WEIGHT, _NARROW_WEIGHT = 2.0, 0.4

_PARTS = {
    "taste": "people with your taste",
    "follows": "what people go on to like",
    "genres": "the genres you favour",
    "period": "the period you favour",
    "popularity": "how widely it is liked",
    "rating": "how well people rate it",
}
# signals, then what centres the scores, x parts
_TO_PARTS = np.array([part for _, part in SIGNALS.values()] + ["taste"])[:, None] == np.array(list(_PARTS))


class Shown(NamedTuple):
    """Films that a request names, oldest first."""

    doc_ids: Ints
    vectors: Floats  # their text vectors


class Person:
    def __init__(
        self, taste: Taste, profile: Profile | None, recent: Shown | None = None, skipped: Shown | None = None
    ) -> None:
        self._taste, self._skipped = taste, skipped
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
    def leg(self) -> VectorRetriever | None:
        """Recalls what suits this person among the films that match the text."""
        if self.signals:
            return VectorRetriever("taste", self.signals.vector, LEG_SIZE, among_matches=True, floor=None)
        if self._mood is not None and self._mood.any():
            return VectorRetriever("text", unit(self._mood), LEG_SIZE, among_matches=True, floor=None)
        return None

    def score(self, pool: Candidates, *, broad: bool) -> Scored:
        """What to add to each film's score. Taste is measured against the pool's average."""
        weight = BROAD_WEIGHT if broad else _NARROW_WEIGHT
        reactions = self.reactions(pool.doc_ids, pool.vectors)
        scores = np.zeros(len(pool), np.float32)
        features = self.signals.features(pool.doc_ids) if self.signals and len(pool) else None
        if features is not None:
            scores = self._taste.scorer.score(features)
            scores -= scores.sum() / len(scores)
        for part in reactions.values():
            scores += part

        shares: list[list[float]] = []  # of the trained score; worked out when first asked for

        def parts(film: int) -> list[tuple[str, float]]:
            found = {name: float(part[film]) for name, part in reactions.items()}
            if self.signals and features is not None:
                if not shares:
                    shares.extend(_shares(self._taste.scorer, features).tolist())
                found |= zip(_PARTS.values(), shares[film], strict=True)
                if found[_PARTS["follows"]] > 0 and (source := self.signals.source(pool.doc_ids[film])):
                    found[f"liked by people who liked {source}"] = found.pop(_PARTS["follows"])
            return [(name, weight * value) for name, value in found.items()]

        return Scored(weight * scores, parts)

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


def _shares(scorer: Scorer, features: Floats) -> Floats:
    """films x parts: what each adds on the way from the pool's average film to this one.

    Each hidden unit's change is split among the signals that caused it, so a row adds up to the score.
    """
    usual = features.mean(axis=0)
    before, after = (films @ scorer.hidden + scorer.bias for films in (usual, features))
    passed = (np.maximum(after, 0) - np.maximum(before, 0)) / np.where(after == before, 1, after - before)
    shares = (features - usual) * (scorer.linear + (passed * scorer.output) @ scorer.hidden.T)
    parts: Floats = np.column_stack([shares, np.full(len(shares), -shares.sum(axis=1).mean())]) @ _TO_PARTS
    return parts


def kept_to_query(taste: Scored, impacts: Floats) -> Scored:
    """Taste must not lift a 2010s drama over the 90s comedy that was asked for. `impacts` are its words'."""
    if len(impacts) < 2 or not len(taste.scores):
        return taste
    missing = np.count_nonzero(impacts.sum(axis=1) == 0, axis=0)
    penalty = (missing.min() - missing).astype(np.float32) * np.ptp(taste.scores)
    return taste.plus(named("genre and year", penalty))


def meet(model: Model, reader: Reader, options: Options) -> Person | None:
    """None if nothing is known of who asks, who then gets exactly the anonymous ranking."""
    stored = reader.profile(options.user) if options.user is not None and model.taste.example_users else None
    recent = _look_up(model, reader, options.recent) if options.recent else None
    skipped = _look_up(model, reader, options.skipped) if options.skipped else None
    if stored or recent or skipped:
        return Person(model.taste, Profile.decode(stored) if stored else None, recent, skipped)
    return None


def rated_films(taste: Taste, doc_ids: Ints) -> Shown:
    return Shown(doc_ids, taste.texts[taste.rated.find(doc_ids)] * np.float32(1 / TEXT_SCALE))


def fetch(reader: Reader, ids: Sequence[str]) -> Candidates:
    """These films' records, in no set order. Unknown ids are left out."""
    return Candidates(reader.retrieve(Retrieval(Ids(ids), TextRetriever({}, len(ids), match_all=True))).text)


def _look_up(model: Model, reader: Reader, ids: Sequence[str]) -> Shown | None:
    """The model knows the rated films, so the store is asked only when there are others."""
    ids = [*dict.fromkeys(reversed(ids))][:_MAX_SHOWN][::-1]
    doc_ids = model.ids.find(ids)
    if doc_ids.min() >= 0 and model.taste.rated.find(doc_ids).all():
        return rated_films(model.taste, doc_ids)
    pool = fetch(reader, ids)
    order = np.argsort([ids.index(card(record).id) for record in pool.records])
    return Shown(pool.doc_ids[order], pool.vectors[order]) if len(pool) else None
