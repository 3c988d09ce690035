"""Which kind of vectors is best? Each orders a query's judged films by cosine alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import batched

import numpy as np
from threadpoolctl import threadpool_limits

from hybrid.encoders.term_vectors import TermVectors
from hybrid.evaluate.runs import Run, Topic
from hybrid.query.parser import parse
from hybrid.schema.arrays import Floats, hash_text
from hybrid.schema.movie import Movie
from hybrid.schema.record import stored_fields
from hybrid.search.model import Model
from hybrid.search.searcher import Searcher
from hybrid.store.candidates import fetch
from hybrid.training import records
from hybrid.training.corpus import Corpus, read_catalogue
from hybrid.training.vectors.stages import Kind, Stages

WORD_SUM = "word-sum"
# One training gives all the kinds of a group.
_GROUPS: list[dict[Kind, str]] = [
    {"word2vec": WORD_SUM, "doc2vec": "doc2vec", "fused-untuned": "fused-vectors"},
    {"tuned-unfused": "tuned", "fused": "tuned-and-fused"},
]
_IDS_A_REQUEST = 1000


def vector_runs(
    searcher: Searcher,
    movies: Sequence[Movie],
    topics: Sequence[Topic],
    seed: int,
    progress: Callable[[str], None],
) -> list[Run]:
    """Each kind learned from the catalogue alone, then the searcher's own, which behaviour may have tuned."""
    model = searcher.model
    terms = [parse(model, topic.query).embedded for topic in topics]
    judged = {movie_id for topic in topics for movie_id in topic.grades}
    rows = {movie.id: row for row, movie in enumerate(movies) if movie.id in judged}

    def run(name: str, space: TermVectors, films: dict[str, Floats]) -> Run:
        rankings = [
            _by_cosine(space.embed(numbers), {film: films[film] for film in topic.grades if film in films})
            for topic, numbers in zip(topics, terms, strict=True)
        ]
        return Run(name, None if name == WORD_SUM else WORD_SUM, rankings, None)

    with threadpool_limits(1):  # as in `train`, so that the seed alone decides the result
        runs = [
            run(name, space, {movie_id: vectors[row] for movie_id, row in rows.items()})
            for name, space, vectors in _learn(model, movies, seed, progress)
        ]
    return [*runs, run("as-indexed", model.space, _stored_vectors(searcher, sorted(judged)))]


def _learn(
    model: Model, movies: Sequence[Movie], seed: int, progress: Callable[[str], None]
) -> Iterator[tuple[str, TermVectors, Floats]]:
    corpus, _ = read_catalogue(movies)
    vocabulary, priors = corpus.vocabulary(), records.priors(movies)
    for group in _GROUPS:
        stages = Stages(corpus, vocabulary, priors, next(iter(group)), seed)
        for kind, name in group.items():
            progress(f"Learning vectors: {name}")
            space, vectors = stages.vectors(kind)
            yield name, _renumbered(space, corpus, model), vectors


def _renumbered(space: TermVectors, corpus: Corpus, model: Model) -> TermVectors:
    """Queries come in the model's term numbers, which live updates set apart from those of a new corpus."""
    numbers = model.vocabulary.lookup.find(corpus.terms())
    rows = np.full(len(model.vocabulary.lookup), len(space.vectors) - 1, np.int32)
    rows[numbers[numbers >= 0]] = space.rows[numbers >= 0]
    return replace(space, rows=rows)


def _stored_vectors(searcher: Searcher, ids: list[str]) -> dict[str, Floats]:
    return {
        stored_fields(record).id: vector
        for some in batched(ids, _IDS_A_REQUEST, strict=False)
        for films in [fetch(searcher.reader, some)]
        for record, vector in zip(films.records, films.vectors, strict=True)
    }


def _by_cosine(query: Floats | None, films: dict[str, Floats]) -> list[str]:
    """Ties go by a hash: the order of the file, or of the ids, could give the answer away."""
    if query is None:
        return []
    return sorted(films, key=lambda film: (-float(films[film] @ query), hash_text(film)))
