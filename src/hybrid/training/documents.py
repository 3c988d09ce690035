"""Turns films into what a store holds, for a build and for live updates alike."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from hybrid.analysis.analyzer import genre_term
from hybrid.analysis.fields import Field, FieldReader
from hybrid.schema.arrays import Floats, Ints, Longs, Rows, hash_texts
from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie
from hybrid.search.model import Model
from hybrid.store.documents import Documents, LazyDocuments, Space
from hybrid.training import records
from hybrid.training.corpus import Corpus
from hybrid.training.taste.spaces import film_vectors
from hybrid.training.vectors.bags import Bags
from hybrid.training.vectors.fusion import fuse

# BM25 sees one field, in which each of the film's own counts this many times.
_REPEATS = dict(zip(Field, [4, 3, 2, 1, 2, 1, 2, 1], strict=True))
_FIRST_LIVE_DOC_ID = 1 << 30


def storable(
    model: Model, corpus: Corpus, doc_ids: Ints, vectors: dict[Space, Floats], films: Longs | None = None
) -> LazyDocuments:
    """These films of the corpus, or all. `doc_ids` and `vectors` have a row for each."""
    packer = records.Packer(corpus, model)
    columns = Columns(tuple(model.columns), model.norms.mean_rating, model.norms.usual_votes)

    def take(rows: range) -> Documents:
        part = slice(rows.start, rows.stop)
        own = np.arange(rows.start, rows.stop) if films is None else films[part]
        movies = corpus.movies[part] if films is None else [corpus.movies[film] for film in own.tolist()]
        spaces = {space: each[part] for space, each in vectors.items()}
        terms, counts = _counted(corpus, own)
        return Documents(
            movies=movies,
            doc_ids=doc_ids[part],
            priors=records.priors(movies, model.norms),
            terms=terms,
            counts=counts,
            records=packer.pack(own, doc_ids[part], spaces["text"], spaces.get("similar")),
            vectors=spaces,
            columns=columns,
        )

    return LazyDocuments(len(doc_ids), vectors, columns, take)


def _counted(corpus: Corpus, films: Longs) -> tuple[list[str], Rows]:
    """The terms that these films have, and how often BM25 sees each in each film."""
    counts = corpus.counts(_REPEATS, films)
    is_used = np.zeros(len(corpus.lookup), np.bool_)
    is_used[counts.indices] = True
    used, renumbered = is_used.nonzero()[0], np.empty(len(is_used), np.int32)
    renumbered[used] = np.arange(len(used))
    return corpus.terms(used), Rows(counts.indptr.astype(np.int64), renumbered[counts.indices], counts.data)


def doc_ids_of(model: Model, ids: Iterable[str]) -> Ints:
    """A film of the build keeps its doc id, and with it its ratings. A later one's comes from its id."""
    hashes = hash_texts(ids)
    known = model.ids.find_hashes(hashes)
    return np.where(known >= 0, known, (hashes % _FIRST_LIVE_DOC_ID + _FIRST_LIVE_DOC_ID).astype(np.int32))


def encode(model: Model, movies: Sequence[Movie]) -> Documents:
    """Films that arrive after the build."""
    doc_ids = doc_ids_of(model, (movie.id for movie in movies))
    order = doc_ids.argsort(kind="stable")

    @lru_cache(maxsize=1 << 17)
    def is_used(term: str) -> bool:
        # The speller cannot complete a new title, so the store must know how it opens.
        return term.startswith("<") or bool(model.vocabulary.find([term]))

    corpus = Corpus.read([movies[at] for at in order.tolist()], FieldReader(model.analyzer, is_used))
    films, space = np.arange(len(movies)), model.space
    numbers = model.vocabulary.lookup.find(corpus.terms())
    rows = np.where(numbers >= 0, space.rows[numbers], len(space.vectors) - 1)
    bags = Bags.of(corpus, np.arange(len(numbers)), films)
    text = fuse(bags, space.vectors[rows].astype(np.float32), None, space.blend)
    # A film of which the model knows no word is taken for a typical one until the next build.
    genres = model.vocabulary.find([genre_term(genre) for genre in model.genres])
    if (typical := space.embed([term.number for term in genres.values()])) is not None:
        text[~text.any(axis=1)] = typical
    vectors = film_vectors(model, corpus.movies, doc_ids[order], text)
    return storable(model, corpus, doc_ids[order], vectors).whole()
