"""Nearest neighbours by inner product: a quick scan draws up a shortlist, which is then scored exactly.

In a large catalogue the scan reads product-quantised codes: 4-bit ones (faiss's FastScan) of every film, or
under a narrow filter those in `row_codes.py`. It visits every film that may be chosen, so unlike a graph or
a partition it keeps its recall under any filter, and on vectors that do not cluster, as those of bare titles
do not.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hybrid.schema.arrays import Bools, Floats, Longs, product
from hybrid.store.documents import to_bytes
from hybrid.store.embedded.ranking import NOTHING, Ranking, best, cutoff
from hybrid.store.embedded.row_codes import PARTS, RowCodes

QUANTISE_FROM = 5_000  # below this an exact scan is quick enough to save a new process the import of faiss
ROW_CODES_FROM = 50_000  # from here, a filter leaves too many films to fetch their vectors
COARSEN_FROM = 250_000  # from here, wide vectors get codes of half the size, and a longer shortlist makes up
_LEAST, _LEAST_FILTERED = 40, 120  # in a shortlist; a filter may leave only vectors that are coded badly
# The shares of the films up to which a filter's own are quicker to read than all: their vectors against all
# vectors, their vectors against all codes, and their codes against all codes.
_FETCH_NOT_SCAN, _FETCH, _PICK_CODES = 1 / 4, 1 / 16, 1 / 8
_OVERSAMPLE = 1 / 25  # of the films; sifting a shortlist this long is as quick as having faiss test each film
_WORTH_CODES = 10  # times the shortlist's length; fewer films than that are simply fetched
_BLOCK = 512  # rows fetched at a time, which stay in the cache to be scored
_FEW = 64  # rows, which are all scored exactly
_TRAINING_ROWS = 4096
_TRIALS, _LONGEST_SHORTLIST, _KEPT = 200, 2000, 0.97


@dataclass
class VectorIndex:
    vectors: NDArray[Any]  # float32, or int8 with `scales`
    present: Bools | None  # the rows that have a vector; None if all have
    codes: NDArray[np.uint8] | None  # a serialised faiss index of those rows
    shortlist: int  # the fewest rows to take from the codes, which only estimate a score
    row_codes: RowCodes | None = None
    scales: Floats | None = None  # by row

    @classmethod
    def of(cls, vectors: Floats, exact: bool, *, as_bytes: bool = False) -> Self:
        """With `as_bytes`, unit vectors take a quarter of the space, and scores are off by about 0.001."""
        vectors = np.ascontiguousarray(vectors, np.float32)
        present = np.vecdot(vectors, vectors) > 0
        rows = present.nonzero()[0]
        some = None if len(rows) == len(vectors) else present
        index = cls(vectors, some, None, 0)
        if as_bytes:
            index.vectors = to_bytes(vectors)
            squares = np.einsum("ij,ij->i", index.vectors, index.vectors, dtype=np.float32)
            index.scales = 1 / np.sqrt(np.maximum(squares, 1))
        if exact or len(rows) < QUANTISE_FROM:
            return index
        coarse = len(rows) >= COARSEN_FROM and vectors.shape[1] > 64
        index.codes, index.shortlist = _quantise(vectors, rows, 4 if coarse else 2)
        if len(rows) >= ROW_CODES_FROM and not vectors.shape[1] % PARTS and not as_bytes:
            index.row_codes = RowCodes.of(vectors, rows)
        return index

    def at(self, rows: Longs) -> Floats:
        vectors: Floats = self.vectors.take(rows, axis=0)
        return vectors if self.scales is None else vectors * self.scales.take(rows)[:, None]

    def nearest(self, vector: Floats, size: int, allowed: Bools | None) -> Ranking:
        if not size or not self.vectors.size:
            return NOTHING
        vector = np.ascontiguousarray(vector, np.float32).reshape(self.vectors.shape[1])
        rows = self._candidates(vector, size, allowed)
        # Unlike a matrix product, vecdot gives equal rows equal scores wherever they stand.
        blocks = [
            np.vecdot(self.at(rows[start : start + _BLOCK]), vector)
            for start in range(0, len(rows) or 1, _BLOCK)
        ]
        return best(rows, blocks[0] if len(blocks) == 1 else np.concatenate(blocks), size)

    def _candidates(self, vector: Floats, size: int, allowed: Bools | None) -> Longs:
        usual = max(2 * size, self.shortlist, _LEAST)
        if allowed is None:
            if self.codes is None:
                return self._scan(vector, size, self.present)
            return self._scan_codes(vector, usual, None)
        eligible = allowed if self.present is None else allowed & self.present
        count = np.count_nonzero(eligible)
        if self.codes is None:
            is_few = count <= len(self.vectors) * _FETCH_NOT_SCAN
            return eligible.nonzero()[0] if is_few else self._scan(vector, size, eligible)
        share = count / len(self.vectors if self._coded_rows is None else self._coded_rows)
        if share > _PICK_CODES and usual <= _OVERSAMPLE * count:
            rows = self._scan_codes(vector, round(usual / share), None)
            if len(rows := rows[allowed.take(rows)]) >= 0.6 * usual:  # or the filter shuns the nearest
                return rows
        # The fewer films compete, the fewer of them the codes mistake for the best.
        length = max(2 * size, round(self.shortlist * share**0.5), _LEAST_FILTERED)
        if self.row_codes and share <= _PICK_CODES and count > _WORTH_CODES * length:
            return self.row_codes.shortlist(vector, 2 * length, eligible)  # these codes are the coarser
        return eligible.nonzero()[0] if share <= _FETCH else self._scan_codes(vector, length, allowed)

    @cached_property
    def _coded_rows(self) -> Longs | None:
        """faiss's own IndexIDMap would wake its threads for every query, which can take milliseconds."""
        return None if self.present is None else self.present.nonzero()[0]

    def _scan(self, vector: Floats, size: int, eligible: Bools | None) -> Longs:
        if len(self.vectors) <= _FEW:
            return np.arange(len(self.vectors)) if eligible is None else eligible.nonzero()[0]
        scores = product(self.vectors, vector)
        if self.scales is not None:
            scores *= self.scales
        if eligible is None:
            return _about_the_best(scores, size)
        rows = eligible.nonzero()[0]
        return rows[_about_the_best(scores[rows], size)]

    @cached_property
    def _quantised(self) -> Any:
        import faiss

        assert self.codes is not None
        return faiss.deserialize_index(self.codes)

    def _scan_codes(self, vector: Floats, size: int, allowed: Bools | None) -> Longs:
        import faiss

        options = None
        if allowed is not None:
            bits = np.packbits(allowed if self.present is None else allowed[self.present], bitorder="little")
            selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))  # both must outlive the search
            options = faiss.SearchParameters()
            options.sel = selector
        scores, rows = np.empty(size, np.float32), np.empty(size, np.int64)
        # The checks of `search` take half as long as the scan.
        self._quantised.search_c(
            1, faiss.swig_ptr(vector), size, faiss.swig_ptr(scores), faiss.swig_ptr(rows), options
        )
        rows.sort()
        if rows.item(0) < 0:  # faiss pads with -1
            rows = rows[rows >= 0]
        return rows if self._coded_rows is None else self._coded_rows[rows]


