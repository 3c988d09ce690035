"""Stage 3: pull each query towards its film and away from the others in its batch."""

import numpy as np
from scipy import sparse

from hybrid.progress import track
from hybrid.schema.arrays import Bools, Floats
from hybrid.training.corpus import Matrix
from hybrid.training.vectors.bags import Bags
from hybrid.training.vectors.pairs import Pairs

BATCH = 512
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
        for start in track(range(0, len(pairs), BATCH)):
            batch = slice(start, start + BATCH)
            films = pairs.films[batch]
            self._step(
                sparse.vstack([queries[batch], self._films[sides[batch]]]), films[:, None] == films, rate
            )

    def _step(self, rows: Matrix, same_film: Bools, rate: float) -> None:
        _, slopes = softmax_loss(rows @ self._weights, same_film)
        is_used = np.bincount(rows.indices, minlength=len(self._weights)) > 0
        used = is_used.nonzero()[0]
        columns = (is_used.cumsum(dtype=np.int32) - 1)[rows.indices]
        change = (
            sparse.csc_array((rows.data, columns, rows.indptr), (len(used), rows.shape[0])).tocsr() @ slopes
        )
        self._squares[used] += np.einsum("ij,ij->i", change, change)
        change *= (rate / np.sqrt(self._squares[used]))[:, None]
        self._weights[used] -= change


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
