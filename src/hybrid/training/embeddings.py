"""Each film's vector from the pretrained encoder, for a build or a live upsert."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import Self

import numpy as np
from xxhash import xxh3_128_digest

from hybrid.encoders.pretrained.cache import VectorCache
from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.progress import report
from hybrid.schema.arrays import Floats, unit
from hybrid.schema.movie import Movie
from hybrid.store.connect import home

_STORED = np.dtype("<f2")  # fresh vectors are rounded too, so that the cache changes no result
_ASIDE = re.compile(r"\s?[（(][^()（）]{0,60}[)）]")  # nearly always who plays the part


def film_text(movie: Movie) -> str:
    """People are left to the keywords: a model makes little of a name, which takes the room of many words."""
    parts = movie.title, ", ".join(movie.genres), _ASIDE.sub("", movie.plot), ", ".join(movie.tags)
    return ". ".join(filter(None, parts))


def embed_films(encoder: Encoder, movies: Sequence[Movie]) -> Floats:
    """films x dimensions, each of length 1."""
    with Embedding(encoder, movies) as embedding:
        return embedding.result()


class Embedding:
    """Encodes the films in the background. Leaving the `with` block stops it; what is done stays cached."""

    def __init__(self, encoder: Encoder, movies: Sequence[Movie]) -> None:
        self.encoder, self._movies = encoder, movies
        self._stopped, self._thread = Event(), ThreadPoolExecutor(1)
        self._done = self._missing = 0
        self._vectors = self._thread.submit(self._run)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._thread.shutdown()

    def result(self) -> Floats:
        """Waits for the vectors, and reports progress meanwhile."""
        while wait([self._vectors], timeout=0.2).not_done:
            report(self._done, max(self._missing, 1))
        return self._vectors.result()

    @property
    def note(self) -> str:
        return f"Encoded the films with {self.encoder.name} (not in the cache: {self._missing:,})."

    def _run(self) -> Floats:
        cache = VectorCache(home() / "embeddings" / "vectors.sqlite")
        rows: dict[bytes, int] = {}  # films with the same text share one
        of_film = [rows.setdefault(self._key(movie), at) for at, movie in enumerate(self._movies)]
        vectors = np.zeros((len(of_film), self.encoder.dimensions), _STORED)
        for key, vector in cache.get(list(rows)):
            vectors[rows.pop(key)] = np.frombuffer(vector, _STORED)

        keys, films, self._missing = list(rows), list(rows.values()), len(rows)
        if films:
            for chunk in self.encoder.encode_documents([film_text(self._movies[at]) for at in films]):
                part = slice(self._done, self._done + len(chunk))
                vectors[films[part]] = chunk
                cache.put(keys[part], [vector.tobytes() for vector in vectors[films[part]]])
                self._done = part.stop
                if self._stopped.is_set():
                    break
            cache.trim()
        return unit(vectors[of_film].astype(np.float32))

    def _key(self, movie: Movie) -> bytes:
        return xxh3_128_digest((self.encoder.digest + film_text(movie)).encode())
