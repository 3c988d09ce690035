"""From a dataset to a model and the films to store."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import cast, get_args

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from hybrid.catalog.dataset import Dataset
from hybrid.errors import RequestError
from hybrid.learn import behaviour, records
from hybrid.learn.corpus import Corpus, read_catalogue
from hybrid.learn.encode import storable
from hybrid.learn.labelled import Labelled, labelled_queries
from hybrid.learn.ranker import catalogue_ranker, label_ranker
from hybrid.learn.spellings import analyse_synonyms, genre_spellings, learn_speller
from hybrid.learn.synthetic import made_up_queries
from hybrid.learn.taste.eges import fit_similar
from hybrid.learn.taste.fit import fit_taste
from hybrid.learn.taste.ranker import taste_scorer
from hybrid.learn.taste.spaces import film_vectors
from hybrid.learn.vectors.stages import Kind, Stages
from hybrid.model.arrays import Floats, Lookup
from hybrid.model.model import Model
from hybrid.model.queries import trained_queries
from hybrid.model.scorer import Scorer
from hybrid.search.feature_table import PRIOR
from hybrid.search.searcher import Searcher
from hybrid.store.embedded.segment import Segment
from hybrid.store.protocol import Films

_PRACTICE_FILMS = 50_000  # the ranker trains on searches of the best-known films and all labelled ones
_MADE_UP_QUERIES = 700


@dataclass
class Trained:
    model: Model
    films: Films
    profiles: Iterable[tuple[str, bytes]]
    notes: list[str]  # sentences on what was learned and decided


def train(
    dataset: Dataset,
    *,
    vectors: str = "fused",
    seed: int = 0,
    progress: Callable[[str], None] = lambda step: None,
) -> Trained:
    """The same dataset and seed give the same result."""
    if vectors not in get_args(Kind):
        raise RequestError(f"There are no {vectors!r} vectors: choose fused, word2vec or doc2vec.")
    # The matrices are small, and sums would vary with the number of threads.
    with threadpool_limits(1):
        return _train(dataset, cast(Kind, vectors), seed, progress)


def _train(dataset: Dataset, kind: Kind, seed: int, progress: Callable[[str], None]) -> Trained:
    movies, random = dataset.movies, np.random.default_rng(seed)
    progress("Analysing the text")
    labels, notes = labelled_queries(dataset)
    wanted = {film for entry in labels for film, grade in entry.grades.items() if grade > 0}
    corpus, chinese = read_catalogue(movies, wanted, dataset.synonyms)
    vocabulary, norms = corpus.vocabulary(), records.measure_norms(corpus)
    priors = records.priors(movies, norms)

    progress("Learning vectors")
    stages = Stages(corpus, vocabulary, priors, kind, seed)
    space, text = stages.vectors()
    model = Model(
        ids=Lookup.of(movie.id for movie in movies),
        fingerprints=dataset.fingerprints,
        chinese=np.frombuffer(msgspec.json.encode(chinese), np.uint8),
        synonyms={},
        genres=genre_spellings(movies),
        vocabulary=vocabulary,
        speller=learn_speller(movies, priors),
        norms=norms,
        space=space,
        ranker=Scorer.of(PRIOR.tolist()),
        trained_queries=trained_queries(dataset),
    )
    model.synonyms = analyse_synonyms(dataset.synonyms, model.analyzer)

    progress("Training the ranker")
    practice = _practice_films(model, corpus, text, labels)
    searcher = Searcher(model, Segment.of(practice, exact=True))
    size = min(_MADE_UP_QUERIES, 2 * len(movies))
    model.ranker = catalogue_ranker(
        searcher, made_up_queries(movies, priors[:_PRACTICE_FILMS], size, random), seed
    )
    notes.insert(
        0,
        f"Learned {kind} vectors for {len(stages.terms):,} terms, and a ranker from {size:,} made-up queries.",
    )
    pairs = behaviour.co_liked_pairs(stages, dataset.ratings, random)
    if labels:
        sources = [name for name in ("judgments", "clicks") if getattr(dataset, name)]
        model.ranker, model.memory, queries, note = label_ranker(
            searcher, movies, labels, "the " + " and ".join(sources), seed
        )
        notes.append(note)
        pairs += behaviour.chosen_pairs(stages, queries, len(corpus.terms), random)

    if ratings := dataset.ratings if dataset.ratings and len(dataset.ratings.users) else None:
        progress("Learning people's taste")
        personal, searches = taste_scorer(searcher, movies, text, ratings, seed)

    # Behaviour tunes the vectors last, so the ranker never saw a cosine that knew the answer.
    if pairs and stages.is_tuned and len(stages.terms):
        progress("Tuning the vectors on what people chose")
        stages.tune_on_behaviour(pairs)
        model.space, text = stages.vectors()
    profiles: Iterable[tuple[str, bytes]] = []
    if ratings:
        model.taste, profiles = fit_taste(movies, text, ratings, seed, personal)
        notes.append(
            f"Learned the taste of {len(ratings.user_ids):,} users, "
            f"and how to weigh it from {searches:,} searches for their later likes."
        )
    if ratings or dataset.clicks:
        progress("Learning which films go together")
        model.similar, note = fit_similar(movies, ratings, dataset.clicks, seed)
        notes.append(note)
    everything = np.arange(len(movies))
    serials = everything.astype(np.int32)
    films = storable(model, corpus, everything, serials, film_vectors(model, movies, serials, text))
    return Trained(model, films, profiles, notes)


def _practice_films(model: Model, corpus: Corpus, text: Floats, labels: list[Labelled]) -> Films:
    labelled = np.array([film for entry in labels for film in entry.grades], np.int64)
    rows = np.union1d(np.arange(min(len(text), _PRACTICE_FILMS)), labelled)
    films = storable(model, corpus, rows, rows.astype(np.int32), {"text": text[rows]})
    return replace(films, labels=[()] * len(rows))
