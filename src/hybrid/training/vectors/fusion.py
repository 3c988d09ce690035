"""The indexed vector: a film's word sum, its genres' vectors and its own vector, blended."""

from itertools import product

import numpy as np

from hybrid.encoders.term_vectors import Blend
from hybrid.schema.arrays import Floats, unit
from hybrid.training.vectors.bags import Bags
from hybrid.training.vectors.pairs import Pairs

_CHOICES = [
    Blend(words, genres, 1 - words) for words, genres in product((0.25, 0.5, 0.75), (0.05, 0.15, 0.3))
]


def fuse(bags: Bags, terms: Floats, films: Floats | None, blend: Blend) -> Floats:
    """Where no vector was learned for a film, its word sum stands in."""
    words = unit(bags.body @ terms + bags.tags @ terms)
    return _mix(words, unit(bags.genres @ terms), words if films is None else unit(films), blend)


def choose_blend(bags: Bags, terms: Floats, films: Floats, held_out: Pairs) -> Blend:
    """The blend under which held-out queries rank their own films highest."""
    rows, wanted = np.unique(held_out.films, return_inverse=True)
    queries = unit(held_out.queries @ terms)
    parts = (
        unit(bags.body[rows] @ terms + bags.tags[rows] @ terms),
        unit(bags.genres[rows] @ terms),
        unit(films[rows]),
    )

    def reciprocal_rank(blend: Blend) -> float:
        scores = queries @ _mix(*parts, blend).T
        own = scores[np.arange(len(wanted)), wanted]
        return float((1 / (scores >= own[:, None]).sum(axis=1)).sum())

    return max(_CHOICES, key=reciprocal_rank) if len(rows) else _CHOICES[0]


def _mix(words: Floats, genres: Floats, films: Floats, blend: Blend) -> Floats:
    return unit(blend.words * words + blend.genres * genres + blend.film * films)
