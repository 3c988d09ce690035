"""What the two stochastic trainers share: drawing from groups, and sparse Adagrad."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hybrid.schema.arrays import Floats, Ints, Longs

Positions = NDArray[np.integer[Any]]


@dataclass
class Groups:
    """Lists of numbers, end to end."""

    members: Ints
    ends: Longs  # starts with 0

    @classmethod
    def of(cls, keys: Positions, members: Positions, count: int) -> Self:
        """Group `members` by their keys, which lie below `count`, keeping their order."""
        ends = np.append(0, np.bincount(keys, minlength=count).cumsum())
        return cls(members[keys.argsort(kind="stable")].astype(np.int32), ends)

    def draw(self, groups: Positions, random: np.random.Generator) -> Ints:
        """A random member of each group, or -1 where it is empty."""
        if not len(self.members):
            return np.full(len(groups), -1, np.int32)
        starts = self.ends[groups]
        sizes = self.ends[groups + 1] - starts
        at = starts + (random.random(len(groups)) * sizes).astype(np.int64)
        drawn: Ints = np.where(sizes > 0, self.members.take(at, mode="clip"), -1)
        return drawn


def sum_by_row(rows: Positions, values: Floats, count: int) -> Floats:
    """Add up the `values` that belong to each of `count` rows. Many times quicker than `np.add.at`."""
    ones = np.ones(len(rows), values.dtype)
    sums: Floats = sparse.csc_array((ones, rows, np.arange(len(rows) + 1)), (count, len(rows))) @ values
    return sums


class Adagrad:
    """Trains a table in place, with one learning rate a row. A step costs only the rows it touches."""

    def __init__(self, table: Floats, rate: float) -> None:
        self._table, self._rate = table, rate
        self._squares = np.full(len(table), 1e-3, np.float32)

    def step(self, rows: Positions, slopes: Floats) -> None:
        """`rows` are distinct."""
        self._squares[rows] += np.einsum("ij,ij->i", slopes, slopes) / slopes.shape[1]
        self._table[rows] -= slopes * (self._rate / np.sqrt(self._squares[rows]))[:, None]

    def step_repeated(self, rows: Positions, slopes: Floats) -> None:
        distinct, at = np.unique(rows, return_inverse=True)
        self.step(distinct, sum_by_row(at, slopes, len(distinct)))
