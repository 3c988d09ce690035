"""Read one generation. It is addressed by its own indices, never by the alias, so a switch cannot mix two."""

import time
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec

from hybrid.errors import DamagedError, RequestError, StoreError
from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents
from hybrid.store.elastic.aggregations import Spellings, aggregated
from hybrid.store.elastic.answers import Answer, retrieved
from hybrid.store.elastic.cluster import UnreachableError, reason_of
from hybrid.store.elastic.documents import movie_of
from hybrid.store.elastic.indices import Indices, Stamp
from hybrid.store.elastic.layout import Json, Layout
from hybrid.store.elastic.names import key
from hybrid.store.elastic.requests import Shape, counting_search, msearch_body, searches
from hybrid.store.protocol import GenerationGoneError
from hybrid.store.retrieval import Retrieval, Retrieved, TextRetriever

_BATCH = 1000  # documents read in one request
_PAUSE = 0.1  # seconds before asking again for an answer that was incomplete


class ElasticReader:
    def __init__(self, indices: Indices, stamp: Stamp, on_gone: Callable[[], None]) -> None:
        self._indices, self._cluster = indices, indices.cluster
        self._generation = generation = stamp["generation"]
        self.shape = self._shape_of(stamp)
        self._spellings = Spellings(lambda body: self._search([body])[0].aggregations)
        self._films = indices.names.films(generation)
        self._model = indices.names.model(generation)
        self._on_gone = on_gone

    def columns(self) -> Columns:
        return self.shape.layout.columns

    def retrieve(self, request: Retrieval) -> Retrieved:
        try:
            return self._retrieve(request, self.shape)
        except RequestError:
            # The request may name a column that a live update has just added.
            if len(self.columns().source) == len(self._reload().source):
                raise
            return self._retrieve(request, self.shape)

    def _retrieve(self, request: Retrieval, shape: Shape) -> Retrieved:
        answers = self._search(searches(request, shape), request.text)
        result = retrieved(request, answers)
        if request.aggregations:
            if request.vectors or not request.text:
                nearest = [each for answer in answers[bool(request.text) :] for each in answer.doc_ids()]
                answers = self._search([counting_search(request, shape, nearest)], request.text)
            spell = partial(self._spellings.of, shape.layout)
            result.aggregations = aggregated(
                request.aggregations, answers[0].aggregations, shape.layout, spell
            )
        return result

    def _search(self, bodies: list[Json], text: TextRetriever | None = None) -> list[Answer]:
        if not bodies:
            return []
        body = msearch_body(bodies, text)
        with self._reading():
            answers = self._cluster.msearch(self._films, body)
            if self._fault(answers, len(bodies)):
                # A node that dies fails the searches it was part of; its replicas answer the next ones.
                time.sleep(_PAUSE)
                answers = self._cluster.msearch(self._films, body)
                if fault := self._fault(answers, len(bodies)):
                    raise fault
        return answers

    def prepare(self, films: Documents) -> Layout:
        """Map the columns that these films are the first to have. The caller must be the only writer."""
        if self.columns().extended(films.columns.source) is self.columns():
            return self.shape.layout
        stamp = self._read_stamp()
        known = self._adopt(stamp)
        if (columns := known.extended(films.columns.source)) is not known:
            stamp = stamp | {"columns": msgspec.to_builtins(columns)}
            with self._reading():
                self._cluster.writer.indices.put_mapping(
                    index=self._films, properties=Layout(columns).properties(), meta={"hybrid": stamp}
                )
            self._adopt(stamp)
        return self.shape.layout

    def _read_stamp(self) -> Stamp:
        for stamp in self._indices.behind(self._films):
            return stamp
        self._on_gone()
        raise GenerationGoneError(self._generation)

    def _reload(self) -> Columns:
        return self._adopt(self._read_stamp())

    def _adopt(self, stamp: Stamp) -> Columns:
        if (shape := self._shape_of(stamp)).layout.columns.source != self.columns().source:
            self.shape = shape
        return self.columns()

    def _shape_of(self, stamp: Stamp) -> Shape:
        columns = msgspec.convert(stamp.get("columns", {"typed": False}), Columns)  # format 1 has none
        columns.reload = self._reload if columns.typed else None
        return Shape(stamp["films"], stamp["shards"], Layout(columns))

    def movies(self, ids: Sequence[str]) -> dict[str, Movie]:
        return {movie.id: movie for movie in map(movie_of, self.get(self._films, ids))}

    def all_movies(self) -> list[Movie]:
        return [movie_of(film) for film in self.scan(self._films)]

    def profile(self, user: str) -> bytes | None:
        return self.blob("profile", user)

    def blob(self, kind: str, name: str) -> bytes | None:
        found = self.get(self._model, [f"{kind}:{name}"])
        return b64decode(found[0]["data"]) if found else None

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
