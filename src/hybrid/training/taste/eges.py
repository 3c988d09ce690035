"""Film vectors as a weighted pool of the film's own vector and its labels' (EGES; Wang et al., KDD 2018)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from hybrid.personal.similar import SIDES, Similar, side_labels
from hybrid.personal.taste import RatedFilms
from hybrid.schema.arrays import Floats, Lookup, unit
from hybrid.schema.dataset import Impression, Ratings
from hybrid.schema.movie import Movie
from hybrid.schema.record import SESSION_DIMENSIONS
from hybrid.training.taste.pairs import RECIPE, Pairs, PairSource, Recipe
from hybrid.training.taste.sampling import Adagrad, sum_by_row
from hybrid.training.taste.sessions import find_sessions

_SLOTS = 1 + len(SIDES)  # the film itself, then each kind of side information
_SCALE = 8.0  # of the cosines, in the softmax
_BATCH = 512
_EPOCHS = 5
_MIN_STEPS, _MAX_STEPS = 250, 12_000
_RATE = 0.05
_HALF_TRUST = 100  # films in sessions at which what they teach gets half its share
MIN_SESSIONS = 10


class Parts(NamedTuple):
    """Some films, taken apart."""

    slots: Floats  # films x slots x dimensions: the mean vector of each slot
    logits: Floats  # films x slots; -inf for an empty slot


def pool(parts: Parts) -> tuple[Floats, Floats]:
    """Each film's vector, and the weights that made it."""
    weights = np.exp(parts.logits)
    weights /= weights.sum(axis=1, keepdims=True) + 1e-12
    return (weights[:, None, :] @ parts.slots)[:, 0], weights


def loss(parts: Parts, pairs: Pairs, hard_worth: Floats) -> tuple[float, Parts]:
    """The summed softmax loss of telling each partner from the negatives, and its gradient.

    `pairs` holds positions in `parts`, and `hard_worth` weighs each hard negative.
    """
    pooled, weights = pool(parts)
    lengths = np.sqrt(np.einsum("ij,ij->i", pooled, pooled) + 1e-8)[:, None]
    vectors = pooled / lengths
    own = np.vstack([pairs.partners, pairs.hard])
    anchors, paired, shared = vectors[pairs.anchors], vectors[own], vectors[pairs.random]
    paired_odds = np.exp(_SCALE * np.einsum("ij,kij->ki", anchors, paired))
    paired_odds[1:] *= hard_worth
    shared_odds = np.exp(anchors @ (_SCALE * shared.T))
    totals = paired_odds.sum(axis=0) + shared_odds.sum(axis=1)
    value = float(np.log(totals / paired_odds[0]).sum())

    by_paired, by_shared = paired_odds / totals, shared_odds / totals[:, None]
    by_paired[0] -= 1
    slopes = [
        np.einsum("ki,kij->ij", by_paired, paired) + by_shared @ shared,
        (by_paired[:, :, None] * anchors).reshape(-1, anchors.shape[1]),
        by_shared.T @ anchors,
    ]
    rows = np.concatenate([pairs.anchors, own.ravel(), pairs.random])
    by_vector = sum_by_row(rows, np.concatenate(slopes), len(vectors))
    by_pooled = (by_vector - vectors * np.einsum("ij,ij->i", vectors, by_vector)[:, None]) * (
        _SCALE / lengths
    )
    # A unit vector ignores the length of the pool, so the softmax's own normalising term drops out.
    by_logit = weights * (parts.slots @ by_pooled[:, :, None])[:, :, 0]
    return value, Parts(weights[:, :, None] * by_pooled[:, None, :], by_logit)


