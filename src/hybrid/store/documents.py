"""What a store is given to hold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from hybrid.schema.arrays import Blobs, Floats, Ints, Rows
from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie

Space = Literal["text", "taste", "similar", "embedding"]


@dataclass
class Documents:
    """Films ready to be stored, one row each, by rising doc id."""

    movies: Sequence[Movie]
    doc_ids: Ints  # breaks every tie, lower first. In a build, 0 to n - 1; a film added live has a larger one
    priors: Floats  # 0 to 1: how well known the film is. In a build it never rises with the doc id
    terms: Sequence[str]  # free of white space
    counts: Rows  # film x term: whole numbers, the term frequencies that BM25 sees
    records: Blobs  # the ranker's facts about each film; opaque to the store
    vectors: Mapping[Space, Floats]  # a zero row means none. All but taste rows have length 1
    columns: Columns = field(default_factory=Columns)  # of live updates: the build's, then any new ones


@dataclass
class LazyDocuments:
    """A build's films. Each range of rows is made when it is asked for, so a store need not hold them all."""

    size: int
    vectors: Mapping[Space, Floats]
    columns: Columns
    take: Callable[[range], Documents]

    def whole(self) -> Documents:
        return self.take(range(self.size))


def to_bytes(vectors: Floats) -> NDArray[np.int8]:
    """The direction of each vector in a byte a dimension, as embeddings are stored."""
    largest = np.maximum(vectors.max(axis=-1, initial=0), -vectors.min(axis=-1, initial=0))
    scaled = vectors * (127 / np.maximum(largest, 1e-12))[..., None]
    rounded: NDArray[np.int8] = np.rint(scaled, out=scaled).astype(np.int8)
    return rounded
