"""Runs the stages, each starting from the last, and gives the vectors of any of them."""

from functools import cached_property
from typing import Literal, cast, get_args

import numpy as np

from hybrid.analysis.fields import Field
from hybrid.analysis.vocabulary import Vocabulary
from hybrid.encoders.term_vectors import Blend, TermVectors
from hybrid.errors import RequestError
from hybrid.schema.arrays import Blobs, Floats, Longs, unit
from hybrid.schema.record import DIMENSIONS
from hybrid.training.corpus import Corpus, Matrix
from hybrid.training.vectors import contexts
from hybrid.training.vectors.bags import Bags
from hybrid.training.vectors.fusion import choose_blend, fuse
from hybrid.training.vectors.lsa import lsa
from hybrid.training.vectors.pairs import Pairs, catalogue_pairs
from hybrid.training.vectors.tuning import Tuner

# "fused" is tuned and fused, the default. The last two show what tuning and fusion each add.
Kind = Literal["fused", "word2vec", "doc2vec", "fused-untuned", "tuned-unfused"]

# Past these sizes, vectors are learned from the best-known films and the others get word sums.
_MAX_FILMS, _MAX_TOKENS, _MAX_TERMS = 100_000, 6_000_000, 150_000
# Terms that gensim reads. As a start for tuning, one quick pass does as well as many.
_QUICK_BUDGET, _FULL_BUDGET = 250_000, 6_000_000
_PAIRS_PER_FILM, _MIN_PAIRS, _MAX_PAIRS, _HELD_OUT = 60, 4_000, 250_000, 1_000
_RATE, _BEHAVIOUR_RATE = 0.15, 0.1
_CHUNK = 20_000
_TUNED = ("fused", "tuned-unfused")
_GET_GENSIM = "run scripts/install-gensim, from the source, with this Python"


def checked_kind(name: str) -> Kind:
    """Untuned vectors are nothing but stages 1 and 2, so they cannot do without gensim."""
    if name not in get_args(Kind):
        raise RequestError(f"There are no {name!r} vectors: choose fused, word2vec or doc2vec.")
    if name not in _TUNED and not contexts.has_gensim():
        raise RequestError(f"{name} vectors need gensim, which is not installed: {_GET_GENSIM}.")
    return cast(Kind, name)