class _Trainer:
    def __init__(self, movies: Sequence[Movie], recipe: Recipe, random: np.random.Generator) -> None:
        self._recipe, self._random = recipe, random
        self.count = len(movies) + 1
        self.labels, self._members = _members(movies, with_sides=recipe.sides > 0)
        self._empty = (np.diff(self._members.indptr) == 0).reshape(-1, _SLOTS)
        # The films' own vectors, then the labels'. A film starts out as what its labels make of it.
        self.table = 0.1 * random.standard_normal((self._members.shape[1], SESSION_DIMENSIONS), np.float32)
        self.table[: self.count] *= 0.1
        self.shared_logits = np.zeros((1, _SLOTS), np.float32)
        self._own_logits = np.zeros((self.count, _SLOTS), np.float32)
        self._train_table = Adagrad(self.table, _RATE)
        self._train_shared, self._train_own = (
            Adagrad(self.shared_logits, 0.05),
            Adagrad(self._own_logits, 0.02),
        )

    def parts(self, rows: np.ndarray) -> tuple[Parts, sparse.csr_array]:
        members = self._members[(rows[:, None] * _SLOTS + np.arange(_SLOTS)).ravel()]
        logits = self.shared_logits + self._own_logits[rows]
        logits[self._empty[rows]] = -np.inf
        return Parts((members @ self.table).reshape(len(rows), _SLOTS, -1), logits), members

    def step(self, pairs: Pairs) -> None:
        rows, at = np.unique(np.concatenate([column.ravel() for column in pairs]), return_inverse=True)
        anchors, partners, hard, others = np.split(
            at.astype(np.int32), len(pairs.anchors) * np.array([1, 2, 4])
        )
        parts, members = self.parts(rows)
        # Hiding a film's own vector now and then teaches the labels to stand in for an unrated film.
        hidden = (self._random.random(len(rows)) < self._recipe.sides) & ~self._empty[rows, 1:].all(axis=1)
        parts.logits[hidden, 0] = -np.inf
        worth = np.array([[self._recipe.same_genre], [self._recipe.dislikes]], np.float32) * (pairs.hard > 0)
        _, slopes = loss(parts, Pairs(anchors, partners, hard.reshape(2, -1), others), worth)

        touched, columns = np.unique(members.indices, return_inverse=True)
        spread = sparse.csc_array((members.data, columns, members.indptr), (len(touched), members.shape[0]))
        self._train_table.step(touched, spread @ slopes.slots.reshape(-1, SESSION_DIMENSIONS))
        self._train_own.step(rows, slopes.logits)
        self._train_shared.step(np.zeros(1, np.int32), slopes.logits.sum(axis=0, keepdims=True))


def _members(movies: Sequence[Movie], *, with_sides: bool) -> tuple[list[str], sparse.csr_array]:
    """The labels worth a vector, and the matrix that averages table rows into each slot of each film."""
    sides = [side_labels(movie) for movie in movies]
    counts = Counter(text for film in sides for own in film for text in own) if with_sides else Counter()
    labels = [text for text, count in counts.items() if count > 1]
    known = {text: row for row, text in enumerate(labels, len(movies) + 1)}
    slots: list[list[int]] = [[]] * _SLOTS
    for row, film in enumerate(sides, 1):
        slots += [[row], *([known[text] for text in own if text in known] for own in film)]
    sizes = np.array([len(slot) for slot in slots])
    shares = (1 / np.maximum(sizes, 1)).astype(np.float32).repeat(sizes)
    columns = np.array([column for slot in slots for column in slot], np.int32)
    shape = len(slots), len(movies) + 1 + len(labels)
    return labels, sparse.csr_array((shares, columns, np.append(0, sizes.cumsum())), shape)


def fit_similar(
    movies: Sequence[Movie],
    ratings: Ratings | None,
    clicks: Sequence[Impression],
    seed: int,
    recipe: Recipe = RECIPE,
) -> tuple[Similar | None, str]:
    """The model, unless there are too few sessions to learn from, and a sentence that says which."""
    sessions = find_sessions(ratings, clicks)
    if (count := len(sessions.owners)) < MIN_SESSIONS:
        return None, f"Similar films go by their text: {count} viewing sessions are too few to learn from."
    random = np.random.default_rng(seed)
    doc_ids = np.bincount(sessions.films).nonzero()[0].astype(np.int32)
    rated, seen = RatedFilms.of(doc_ids), [movies[doc_id] for doc_id in doc_ids.tolist()]
    source, trainer = PairSource(sessions, rated, seen, ratings), _Trainer(seen, recipe, random)
    events = len(sessions.films)
    for _ in range(int(np.clip(_EPOCHS * events // _BATCH, _MIN_STEPS, _MAX_STEPS))):
        trainer.step(source.draw(_BATCH, recipe, random))
    similar = Similar(
        rated,
        unit(pool(trainer.parts(np.arange(trainer.count))[0])[0]),
        Lookup.of(trainer.labels),
        trainer.table[trainer.count :],
        np.exp(trainer.shared_logits[0, 1:]),
        text_share=1 - (1 - recipe.text) * events / (events + _HALF_TRUST),
    )
    return similar, f"Learned similar films from {count:,} viewing sessions of {len(doc_ids):,} films."
