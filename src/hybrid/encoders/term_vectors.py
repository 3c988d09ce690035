"""The term vectors that were learned from the catalogue."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hybrid.analysis.vocabulary import MAX_TERMS
from hybrid.schema.arrays import Blobs, Floats, Ints


class Blend(NamedTuple):
    """How much of a film's vector is its word sum, its genres' vectors, and the vector learned for it."""

    words: float
    genres: float
    film: float


@dataclass
class TermVectors:
    """A text's vector is the sum of its terms', which already carry their weights."""

    rows: Ints  # for each term of the vocabulary, its row; the last row is zero, for terms without a vector
    vectors: np.ndarray  # float16
    terms: Blobs  # the term of each row but the last
    blend: Blend

    @cached_property
    def _rows(self) -> memoryview:
        return self.rows.data

    def lacks(self, number: int) -> bool:
        """Whether this is a term of the catalogue that has no vector."""
        return number < MAX_TERMS and self._rows[number] == len(self.vectors) - 1

    def embed(self, numbers: Sequence[int]) -> Floats | None:
        vectors = self.vectors.take(self.rows.take(numbers), axis=0).astype(np.float32)
        total: Floats = np.add.reduce(vectors)
        length = math.sqrt(total.dot(total))
        return total / length if length else None