class Stages:
    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, priors: Floats, kind: Kind, seed: int) -> None:
        self._corpus, self._kind, self._seed = corpus, checked_kind(kind), seed
        self._random = np.random.default_rng(seed)
        self._budget = _QUICK_BUDGET if self.is_tuned else _FULL_BUDGET
        self.size = int(np.clip(corpus.ends.searchsorted(_MAX_TOKENS) // len(Field), 1, _MAX_FILMS))
        self.size = min(self.size, len(corpus.movies))
        self._priors = priors[: self.size]
        self.terms = _choose_terms(corpus, self.size)
        self._idf = vocabulary.facts[self.terms, 0]
        self.bags = Bags.of(corpus, self.terms, np.arange(self.size))

    @property
    def is_tuned(self) -> bool:
        return self._kind in _TUNED

    @property
    def notes(self) -> list[str]:
        """For the summary of a build."""
        if contexts.has_gensim():
            return []
        return [f"Skipped word2vec and doc2vec (stages 1 and 2), which need gensim: {_GET_GENSIM}."]

    def _weighted(self) -> Matrix:
        return ((self.bags.body + self.bags.tags) * self._idf).tocsr()

    @cached_property
    def _words(self) -> tuple[Floats, contexts.Texts | None]:
        """The term vectors, and the texts that gensim read for them."""
        if not contexts.has_gensim():
            return contexts.centred(lsa(self._weighted(), self._random)), None
        texts = contexts.Texts.of(self._corpus, self.terms, self.size, self._random)
        start = unit(lsa(self._weighted(), self._random))
        return contexts.word2vec(texts, start, self._budget, self._seed), texts

    @cached_property
    def _documents(self) -> tuple[Floats, Floats]:
        words, texts = self._words
        sums = unit(self._weighted() @ words)
        return contexts.doc2vec(texts, words, sums, self._budget, self._seed) if texts else (words, sums)

    @cached_property
    def _pairs(self) -> tuple[Pairs, Pairs]:
        """Those to train on, and those held out."""
        size = int(np.clip(_PAIRS_PER_FILM * self.size, _MIN_PAIRS, _MAX_PAIRS))
        pairs = catalogue_pairs(self._corpus, self.terms, self._priors, size, self._random)
        held_out = min(_HELD_OUT, len(pairs) // 10)
        return pairs[held_out:], pairs[:held_out]

    @cached_property
    def _tuner(self) -> Tuner:
        tuner = Tuner(self.bags, self._idf, *self._documents)
        del self._words, self._documents  # to free their memory
        tuner.train(self._pairs[0], _RATE)
        return tuner

    def tune_on_behaviour(self, parts: list[Pairs]) -> None:
        """As many catalogue pairs are mixed in, so that films nobody has chosen yet are not forgotten."""
        rehearsed = self._pairs[0][: sum(map(len, parts))]
        self._tuner.train(Pairs.mixed([*parts, rehearsed], self._random), _BEHAVIOUR_RATE)

    def vectors(self, kind: Kind | None = None) -> tuple[TermVectors, Floats]:
        """The term vectors, and the vector of every film in the corpus.

        `kind` asks for another kind than its own. Both must be tuned, or both not.
        """
        kind = kind or self._kind
        if not len(self.terms):
            terms, films = np.zeros((0, DIMENSIONS), np.float32), None
        elif self.is_tuned:
            terms, films = self._tuner.terms, self._tuner.films
        elif kind == "word2vec":
            terms, films = self._words[0] * self._idf[:, None], None
        else:
            terms, films = self._documents[0] * self._idf[:, None], self._documents[1]
        blend = Blend(words=0, genres=0, film=1)
        if films is not None and kind.startswith("fused"):
            blend = choose_blend(self.bags, terms, films, self._pairs[1])

        vectors = np.empty((len(self._corpus.movies), DIMENSIONS), np.float32)
        vectors[: self.size] = fuse(self.bags, terms, films, blend)
        for start in range(self.size, len(vectors), _CHUNK):
            rest = np.arange(start, min(start + _CHUNK, len(vectors)))
            vectors[rest] = fuse(Bags.of(self._corpus, self.terms, rest), terms, None, blend)
        return self._space(terms, blend), vectors

    def _space(self, terms: Floats, blend: Blend) -> TermVectors:
        rows = np.full(len(self._corpus.lookup), len(terms), np.int32)
        rows[self.terms] = np.arange(len(terms))
        names = Blobs.of(self._corpus.spellings.take(self.terms.tolist()))
        return TermVectors(rows, np.vstack([terms, np.zeros(DIMENSIONS)], dtype=np.float16), names, blend)


def _choose_terms(corpus: Corpus, size: int) -> Longs:
    """Words of titles, and whatever recurs. A term of one film alone is BM25's to find."""
    films = np.arange(size)
    everywhere, in_titles = (
        np.bincount(corpus.counts(dict.fromkeys(fields, 1.0), films).indices, minlength=len(corpus.lookup))
        for fields in (Field, [Field.TITLE, Field.ALIAS, Field.FACTS])
    )
    candidates = everywhere.nonzero()[0]
    names = corpus.terms(candidates)
    is_word = np.array([name[0] not in "=^#" and "_" not in name for name in names], bool)
    is_initials = np.array([name[0] == "^" for name in names], bool)
    counts = everywhere[candidates]
    kept = candidates[
        np.where(is_word, (counts >= 2) | (in_titles[candidates] > 0), (counts >= 3) & ~is_initials)
    ]
    commonest: Longs = kept[np.argsort(-everywhere[kept], kind="stable")[:_MAX_TERMS]]
    return np.sort(commonest)
