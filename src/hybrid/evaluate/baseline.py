"""What a few lines of rank-bm25 would give: one field, no stems, no popularity, nothing learned."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from hybrid.schema.movie import Movie


class Baseline:
    def __init__(self, movies: Sequence[Movie], words: Callable[[str], list[str]]) -> None:
        """Among films with equal scores, the earlier in `movies` leads."""
        self._ids, self._words = [movie.id for movie in movies], words
        documents = [words(all_text(movie)) for movie in movies]
        self._films: dict[str, list[int]] = defaultdict(list)
        for film, document in enumerate(documents):
            for word in set(document):
                self._films[word].append(film)
        self._scores: dict[str, NDArray[np.float64]] = {}
        if self._films:
            self._bm25 = BM25Okapi(documents)
            self._bm25.doc_len = np.array(self._bm25.doc_len)  # or every call would convert the list

    def search(self, query: str, k: int) -> list[str]:
        """The ids of the best films that have any of the words."""
        words = [word for word in self._words(query) if word in self._films]
        if not words:
            return []
        films, places = np.unique(np.concatenate([self._films[word] for word in words]), return_inverse=True)
        scores = np.bincount(places, np.concatenate([self._word_scores(word) for word in words]))
        return [self._ids[film] for film in films[(-scores).argsort(kind="stable")[:k]].tolist()]

    def _word_scores(self, word: str) -> NDArray[np.float64]:
        """`get_scores` walks the whole catalogue for each word of each query. This adds up to the same."""
        if word not in self._scores:
            self._scores[word] = np.array(self._bm25.get_batch_scores([word], self._films[word]))
        return self._scores[word]


def all_text(movie: Movie) -> str:
    lists = movie.aliases + movie.genres + movie.people + movie.characters + movie.tags
    return " ".join([movie.title, str(movie.year or ""), movie.plot, *lists])
