"""What does each idea behind `similar` earn? Where it puts the film that someone liked next."""

from dataclasses import replace

import numpy as np
from msgspec import Struct

from hybrid.evaluate.ratings.split import Split
from hybrid.personal.similar import Similar
from hybrid.ranking.likeness import PRIOR_WEIGHT
from hybrid.schema.arrays import Floats, Ints
from hybrid.training.taste.eges import fit_similar
from hybrid.training.taste.pairs import RECIPE
from hybrid.training.train import Trained

IDEAS = {
    "the final film as context": "final_film",
    "same-genre negatives": "same_genre",
    "disliked negatives": "dislikes",
    "random walks": "walks",
    "side information": "sides",
}
_MAX_PAIRS = 4000  # of each kind
_CELLS = 4_000_000  # scores held at a time


class SimilarRow(Struct):
    """The mean position of the next liked film among all films, by the kind of film that was asked about."""

    name: str
    rated: float | None
    unrated: float | None


class SimilarTable(Struct):
    films: int
    rated_pairs: int
    unrated_pairs: int
    rows: list[SimilarRow]


def liked_in_turn(split: Split, seed: int) -> tuple[Ints, Ints]:
    """Held-out pairs of a film and the next that one person liked: from rated films, then unrated."""
    pairs = np.concatenate([np.column_stack([likes[:-1], likes[1:]]) for likes in split.later_likes])
    pairs = np.random.default_rng(seed).permutation(pairs)
    rated = np.isin(pairs[:, 0], split.ratings.films)
    return pairs[rated][:_MAX_PAIRS], pairs[~rated][:_MAX_PAIRS]


def compare_ideas(trained: Trained, split: Split, seed: int) -> SimilarTable:
    films, groups = trained.films.whole(), liked_in_turn(split, seed)
    text = films.vectors["text"]

    def row(name: str, similar: Similar | None, prior_weight: float = PRIOR_WEIGHT) -> SimilarRow:
        vectors = text
        if similar:
            sessions = similar.session_vectors(films.movies, films.doc_ids)
            vectors = np.hstack([(1 - similar.text_share) ** 0.5 * sessions, similar.text_share**0.5 * text])
        return SimilarRow(name, *(mean_position(vectors, prior_weight * films.priors, own) for own in groups))

    rows = []
    if whole := trained.model.similar:
        rows.append(row("everything", whole))
        for idea, weight in IDEAS.items():
            without, _ = fit_similar(films.movies, split.ratings, [], seed, replace(RECIPE, **{weight: 0}))
            rows.append(row(f"without {idea}", without))
        rows.append(row("without the text vector", replace(whole, text_share=0.0)))
        rows.append(row("without popularity", whole, prior_weight=0))
    rows.append(row("without sessions", None))
    return SimilarTable(len(text), len(groups[0]), len(groups[1]), rows)


def mean_position(vectors: Floats, bonus: Floats, pairs: Ints) -> float | None:
    """Of each pair's second film, among the neighbours of its first. Films that tie share their places."""
    if not len(pairs):
        return None
    total = 0.0
    for chunk in np.array_split(pairs, 1 + len(pairs) * len(vectors) // _CELLS):
        rows = np.arange(len(chunk))
        scores = vectors[chunk[:, 0]] @ vectors.T + bonus
        scores[rows, chunk[:, 0]] = -np.inf
        wanted = scores[rows, chunk[:, 1], None]
        total += np.count_nonzero(scores > wanted) + (np.count_nonzero(scores == wanted) + len(chunk)) / 2
    return float(total / len(pairs))
