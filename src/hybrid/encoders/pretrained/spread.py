"""Where a catalogue's embeddings lie, so that a cosine means the same with any model and in any language."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from hybrid.schema.arrays import Floats, Lookup, unit

_SHRINKAGE = 2.0  # of the covariance, in mean variances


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
    tags: Lookup  # by their whole terms
    tag_vectors: np.ndarray  # float16
    tag_deviations: Floats

    @classmethod
    def of(cls, sample: Floats, tagged: Mapping[str, Floats]) -> Self:
        """`tagged` is how far the mean of each tag's films lies from that of all tagged films.

        A tag's vector is the direction that best tells its films from the rest (Fisher's discriminant).
        """
        centre, covariance = unit(sample.mean(axis=0)), np.cov(sample, rowvar=False).astype(np.float32)
        size = len(centre)
        shrunk = covariance + _SHRINKAGE * covariance.trace() / size * np.eye(size, dtype=np.float32)
        offsets = np.array([*tagged.values()], np.float32).reshape(-1, size)
        vectors, deviations = _place(np.linalg.solve(shrunk, offsets.T).T, centre, covariance)
        return cls(centre, covariance, Lookup.of(tagged), vectors.astype(np.float16), deviations)

    def place(self, query: Floats) -> QueryEmbedding:
        vector, deviation = _place(query, self.centre, self.covariance)
        return QueryEmbedding(vector, float(deviation))

    def of_tag(self, terms: Iterable[str]) -> QueryEmbedding | None:
        """For the first of these that is a tag. It needs no encoder."""
        for row in self.tags.probe(terms):
            if row >= 0:
                return QueryEmbedding(self.tag_vectors[row].astype(np.float32), self.tag_deviations.item(row))
        return None


def _place(vectors: Floats, centre: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """What all films share is taken out, or the blandest plots would be near every query."""
    placed = unit(vectors - vectors.dot(centre)[..., None] * centre)
    spread = np.vecdot(covariance, placed[..., None, :])  # a matrix product would wake BLAS's threads
    return placed, np.sqrt(np.maximum(np.vecdot(spread, placed), 1e-8))
