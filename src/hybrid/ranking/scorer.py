"""The scoring function that the BPR loss trains: a weighted sum, plus an optional hidden layer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from hybrid.schema.arrays import Floats, product


@dataclass
class Scorer:
    """score(x) = x @ linear + relu(x @ hidden + bias) @ output"""

    features: list[str]
    usual: list[float]  # each feature's mean in training
    linear: Floats  # features
    hidden: Floats  # features x units; there may be no units
    bias: Floats  # units
    output: Floats  # units

    @classmethod
    def of(cls, weights: Mapping[str, float]) -> Self:
        linear, nothing = np.array([*weights.values()], np.float32), np.zeros(0, np.float32)
        return cls([*weights], [0.0] * len(linear), linear, linear[:, None][:, :0], nothing, nothing)

    def over(self, features: list[str]) -> Scorer:
        """For these features. A new one weighs zero, and one that is gone is held at its usual value."""
        if features == self.features:
            return self
        rows = [self.features.index(name) if name in self.features else -1 for name in features]
        gone = [name not in features for name in self.features]
        linear, hidden = (
            np.insert(array, len(array), 0, axis=0)[rows] for array in (self.linear, self.hidden)
        )
        bias = self.bias + np.array(self.usual, np.float32)[gone] @ self.hidden[gone]
        return Scorer(features, [[*self.usual, 0.0][row] for row in rows], linear, hidden, bias, self.output)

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
