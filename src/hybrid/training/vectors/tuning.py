"""Stage 3: pull each query towards its film and away from the others in its batch."""

from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
from scipy import sparse

from hybrid.progress import track
from hybrid.schema.arrays import Bools, Floats, Longs
from hybrid.training.corpus import Matrix
from hybrid.training.vectors.bags import Bags
from hybrid.training.vectors.pairs import Pairs

BATCH = 512
_BLOCK = 1024
SCALE = 12.0  # cosines lie within -1 and 1, too close together for a softmax


class Tuner:
    """Queries and films share the term vectors. A film's own vector is added to its terms'."""

    def __init__(self, bags: Bags, idf: Floats, terms: Floats, films: Floats) -> None:
        self._idf = idf
        self._weights = np.vstack([terms, films])
        self._squares = np.full(len(self._weights), 1e-8, np.float32)  # Adagrad's, one for each row
        size = len(films)
        body = bags.body * idf
        own = sparse.diags_array(0.3 * np.sqrt((body * body).sum(axis=1)), dtype=np.float32)
        whole = sparse.hstack([body + bags.tags * idf, own])
        bare = sparse.hstack([body, sparse.csr_array((size, size), dtype=np.float32)])
        self._films = sparse.vstack([whole, bare], format="csr")  # a film's own vector could learn its tags

    @property
    def terms(self) -> Floats:
        weighted: Floats = self._weights[: len(self._idf)] * self._idf[:, None]
        return weighted

    @property
    def films(self) -> Floats:
        vectors: Floats = self._films[: self._films.shape[0] // 2] @ self._weights
        return vectors

    def train(self, pairs: Pairs, rate: float) -> None:
        queries = (pairs.queries * self._idf).tocsr()
        queries.resize((len(pairs), len(self._weights)))
        sides = pairs.films + pairs.hides_tags * (self._films.shape[0] // 2)
        with ThreadPoolExecutor(1) as helper:
            for start in track(range(0, len(pairs), BATCH)):
                batch = slice(start, start + BATCH)
                rows = sparse.vstack([queries[batch], self._films[sides[batch]]])
                self._step(rows, pairs.films[batch, None] == pairs.films[batch], rate, helper)

    def _step(self, rows: Matrix, same_film: Bools, rate: float, helper: Executor) -> None:
        """No weight is touched by both threads, so the result does not depend on their timing."""
        transposed = helper.submit(_by_weight, rows)
        _, slopes = softmax_loss(rows @ self._weights, same_film)

        def update(blocks: list[tuple[Longs, Matrix]]) -> None:
            for used, uses in blocks:
                change = uses @ slopes
                self._squares[used] = squares = self._squares[used] + np.vecdot(change, change)
                change *= (rate / np.sqrt(squares))[:, None]
                self._weights[used] = np.subtract(self._weights.take(used, axis=0), change, out=change)

        blocks = transposed.result()
        other_half = helper.submit(update, blocks[1::2])
        update(blocks[::2])
        other_half.result()


def _by_weight(rows: Matrix) -> list[tuple[Longs, Matrix]]:
    """The weights that the rows use and how much each row does, in blocks that fit a CPU's cache."""
    is_used = np.bincount(rows.indices, minlength=rows.shape[1]) > 0
    used = is_used.nonzero()[0]
    columns = (is_used.cumsum(dtype=np.int32) - 1)[rows.indices]
    uses = sparse.csc_array((rows.data, columns, rows.indptr), (len(used), rows.shape[0])).tocsr()
    return [(used[at : at + _BLOCK], uses[at : at + _BLOCK]) for at in range(0, len(used), _BLOCK)]


def softmax_loss(sums: Floats, same_film: Bools) -> tuple[float, Floats]:
    """The loss and its gradient. The first half of `sums` are the queries, the second half their films."""
    lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
    directions = sums / lengths
    queries, films = np.split(directions, 2)
    chances = np.exp((SCALE * queries) @ films.T)
    own = chances.diagonal().copy()
    chances[same_film] = 0  # another query's copy of the right film is not a wrong answer
    np.fill_diagonal(chances, own)
    totals = chances.sum(axis=1)
    chances /= totals[:, None]
    np.fill_diagonal(chances, own / totals - 1)
    slopes = SCALE * np.vstack([chances @ films, chances.T @ queries])
    slopes -= directions * np.einsum("ij,ij->i", slopes, directions)[:, None]
    slopes /= lengths
    return float(np.log(totals / own).sum()), slopes