def _about_the_best(scores: Floats, size: int) -> Longs:
    least = cutoff(scores, size)
    return (scores >= least - 1e-5 * (1 + abs(least))).nonzero()[0]


def _quantise(vectors: Floats, rows: Longs, group: int) -> tuple[NDArray[np.uint8], int]:
    """The codes, in which four bits stand for each `group` dimensions, and the shortlist that they need."""
    import faiss

    width = vectors.shape[1]
    padded = width + -width % group
    padding = f"Pad{padded}," if padded > width else ""
    recipe = f"{padding}PQ{padded // group}x4fs"
    index = faiss.index_factory(width, recipe, faiss.METRIC_INNER_PRODUCT)
    # Long vectors win inner products, so the codes should fit them best.
    energy = np.vecdot(vectors, vectors)[rows].astype(np.float64)
    index.train(vectors[np.random.default_rng(0).choice(rows, _TRAINING_ROWS, p=energy / energy.sum())])
    for batch in np.array_split(rows, len(rows) // 65_536 + 1):
        index.add(vectors[batch])
    return faiss.serialize_index(index), _shortlist_for(index, vectors, rows)


def _shortlist_for(index: Any, vectors: Floats, rows: Longs) -> int:
    """How far down the codes' order nearly all of the top ten lie, for queries that mix two films."""
    queries = vectors[np.random.default_rng(0).choice(rows, (_TRIALS, 2))].sum(axis=1)
    places = [
        (-np.vecdot(vectors[rows[found]], query)).argsort(kind="stable")[:10]
        for query, found in zip(queries, index.search(queries, _LONGEST_SHORTLIST)[1], strict=True)
    ]
    return int(np.quantile(places, _KEPT)) + 1
