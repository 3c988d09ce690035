"""Read one generation. It is addressed by its own indices, never by the alias, so a switch cannot mix two."""

import time
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from hybrid.errors import DamagedError, StoreError
from hybrid.schema.movie import Movie
from hybrid.store.elastic.answers import Answer, recalled
from hybrid.store.elastic.cluster import UnreachableError, reason_of
from hybrid.store.elastic.documents import movie_of
from hybrid.store.elastic.indices import Indices, Stamp
from hybrid.store.elastic.names import key
from hybrid.store.elastic.requests import Shape, msearch_body
from hybrid.store.protocol import GenerationGoneError, Update
from hybrid.store.retrieval import Retrieval, Retrieved

_BATCH = 1000  # documents read in one request
_PAUSE = 0.1  # seconds before asking again for an answer that was incomplete


class ElasticReader:
    def __init__(self, indices: Indices, stamp: Stamp, on_gone: Callable[[], None]) -> None:
        self._indices, self._cluster = indices, indices.cluster
        self._generation = generation = stamp["generation"]
        self.shape = Shape(stamp["films"], stamp["shards"])
        self._films = indices.names.films(generation)
        self._model = indices.names.model(generation)
        self._on_gone = on_gone

    def retrieve(self, request: Retrieval) -> Retrieved:
        legs = len(request.vectors) + (request.text is not None)
        if not legs:
            return Retrieved([], [], 0, [])
        body = msearch_body(request, self.shape)
        with self._reading():
            answers = self._cluster.msearch(self._films, body)
            if self._fault(answers, legs):
                # A node that dies fails the searches it was part of; its replicas answer the next ones.
                time.sleep(_PAUSE)
                answers = self._cluster.msearch(self._films, body)
                if fault := self._fault(answers, legs):
                    raise fault
        return recalled(request, answers)

    def movies(self, ids: Sequence[str]) -> dict[str, Movie]:
        return {movie.id: movie for movie in map(movie_of, self.get(self._films, ids))}

    def all_movies(self) -> list[Movie]:
        return [movie_of(film) for film in self.scan(self._films)]

    def profile(self, user: str) -> bytes | None:
        return self.blob("profile", user)

    def blob(self, kind: str, name: str) -> bytes | None:
        found = self.get(self._model, [f"{kind}:{name}"])
        return b64decode(found[0]["data"]) if found else None

    def updates(self) -> list[Update]:
        """A film that was deleted and then added again has both marks, and the film's own is the later."""
        deleted = {mark["id"]: None for mark in self.scan(self._model, {"kind": "deleted"})}
        upserted = {film["id"]: movie_of(film) for film in self.scan(self._films, {"updated_live": True})}
        return [Update(movie_id, movie) for movie_id, movie in sorted((deleted | upserted).items())]

    def _fault(self, answers: list[Answer], expected: int) -> StoreError | None:
        if len(answers) != expected:
            return self._cluster.incomplete(f"{len(answers)} of {expected} searches were answered")
        for answer in answers:
            if answer.error is not None:
                return self._cluster.refusal(answer.status, answer.error)
            if shortfall := answer.shortfall():
                return self._cluster.incomplete(shortfall)
        return None

    def get(self, index: str, names: Sequence[str]) -> list[dict[str, Any]]:
        ids = [key(name) for name in names if name]
        found = []
        with self._reading():
            for start in range(0, len(ids), _BATCH):
                for document in self._cluster.mget(index, ids[start : start + _BATCH]):
                    if document.error is not None:
                        raise self._cluster.incomplete(reason_of(document.error))
                    if document.source is not None:
                        found.append(document.source)
        return found

    def scan(self, index: str, term: dict[str, Any] | None = None) -> Iterator[dict[str, Any]]:
        """The client's own `scan` overlooks a time-out, and a failed shard when the others find nothing."""
        query, after = {"term": term} if term else None, None
        with self._reading():
            while True:
                page = self._cluster.writer.search(
                    index=index, query=query, sort="id", search_after=after, size=_BATCH
                ).body
                hits = page.pop("hits")["hits"]
                if fault := self._fault([msgspec.convert(page, Answer)], 1):
                    raise fault
                yield from (hit["_source"] for hit in hits)
                if len(hits) < _BATCH:
                    return
                after = hits[-1]["sort"]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """An index deleted under a request fails it in many ways, so after any refusal, look for it."""
        try:
            with self._cluster.translating():
                yield
        except UnreachableError:
            raise
        except StoreError:
            has_model = self._indices.behind(self._model)  # asked first, since cleaning up deletes it last
            if not self._indices.behind(self._films):
                self._on_gone()
                raise GenerationGoneError(self._generation) from None
            if not has_model:
                raise DamagedError(
                    f"The index {self._model} was deleted: run `hybrid index` again."
                ) from None
            raise
