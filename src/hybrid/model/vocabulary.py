"""The catalogue's terms, and what is known about each."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hybrid.model.arrays import Blobs, Floats, Ints, Lookup, hash_text

IDF_STEP = 0.1
_IDFS = np.arange(256, dtype=np.float32) * IDF_STEP
TERM_BITS = 26
MAX_TERMS = 1 << TERM_BITS - 1


class Term(Struct, frozen=True, gc=False):
    number: int
    idf: float
    in_titles: float  # the share of its films that have it in a title or a character's name
    in_people: float  # and among their people


def new_term_number(term: str) -> int:
    """A term first seen in a live update is numbered by its hash, above every term of the build."""
    return MAX_TERMS + hash_text(term) % MAX_TERMS


@dataclass
class Vocabulary:
    lookup: Lookup
    facts: Floats  # terms x the last three fields of Term
    field_idfs: NDArray[np.uint8]  # (terms + 1) x fields, in steps of IDF_STEP
    rarest_idf: float

    def idfs_by_field(self, numbers: list[int]) -> Floats:
        """A term that is new since the build gets the last row, which is that of a term of one film."""
        return _IDFS.take(self.field_idfs.take(numbers, axis=0, mode="clip"))

    def find(self, terms: Collection[str]) -> dict[str, Term]:
        """Unknown terms are left out."""
        facts = self._facts
        return {
            term: Term(number, facts[number, 0], facts[number, 1], facts[number, 2])
            for term, number in zip(terms, self.lookup.probe(terms), strict=True)
            if number >= 0
        }

    @cached_property
    def _facts(self) -> "memoryview[float]":
        # For a few numbers, indexing a memoryview is quicker than any call to numpy.
        return self.facts.reshape(-1).view(np.uint8).data.cast("f", self.facts.shape)


class Blend(NamedTuple):
    """How much of a film's vector is its word sum, its genres' vectors, and the vector learned for it."""

    words: float
    genres: float
    film: float


@dataclass
class Space:
    """Term vectors. A text's vector is the sum of its terms', which already carry their weights."""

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

    def embed(self, numbers: list[int]) -> Floats | None:
        vectors = self.vectors.take(self.rows.take(numbers), axis=0).astype(np.float32)
        total: Floats = np.add.reduce(vectors)
        length = math.sqrt(total.dot(total))
        return total / length if length else None
