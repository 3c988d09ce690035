"""Stages 1 and 2, with gensim: word2vec over the catalogue, then doc2vec with film and genre tags.

Each model trains on one thread, because several would give different vectors on every run.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from hybrid.analysis.fields import Field
from hybrid.schema.arrays import Floats, Longs, unit
from hybrid.schema.record import DIMENSIONS
from hybrid.training.corpus import Corpus

_MAX_EPOCHS = 30
_TEXT_COST = 15  # gensim's overhead for each text, in terms


@dataclass
class Texts:
    """One text a film. Its terms are shuffled, so that a window sees title, cast and plot together."""

    terms: list[str]
    counts: Longs
    texts: list[list[str]]

    @classmethod
    def of(cls, corpus: Corpus, terms: Longs, films: int, random: Generator) -> Texts:
        rows = np.full(len(corpus.lookup), -1)
        rows[terms] = np.arange(len(terms))
        entries = corpus.entries[: films * len(Field)]
        tokens = rows[entries.indices].repeat(entries.data)
        owners = np.arange(films).repeat(np.diff(entries.indptr[:: len(Field)])).repeat(entries.data)
        tokens, owners = tokens[tokens >= 0], owners[tokens >= 0]
        tokens = tokens[np.argsort(owners + random.random(len(owners)))]
        names = corpus.terms(terms)
        texts = np.split(np.array(names, object)[tokens], owners.searchsorted(np.arange(1, films)))
        return cls(names, np.bincount(tokens, minlength=len(terms)), [text.tolist() for text in texts])

    def within(self, budget: int) -> tuple[list[list[str]], int]:
        """The best-known films' texts, and the number of passes over them, that read `budget` terms."""
        costs = np.cumsum([len(text) + _TEXT_COST for text in self.texts])
        passes = int(np.clip(budget // costs[-1], 1, _MAX_EPOCHS))
        return self.texts[: max(1, int(costs.searchsorted(budget, "right")))], passes

    def prepare(self, model: Any, start: Floats) -> Longs:
        """Give the model this vocabulary and these vectors. Returns the model's row for each term."""
        rows = np.array([model.wv.key_to_index[term] for term in self.terms])
        model.wv.vectors[rows] = start
        return rows


def has_gensim() -> bool:
    """It is optional, since it has no wheel for this Python."""
    try:
        from gensim.models import doc2vec  # noqa: F401
    except ImportError:
        return False
    return True


def word2vec(texts: Texts, start: Floats, budget: int, seed: int) -> Floats:
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=DIMENSIONS, sg=1, window=3, negative=3, min_count=0, workers=1, seed=seed)
    model.build_vocab_from_freq(dict(zip(texts.terms, texts.counts.tolist(), strict=True)))
    rows = texts.prepare(model, start)
    model.syn1neg[rows] = start
    read, passes = texts.within(budget)
    model.train(read, total_examples=len(read), epochs=passes)
    return centred(model.wv.vectors[rows])


def doc2vec(texts: Texts, words: Floats, sums: Floats, budget: int, seed: int) -> tuple[Floats, Floats]:
    """Term and film vectors: PV-DM's and PV-DBOW's side by side, reduced to the usual size.

    Both start from stage 1: its word vectors, and each film's sum of them. A genre's vector is its tag's.
    """
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    read, passes = texts.within(budget)
    documents = [
        TaggedDocument(text, [film, *(term for term in text if term.startswith("genre:"))])
        for film, text in enumerate(read)
    ]
    positions = {term: at for at, term in enumerate(texts.terms) if term.startswith("genre:")}

    def train(model: Any) -> tuple[Floats, Floats]:
        rows = texts.prepare(model, words)
        model.syn1neg[rows] = words
        genres = [term for term in positions if term in model.dv.key_to_index]
        tags, at = [model.dv.key_to_index[term] for term in genres], [positions[term] for term in genres]
        model.dv.vectors[: len(read)], model.dv.vectors[tags] = sums[: len(read)], words[at]
        model.train(documents, total_examples=len(documents), epochs=passes)
        terms, films = model.wv.vectors[rows], sums.copy()
        terms[at], films[: len(read)] = model.dv.vectors[tags], model.dv.vectors[: len(read)]
        return centred(terms), centred(films)

    common = {"vector_size": DIMENSIONS, "negative": 3, "min_count": 0, "workers": 1, "seed": seed}
    dm, dbow = Doc2Vec(dm=1, window=5, **common), Doc2Vec(dm=0, dbow_words=1, window=2, **common)
    unread = sorted(set(texts.terms).difference(*read))
    dm.build_vocab([*documents, *(TaggedDocument([term], [0]) for term in unread)])
    dbow.reset_from(dm)  # building a vocabulary takes as long as a quick training
    with ThreadPoolExecutor(2) as threads:  # gensim trains outside the interpreter lock
        trained = list(threads.map(train, [dm, dbow]))
    del dm, dbow  # to free their memory
    both = np.block([[*side] for side in zip(*trained, strict=True)])
    terms, films = np.split(both, [len(words)])
    axes = np.linalg.eigh(both.T @ both).eigenvectors[:, : -DIMENSIONS - 1 : -1].copy()  # the principal ones
    return unit(terms @ axes), unit(films @ axes)


def centred(vectors: Floats) -> Floats:
    """Negative sampling pushes every vector one common way, which says nothing about any of them."""
    directions = unit(vectors)
    return unit(directions - directions.mean(axis=0)) if len(vectors) > 2 else directions
