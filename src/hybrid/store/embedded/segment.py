"""A fixed set of films, searchable in memory or straight from a mapped file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from hybrid.schema.arrays import Blobs, Bools, Floats, Longs
from hybrid.schema.columns import Columns
from hybrid.schema.filters import ALL, Filter, all_of
from hybrid.schema.messages import MAX_TOTAL
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents, Space
from hybrid.store.embedded.attributes import Attributes
from hybrid.store.embedded.bm25 import TextIndex
from hybrid.store.embedded.columns.aggregations import Matches, aggregate
from hybrid.store.embedded.columns.filters import Filters, Selection
from hybrid.store.embedded.columns.table import StoredColumns, Table
from hybrid.store.embedded.hits import Hits, by_columns, by_score, winners
from hybrid.store.embedded.ranking import NOTHING, Ranking
from hybrid.store.embedded.text_query import TextQuery, text_queries
from hybrid.store.embedded.vectors import VectorIndex
from hybrid.store.retrieval import Retrieval, Retrieved, TextRetriever, VectorRetriever

_STORE_COLUMNS_FROM = 100  # films; for fewer, working out a column when it is asked for is quicker


@dataclass
class Segment:
    """A `Reader` in its own right, with no live updates and no users."""

    text: TextIndex
    vectors: dict[Space, VectorIndex]
    attributes: Attributes
    records: Blobs
    sources: Blobs  # each Movie, as JSON
    schema: Columns = field(default_factory=lambda: Columns(typed=False))  # format 1 has neither
    stored_columns: StoredColumns | None = None

    @classmethod
    def of(
        cls, films: Documents, exact: bool = False, *, mean_length: float | None = None, lazy: bool = False
    ) -> Self:
        """With `exact`, kNN is never approximate. `mean_length` replaces BM25's own average.

        With `lazy`, a column is indexed only when a request first names it.
        """
        lazy = lazy or len(films.movies) < _STORE_COLUMNS_FROM
        return cls(
            text=TextIndex.of(films, mean_length),
            vectors={
                space: VectorIndex.of(vectors, exact, as_bytes=space == "embedding")
                for space, vectors in films.vectors.items()
            },
            attributes=Attributes.of(films),
            records=films.records,
            sources=Blobs.of(map(msgspec.json.encode, films.movies)),
            schema=films.columns,
            stored_columns=None if lazy else StoredColumns.of(films.columns, films.movies),
        )

    # Neither refers to `self`, so that an old generation's files are let go at once.
    @cached_property
    def table(self) -> Table:
        return Table(self.schema, self.stored_columns, self.sources)

    @cached_property
    def filters(self) -> Filters:
        return Filters(self.attributes, self.text, self.table)

    def columns(self) -> Columns:
        return self.schema

    def retrieve(self, request: Retrieval) -> Retrieved:
        return retrieve(request, [self], [None])

    def movies(self, ids: Sequence[str], current: Bools | None = None) -> dict[str, Movie]:
        rows = self.attributes.ids.find(ids).tolist()
        return {
            movie_id: msgspec.json.decode(self.sources[row], type=Movie)
            for movie_id, row in zip(ids, rows, strict=True)
            if row >= 0 and (current is None or current[row])
        }

    def all_movies(self, current: Bools | None = None) -> list[Movie]:
        rows = range(len(self.sources)) if current is None else current.nonzero()[0].tolist()
        return [msgspec.json.decode(self.sources[row], type=Movie) for row in rows]

    def profile(self, user: str) -> bytes | None:
        return None

    def nearest(self, retriever: VectorRetriever, allowed: Bools | None) -> Ranking:
        index, floor = self.vectors.get(retriever.space), retriever.floor
        found = index.nearest(retriever.vector, retriever.matching, allowed) if index else NOTHING
        if floor is None or not len(found.rows) or found.scores.item(-1) >= floor:
            return found
        return found.where(found.scores >= floor)


def retrieve(request: Retrieval, segments: Sequence[Segment], current: Sequence[Bools | None]) -> Retrieved:
    """Search the segments as one. `current` marks the rows of each that count; None stands for all."""
    return _Search(request, segments, current).answer()


class _Search:
    def __init__(
        self, request: Retrieval, segments: Sequence[Segment], current: Sequence[Bools | None]
    ) -> None:
        self._request, self._segments, self._current = request, segments, current
        self._doc_ids = [segment.attributes.doc_ids for segment in segments]
        self._queries = self._matching(request.text, request.filter) if request.text else []

    def answer(self) -> Retrieved:
        request, answer = self._request, Retrieved([], [], 0, [])
        by_text = [self._answer_text(request.text, answer)] if request.text else []
        by_vector, others = [], [NOTHING.rows] * len(self._segments)
        for retriever in request.vectors:
            rankings = self._nearest(retriever)
            by_vector.append(by_score(winners(rankings, self._doc_ids, retriever.size), self._doc_ids))
            if retriever.reach or request.aggregations:
                own = [self._not_by_text(at, ranking.rows) for at, ranking in enumerate(rankings)]
                answer.vector_total += sum(map(len, own)) * bool(retriever.reach)
                others = list(map(np.union1d, others, own, strict=False)) if request.aggregations else others
        answer.vectors = [self._records(hits) for hits in by_vector]
        if request.aggregations:
            answer.aggregations = aggregate(request.aggregations, self._union(others))
        elif not request.exact_total:
            answer.total = min(answer.total, MAX_TOTAL)
        if request.embeddings:
            answer.embeddings = self._embeddings(by_text + by_vector)
        return answer

    def _selections(self, wanted: Filter) -> list[Selection]:
        return [Selection(each.filters, wanted, self._current[at]) for at, each in enumerate(self._segments)]

    def _matching(self, retriever: TextRetriever, wanted: Filter) -> list[TextQuery]:
        eligible = self._selections(
            wanted if retriever.required is ALL else all_of(retriever.required, wanted)
        )
        return text_queries([segment.text for segment in self._segments], retriever, eligible)

    def _answer_text(self, retriever: TextRetriever, answer: Retrieved) -> Hits:
        answer.total = sum([query.count for query in self._queries])
        if retriever.sort:
            tables, rows = [each.table for each in self._segments], [query.rows for query in self._queries]
            hits, answer.sort_values = by_columns(retriever.sort, retriever.size, tables, rows, self._doc_ids)
            answer.text_scores = [0.0] * len(answer.sort_values)
        else:
            rankings = winners([query.best() for query in self._queries], self._doc_ids, retriever.size)
            hits = by_score(rankings, self._doc_ids)
            for ranking in rankings:
                answer.text_scores += ranking.scores.tolist()
            answer.text_scores = hits.arrange(answer.text_scores)
        answer.text = self._records(hits)
        return hits

    def _nearest(self, retriever: VectorRetriever) -> Sequence[Ranking]:
        wanted, text = self._request.filter, self._request.text
        first = wanted if retriever.pre_filter is None else retriever.pre_filter
        allowed: list[Bools | None]
        if retriever.among_matches and text:
            queries = self._queries if first is wanted else self._matching(text, first)
            allowed = [query.matches for query in queries]
        else:
            allowed = [selection.mask() for selection in self._selections(first)]
        found = [segment.nearest(retriever, allowed[at]) for at, segment in enumerate(self._segments)]
        rankings = winners(found, self._doc_ids, retriever.matching)
        if first is not wanted and wanted is not ALL:
            rankings = [
                ranking.where(segment.filters.passing(wanted, ranking.rows)) if len(ranking.rows) else ranking
                for segment, ranking in zip(self._segments, rankings, strict=True)
            ]
        return rankings

    def _not_by_text(self, segment: int, rows: Longs) -> Longs:
        return rows[~self._queries[segment].has(rows)] if self._queries else rows

    def _records(self, hits: Hits) -> list[bytes]:
        records: list[bytes] = []
        for at, segment in enumerate(self._segments):
            records += segment.records.take(hits.rows[at].tolist())
        return hits.arrange(records)

    def _union(self, others: Sequence[Longs]) -> list[Matches]:
        by_text = [query.rows for query in self._queries] or [NOTHING.rows] * len(others)
        return [
            Matches(segment.table, segment.filters, np.sort(np.concatenate(rows), kind="stable"))
            for segment, *rows in zip(self._segments, by_text, others, strict=True)
        ]

    def _embeddings(self, found: Sequence[Hits]) -> Floats | None:
        indexes = [segment.vectors.get("embedding") for segment in self._segments]
        width = max(index.vectors.shape[1] if index else 0 for index in indexes)
        blocks = [np.empty((0, width), np.float32)]
        for hits in found:
            own = [
                index.at(rows) if index else np.zeros((len(rows), width), np.float32)
                for index, rows in zip(indexes, hits.rows, strict=True)
            ]
            blocks += own if hits.order is None else [np.concatenate(own)[hits.order]]
        embeddings = np.concatenate(blocks)
        return embeddings if embeddings.any() else None
