"""The scoring function that the BPR loss trains: a weighted sum, plus an optional hidden layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from hybrid.schema.arrays import Floats, product


@dataclass
class Scorer:
    """score(x) = x @ linear + relu(x @ hidden + bias) @ output"""

    linear: Floats  # features
    hidden: Floats  # features x units; there may be no units
    bias: Floats  # units
    output: Floats  # units

    @classmethod
    def of(cls, weights: Sequence[float]) -> Self:
        nothing = np.zeros(0, np.float32)
        return cls(np.array(weights, np.float32), np.zeros((len(weights), 0), np.float32), nothing, nothing)

    @cached_property
    def ignored(self) -> frozenset[int]:
        """The features that have no weight, and so need not be computed."""
        return frozenset(np.flatnonzero((self.linear == 0) & ~self.hidden.any(axis=1)).tolist())

    def score(self, features: Floats) -> Floats:
        scores: Floats = features.dot(self.linear)
        if len(self.output):
            active = product(features, self.hidden)
            active += self.bias
            scores += np.maximum(active, 0, out=active) @ self.output
        return scores

    def parts(self, features: Floats) -> Floats:
        """Each feature's share of each score, then a last column that belongs to none. A row adds up.

        Around any one film the function is linear, so a share is the feature times its slope there.
        """
        active = (features @ self.hidden + self.bias > 0) * self.output
        return np.column_stack([features * (self.linear + active @ self.hidden.T), active @ self.bias])
