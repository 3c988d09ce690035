"""Where a catalogue's embeddings lie, so that a cosine means the same with any model and in any language."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from hybrid.schema.arrays import Floats, unit


class QueryEmbedding(NamedTuple):
    vector: Floats  # of length 1; its cosines with the films' have a mean of 0
    deviation: float  # and this standard deviation

    def z_scores(self, films: Floats) -> Floats:
        scores: Floats = films.dot(self.vector) / self.deviation
        return scores


@dataclass
class Spread:
    centre: Floats  # the direction of the films' mean
    covariance: Floats

    @classmethod
    def of(cls, films: Floats) -> Self:
        return cls(unit(films.mean(axis=0)), np.cov(films, rowvar=False).astype(np.float32))

    def place(self, query: Floats) -> QueryEmbedding:
        """What all films share is taken out, or the blandest plots would be near every query."""
        vector = unit(query - query.dot(self.centre) * self.centre)
        return QueryEmbedding(vector, math.sqrt(max(self.covariance.dot(vector).dot(vector), 1e-8)))
