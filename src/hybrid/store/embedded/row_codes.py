"""Product-quantised codes that are stored row by row, so that those of a filter's films can be picked out.

FastScan's codes are interleaved and must all be read, and the vectors themselves are 32 times the bytes.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hybrid.schema.arrays import Bools, Floats, Longs

PARTS = 16  # of a vector, each coded in a byte
_TRAINING_ROWS = 10_240


@dataclass
class RowCodes:
    centroids: Floats
    codes: NDArray[np.uint8]  # rows x PARTS

    @classmethod
    def of(cls, vectors: Floats, present: Longs) -> Self:
        import faiss

        quantiser = faiss.ProductQuantizer(vectors.shape[1], PARTS, 8)
        quantiser.cp.niter = 8
        quantiser.train(vectors[np.random.default_rng(0).choice(present, _TRAINING_ROWS)])
        return cls(faiss.vector_to_array(quantiser.centroids), quantiser.compute_codes(vectors))

    @cached_property
    def _quantiser(self) -> Any:
        import faiss

        quantiser = faiss.ProductQuantizer(len(self.centroids) // 256, PARTS, 8)
        faiss.copy_array_to_vector(self.centroids, quantiser.centroids)
        return quantiser

    def shortlist(self, vector: Floats, size: int, eligible: Bools) -> Longs:
        """The `size` that seem best of the rows, in rising order. More than that must be eligible."""
        import faiss

        rows = _true_rows(eligible)
        codes = self.codes.take(rows, axis=0)
        scores, best = np.empty(size, np.float32), np.empty(size, np.int64)
        # `faiss.ResultHeap` would wake faiss's threads, which then spin on every other core.
        heap = faiss.float_minheap_array_t()
        heap.nh, heap.k, heap.val, heap.ids = 1, size, faiss.swig_ptr(scores), faiss.swig_ptr(best)
        self._quantiser.search_ip(faiss.swig_ptr(vector), 1, faiss.swig_ptr(codes), len(codes), heap)
        found: Longs = rows[np.sort(best)]
        return found


def _true_rows(mask: Bools) -> Longs:
    """On a sparse mask `nonzero` mispredicts a branch for each row, so it is given two dense ones."""
    bits = np.packbits(mask)
    used = (bits != 0).nonzero()[0]
    at = np.unpackbits(bits[used]).view(np.bool_).nonzero()[0]
    rows: Longs = used[at >> 3] << 3 | at & 7
    return rows
