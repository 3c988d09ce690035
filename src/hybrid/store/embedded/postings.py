"""Which rows have this word or label?"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from hybrid.schema.arrays import Ints, Longs, Lookup, Rows


def row_of_each_entry(ends: Longs) -> Ints:
    return np.arange(len(ends) - 1, dtype=np.int32).repeat(np.diff(ends))


def transpose(matrix: Rows, width: int) -> Rows:
    # Sorting (column, position) as one number is several times quicker than a stable argsort.
    order = matrix.columns.astype(np.int64)
    order <<= 32
    order |= np.arange(len(order))
    order.sort()
    order &= 0xFFFFFFFF
    ends = np.append(0, np.bincount(matrix.columns, minlength=width).cumsum())
    return Rows(ends, row_of_each_entry(matrix.ends)[order], matrix.values[order])


def incidence(lists: Iterable[Sequence[str]]) -> tuple[list[str], Rows]:
    """The distinct strings, and a matrix of list x string with a 1 wherever the list has the string."""
    numbers: dict[str, int] = {}
    columns, ends = array("i"), array("q", [0])
    for own in lists:
        columns.extend([numbers.setdefault(text, len(numbers)) for text in own])
        ends.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    return list(numbers), Rows(np.array(ends, np.int64), np.array(columns, np.int32), ones)


@dataclass
class Postings:
    """For each string, the rows that have it, in rising order."""

    keys: Lookup
    ends: Longs
    rows: Ints

    @classmethod
    def of(cls, lists: Iterable[Sequence[str]]) -> Self:
        keys, matrix = incidence(lists)
        by_key = transpose(matrix, len(keys))
        return cls(Lookup.of(keys), by_key.ends, by_key.columns)

    @cached_property
    def _ends(self) -> memoryview:
        return self.ends.data

    def spans(self, keys: Iterable[str]) -> list[tuple[int, int]]:
        """Where each string's rows start and stop in `rows`. An unknown string has an empty span."""
        ends = self._ends
        return [(ends[key], ends[key + 1]) if key >= 0 else (0, 0) for key in self.keys.probe(keys)]
