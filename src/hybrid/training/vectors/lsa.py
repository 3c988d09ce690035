"""Latent semantic analysis: a second's work that gives the later stages a far better start than noise."""

import numpy as np
from numpy.random import Generator
from scipy.linalg import svd
from scipy.sparse.linalg import svds

from hybrid.schema.arrays import Floats
from hybrid.schema.record import DIMENSIONS
from hybrid.training.corpus import Matrix

_TOLERANCE = 0.5  # loose, as only a start is wanted: it keeps 99% of what the exact SVD explains


def lsa(weighted: Matrix, random: Generator) -> Floats:
    """Term vectors from a film x term matrix. The directions that a tiny catalogue lacks are 0."""
    lengths = np.maximum(np.sqrt((weighted * weighted).sum(axis=1)), 1e-9)
    matrix = (weighted / lengths[:, None]).astype(np.float32).tocsr()
    if min(matrix.shape) > 2 * DIMENSIONS and matrix.count_nonzero():
        _, sizes, axes = svds(matrix, DIMENSIONS, tol=_TOLERANCE, return_singular_vectors="vh", rng=random)
    else:  # ARPACK needs something to work on, and room beyond the directions asked for
        _, sizes, axes = svd(matrix.toarray(), full_matrices=False)
    kept = np.argsort(-sizes, kind="stable")[:DIMENSIONS]
    terms = np.zeros((matrix.shape[1], DIMENSIONS), np.float32)
    terms[:, : len(kept)] = axes[kept].T * sizes[kept]
    return terms
