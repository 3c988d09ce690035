"""Latent semantic analysis: a second's work that gives the later stages a far better start than noise."""

import numpy as np
from numpy.random import Generator

from hybrid.schema.arrays import Floats
from hybrid.schema.record import DIMENSIONS
from hybrid.training.corpus import Matrix


def lsa(weighted: Matrix, random: Generator) -> Floats:
    """Term vectors from a film x term matrix, by randomised SVD (Halko et al., 2011)."""
    lengths = np.maximum(np.sqrt((weighted * weighted).sum(axis=1)), 1e-9)
    matrix = (weighted / lengths[:, None]).astype(np.float32).tocsr()
    flipped = matrix.T.tocsr()
    basis = random.standard_normal((matrix.shape[0], DIMENSIONS + 16), np.float32)
    for _ in range(3):
        basis = _orthonormal(matrix @ (flipped @ basis))
    terms = flipped @ basis
    reduced: Floats = terms @ principal_axes(terms)
    return reduced


def principal_axes(vectors: Floats) -> Floats:
    """The DIMENSIONS directions along which the rows vary most, as columns."""
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    return np.ascontiguousarray(axes[:, ::-1][:, :DIMENSIONS], np.float32)


def _orthonormal(columns: Floats) -> Floats:
    """Through the Gram matrix, which is quicker than QR. Directions that a tiny catalogue lacks are 0."""
    sizes, axes = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    scales = (sizes > 1e-6 * sizes.max()) / np.sqrt(np.maximum(sizes, 1e-30))
    basis: Floats = columns @ (axes * scales).astype(np.float32)
    return basis
