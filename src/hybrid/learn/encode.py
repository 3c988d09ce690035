"""Turns films into what a store holds, for a build and for live updates alike."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hybrid.catalog.movie import Movie
from hybrid.learn import records
from hybrid.learn.corpus import Corpus
from hybrid.learn.taste.spaces import film_vectors
from hybrid.learn.vectors.bags import Bags
from hybrid.learn.vectors.fusion import fuse
from hybrid.model.arrays import Floats, Ints, Longs, Rows, hash_texts
from hybrid.model.model import Model
from hybrid.model.vocabulary import new_term_number
from hybrid.store.protocol import Films, Space
from hybrid.text.analyzer import genre_term
from hybrid.text.fields import Field, FieldReader
from hybrid.text.labels import labels

# BM25 sees one field, in which each of the film's own counts this many times.
_REPEATS = dict(zip(Field, [4, 3, 2, 1, 2, 1, 2, 1], strict=True))
_FIRST_LIVE_SERIAL = 1 << 30


class _Labels(Sequence[list[str]]):
    """Made when asked for, since a million films' labels would fill gigabytes."""

    def __init__(self, movies: Sequence[Movie]) -> None:
        self._movies = movies

    def __len__(self) -> int:
        return len(self._movies)

    def __getitem__(self, at: Any) -> Any:
        return _Labels(self._movies[at]) if isinstance(at, slice) else labels(self._movies[at])


def storable(
    model: Model, corpus: Corpus, films: Longs, serials: Ints, vectors: dict[Space, Floats]
) -> Films:
    """These films of the corpus. `serials` and `vectors` have a row for each."""
    vocabulary = model.vocabulary
    numbers = vocabulary.lookup.find(corpus.terms)
    idf = np.where(numbers >= 0, vocabulary.facts[numbers, 0], vocabulary.rarest_idf)
    for new in (numbers < 0).nonzero()[0].tolist():
        numbers[new] = new_term_number(corpus.terms[new])
    movies = [corpus.movies[film] for film in films.tolist()]
    counts = corpus.counts(_REPEATS, films)
    return Films(
        movies=movies,
        serials=serials,
        priors=records.priors(movies, model.norms),
        terms=corpus.terms,
        counts=Rows(counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False), counts.data),
        labels=_Labels(movies),
        records=records.Packer(corpus, model.norms, numbers, idf).pack(
            films, serials, vectors["text"], vectors.get("similar")
        ),
        vectors=vectors,
    )


def encode(model: Model, movies: Sequence[Movie]) -> Films:
    """Films that arrive after the build. A known film keeps its serial, and with it its ratings."""
    hashes = hash_texts(movie.id for movie in movies)
    known = model.ids.find_hashes(hashes)
    fresh = (hashes % _FIRST_LIVE_SERIAL + _FIRST_LIVE_SERIAL).astype(np.int32)
    serials = np.where(known >= 0, known, fresh)
    order = serials.argsort(kind="stable")

    @lru_cache(maxsize=1 << 17)
    def is_used(term: str) -> bool:
        # The speller cannot complete a new title, so the store must know how it opens.
        return term.startswith("<") or bool(model.vocabulary.find([term]))

    corpus = Corpus.read([movies[at] for at in order.tolist()], FieldReader(model.analyzer, is_used))
    films, space = np.arange(len(movies)), model.space
    numbers = model.vocabulary.lookup.find(corpus.terms)
    rows = np.where(numbers >= 0, space.rows[numbers], len(space.vectors) - 1)
    bags = Bags.of(corpus, np.arange(len(corpus.terms)), films)
    text = fuse(bags, space.vectors[rows].astype(np.float32), None, space.blend)
    # A film of which the model knows no word is taken for a typical one until the next build.
    genres = model.vocabulary.find([genre_term(genre) for genre in model.genres])
    if (typical := space.embed([term.number for term in genres.values()])) is not None:
        text[~text.any(axis=1)] = typical
    return storable(
        model, corpus, films, serials[order], film_vectors(model, corpus.movies, serials[order], text)
    )
