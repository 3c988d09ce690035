"""From a dataset to a model and the films to store."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from hybrid.analysis.query_keys import trained_queries
from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.query.constraints.facts import CatalogFacts
from hybrid.query.parsed import ParsedQuery
from hybrid.query.synonyms import analyse_synonyms
from hybrid.ranking.feature_table import PRIOR
from hybrid.schema.arrays import Floats, Lookup
from hybrid.schema.dataset import Dataset, Ratings
from hybrid.search.model import Model
from hybrid.search.pipeline import Pipeline
from hybrid.store.documents import Documents, LazyDocuments
from hybrid.store.embedded.segment import Segment
from hybrid.training import records
from hybrid.training.corpus import Corpus, read_catalogue
from hybrid.training.documents import storable
from hybrid.training.embeddings import Embedding
from hybrid.training.ranker import behaviour
from hybrid.training.ranker.fit import catalogue_ranker, label_ranker
from hybrid.training.ranker.labelled import Labelled, labelled_queries
from hybrid.training.ranker.synthetic import synthetic_queries
from hybrid.training.spellings import genre_spellings, learn_speller
from hybrid.training.taste.eges import fit_similar
from hybrid.training.taste.fit import fit_taste
from hybrid.training.taste.ranker import taste_rankers
from hybrid.training.taste.spaces import film_vectors
from hybrid.training.vectors.spread import measure_spread
from hybrid.training.vectors.stages import Kind, Stages, checked_kind

_TRAINING_FILMS = 50_000  # the ranker trains on searches of the best-known films and all labelled ones
_SYNTHETIC_QUERIES = 700


@dataclass
class Trained:
    model: Model
    films: LazyDocuments
    profiles: Iterable[tuple[str, bytes]]
    notes: list[str]  # sentences on what was learned and decided


def train(
    dataset: Dataset,
    *,
    vectors: str = "fused",
    encoder: Encoder | None = None,
    seed: int = 0,
    progress: Callable[[str], None] = lambda step: None,
) -> Trained:
    """The same dataset and seed give the same result."""
    kind = checked_kind(vectors)
    # The matrices are small, and sums would vary with the number of threads.
    with threadpool_limits(1), Embedding(encoder, dataset.movies) if encoder else nullcontext() as embedding:
        return _Training(dataset, kind, seed, progress).run(embedding)


class _Training:
    def __init__(self, dataset: Dataset, kind: Kind, seed: int, progress: Callable[[str], None]) -> None:
        self.dataset, self.movies, self.kind = dataset, dataset.movies, kind
        self.seed, self.random, self.progress = seed, np.random.default_rng(seed), progress
        self.labels, self.notes = labelled_queries(dataset)

    def run(self, embedding: Embedding | None) -> Trained:
        self.progress("Analysing the text")
        model, corpus, stages, text = self._learn_catalogue()

        self.progress("Training the ranker")
        pipeline = Pipeline(
            model, Segment.of(_training_films(model, corpus, text, self.labels), exact=True, lazy=True)
        )
        queries = self._train_ranker(pipeline)
        ratings = self.dataset.ratings if self.dataset.ratings and len(self.dataset.ratings.users) else None
        if ratings:
            self._train_taste(pipeline, text, ratings)
        del pipeline

        # Behaviour tunes the vectors last, so the ranker never saw a cosine that knew the answer.
        pairs = behaviour.co_liked_pairs(stages, ratings, self.random)
        pairs += behaviour.chosen_pairs(stages, queries, len(corpus.lookup), self.random)
        if pairs and stages.is_tuned and len(stages.terms):
            self.progress("Tuning the vectors on what people chose")
            stages.tune_on_behaviour(pairs)
            model.space, text = stages.vectors()
        del stages

        profiles: Iterable[tuple[str, bytes]] = []
        if ratings:
            model.taste, profiles = fit_taste(self.movies, text, ratings, self.seed)
        if ratings or self.dataset.clicks:
            self.progress("Learning which films go together")
            model.similar, note = fit_similar(self.movies, ratings, self.dataset.clicks, self.seed)
            self.notes.append(note)
        doc_ids = np.arange(len(self.movies), dtype=np.int32)
        vectors = film_vectors(model, self.movies, doc_ids, text)
        if embedding:
            self.progress("Encoding the films")
            vectors["embedding"] = embedding.result()
            model.encoder = embedding.encoder
            model.spread = measure_spread(model.encoder, self.movies, vectors["embedding"])
            self.notes.append(embedding.note)
        return Trained(model, storable(model, corpus, doc_ids, vectors), profiles, self.notes)

    def _learn_catalogue(self) -> tuple[Model, Corpus, Stages, Floats]:
        """The model has the hand-set ranker. Last comes each film's text vector."""
        priors = records.priors(self.movies)
        # These need much scratch memory, so they come before all that stays in it.
        speller, facts = (
            learn_speller(self.movies, priors),
            CatalogFacts.of(self.movies, self.dataset.columns),
        )
        wanted = {film for entry in self.labels for film, grade in entry.grades.items() if grade > 0}
        corpus, chinese = read_catalogue(self.movies, sorted(wanted), self.dataset.synonyms)
        vocabulary, norms = corpus.vocabulary(), records.measure_norms(corpus)
        self.progress("Learning vectors")
        stages = Stages(corpus, vocabulary, priors, self.kind, self.seed)
        space, text = stages.vectors()
        self.notes.insert(0, f"Learned {self.kind} vectors (terms: {len(stages.terms):,}).")
        self.notes += stages.notes
        model = Model(
            ids=Lookup.of(movie.id for movie in self.movies),
            chinese=np.frombuffer(msgspec.json.encode(chinese), np.uint8),
            synonyms={},
            genres=genre_spellings(self.movies),
            vocabulary=vocabulary,
            speller=speller,
            norms=norms,
            space=space,
            ranker=PRIOR,
            facts=facts,
            columns=self.dataset.columns,
            trained_queries=trained_queries(self.dataset),
        )
        model.synonyms = analyse_synonyms(self.dataset.synonyms, model.analyzer)
        return model, corpus, stages, text

    def _train_ranker(self, pipeline: Pipeline) -> list[tuple[ParsedQuery, Labelled]]:
        """Sets the model's ranker and query log. Returns the labelled queries that proved useful."""
        model, size = pipeline.model, min(_SYNTHETIC_QUERIES, 2 * len(self.movies))
        priors = records.priors(self.movies[:_TRAINING_FILMS], model.norms)
        model.ranker = catalogue_ranker(
            pipeline, synthetic_queries(self.movies, priors, size, self.random), self.seed
        )
        self.notes.insert(1, f"Trained the ranker on {size:,} queries made from the catalogue.")
        if not self.labels:
            return []
        source = "the " + " and ".join(
            name for name in ("judgments", "clicks") if getattr(self.dataset, name)
        )
        model.ranker, model.query_log, queries, note = label_ranker(
            pipeline, self.movies, self.labels, source, self.seed
        )
        self.notes.append(note)
        return queries

    def _train_taste(self, pipeline: Pipeline, text: Floats, ratings: Ratings) -> None:
        self.progress("Learning people's taste")
        model = pipeline.model
        model.taste_ranker, model.visitor_ranker, searches = taste_rankers(
            pipeline, self.movies, text, ratings, self.seed
        )
        self.notes.append(
            f"Learned the taste of {len(ratings.user_ids):,} users, "
            f"and how to weigh it from {searches:,} searches for their other likes."
        )


def _training_films(model: Model, corpus: Corpus, text: Floats, labels: list[Labelled]) -> Documents:
    labelled = np.array([film for entry in labels for film in entry.grades], np.int64)
    rows = np.union1d(np.arange(min(len(text), _TRAINING_FILMS)), labelled)
    return storable(model, corpus, rows.astype(np.int32), {"text": text[rows]}, rows).whole()
