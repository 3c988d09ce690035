"""(query, film) pairs to tune the vectors on, made from the catalogue itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy import sparse

from hybrid.analysis.fields import Field
from hybrid.schema.arrays import Bools, Floats, Longs
from hybrid.schema.movie import Movie
from hybrid.training.corpus import Corpus, Matrix

# A made-up query takes about this many terms from each field.
_RECIPES: list[tuple[float, dict[Field, float]]] = [
    (0.20, {Field.TITLE: 2.5, Field.SERIES: 0.5}),
    (0.10, {Field.TITLE: 2, Field.CHARACTERS: 1, Field.PEOPLE: 0.5}),
    (0.05, {Field.CHARACTERS: 2}),
    (0.15, {Field.PLOT: 2.5}),
    (0.03, {Field.FACTS: 1.5}),
]
_TAG_SHARE, _NAME_SHARE = 0.40, 0.07


@dataclass
class Pairs:
    queries: Matrix  # pair x term
    films: Longs
    hides_tags: Bools  # the query is one of the film's tags, which the film must not simply echo

    def __len__(self) -> int:
        return len(self.films)

    def __getitem__(self, rows: Longs | slice) -> Pairs:
        return Pairs(self.queries[rows], self.films[rows], self.hides_tags[rows])

    @classmethod
    def of(cls, queries: Matrix, films: Longs, hides_tags: bool = False) -> Self:
        return cls(queries, films, np.full(len(films), hides_tags))

    @classmethod
    def mixed(cls, parts: Sequence[Pairs], random: Generator) -> Pairs:
        """Shuffled, and without empty queries."""
        pairs = Pairs(
            sparse.vstack([part.queries for part in parts], format="csr"),
            np.concatenate([part.films for part in parts]),
            np.concatenate([part.hides_tags for part in parts]),
        )
        return pairs[random.permutation(np.diff(pairs.queries.indptr).nonzero()[0])]


def term_matrix(rows: Iterable[Iterable[int]], size: int) -> Matrix:
    """A row of ones for each list of term numbers."""
    lists = [sorted(set(row)) for row in rows]
    columns = np.array([number for row in lists for number in row], np.int32)
    ends = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(lists), size))


def catalogue_pairs(corpus: Corpus, terms: Longs, priors: Floats, size: int, random: Generator) -> Pairs:
    """About `size` pairs for the first len(priors) films; better-known films are asked for more often."""
    chances = np.exp(2 * priors.astype(float))
    chances /= chances.sum()
    parts = []
    for share, recipe in _RECIPES:
        films = random.choice(len(priors), int(size * share) + 1, p=chances)
        picked = [_some(corpus.rows(films, [field]), taken, random) for field, taken in recipe.items()]
        parts.append(Pairs.of(sum(picked[1:], picked[0])[:, terms], films))

    movies = corpus.movies[: len(priors)]
    sources: list[tuple[Callable[[Movie], Sequence[str]], Callable[[str], list[str]], float]] = [
        (lambda movie: movie.tags, corpus.reader.tag, _TAG_SHARE),
        (lambda movie: movie.people, corpus.reader.name, _NAME_SHARE),
    ]
    for values_of, analyse, share in sources:
        values: dict[str, int] = {}
        links = [(values.setdefault(v, len(values)), at) for at, m in enumerate(movies) for v in values_of(m)]
        if links:
            matrix = term_matrix(map(corpus.lookup.probe, map(analyse, values)), len(corpus.lookup))
            # A few tags must not be drilled as hard as many.
            rows, films = np.array(links)[
                random.integers(len(links), size=min(int(size * share), 20 * len(links)))
            ].T
            parts.append(Pairs.of(matrix[:, terms][rows], films, hides_tags=share == _TAG_SHARE))
    return Pairs.mixed(parts, random)


def _some(rows: Matrix, taken: float, random: Generator) -> Matrix:
    sizes = np.diff(rows.indptr)
    rows.data[:] = random.random(rows.nnz) * sizes.repeat(sizes) < taken
    rows.eliminate_zeros()
    return rows
