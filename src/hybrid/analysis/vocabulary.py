"""The catalogue's terms, and what is known about each."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hybrid.schema.arrays import Floats, Lookup, hash_text
from hybrid.schema.record import TERM_BITS

IDF_STEP = 0.1
_IDFS = np.arange(256, dtype=np.float32) * IDF_STEP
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

    def recurs_in(self, field: int, number: int) -> bool:
        """Whether more than one film has the term in this field."""
        return bool(self.field_idfs[number, field] < self.field_idfs[-1, field])

    def find(self, terms: Collection[str]) -> dict[str, Term]:
        """Unknown terms are left out."""
        facts = self._facts
        return {
            term: Term(number, facts[number, 0], facts[number, 1], facts[number, 2])
            for term, number in zip(terms, self.lookup.probe(terms), strict=True)
            if number >= 0
        }

    @cached_property
    def _facts(self) -> memoryview[float]:
        # For a few numbers, indexing a memoryview is quicker than any call to numpy.
        return self.facts.reshape(-1).view(np.uint8).data.cast("f", self.facts.shape)
