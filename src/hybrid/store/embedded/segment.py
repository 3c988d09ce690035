"""A fixed set of films, searchable in memory or straight from a mapped file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np

from hybrid.schema.arrays import Blobs, Bools
from hybrid.schema.filters import Filter
from hybrid.schema.messages import MAX_TOTAL
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents, Space
from hybrid.store.embedded.attributes import Attributes
from hybrid.store.embedded.bm25 import TextIndex
from hybrid.store.embedded.ranking import NOTHING, Ranking
from hybrid.store.embedded.text_query import TextQuery, text_queries
from hybrid.store.embedded.vectors import VectorIndex
from hybrid.store.retrieval import Retrieval, Retrieved, TextRetriever, VectorRetriever


@dataclass
class Segment:
    """A `Reader` in its own right, with no live updates and no users."""

    text: TextIndex
    vectors: dict[Space, VectorIndex]
    attributes: Attributes
    records: Blobs
    sources: Blobs  # each Movie, as JSON

    @classmethod
    def of(cls, films: Documents, exact: bool = False, *, mean_length: float | None = None) -> Self:
        """With `exact`, kNN is never approximate. `mean_length` replaces BM25's own average."""
        return cls(
            text=TextIndex.of(films, mean_length),
            vectors={space: VectorIndex.of(vectors, exact) for space, vectors in films.vectors.items()},
            attributes=Attributes.of(films),
            records=films.records,
            sources=Blobs.of(map(msgspec.json.encode, films.movies)),
        )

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

    def allowed(self, wanted: Filter, current: Bools | None) -> Bools | None:
        return self.attributes.allowed(wanted, current, self.text.postings)

    def nearest(self, leg: VectorRetriever, allowed: Bools | None) -> Ranking:
        index = self.vectors.get(leg.space)
        found = index.nearest(leg.vector, leg.size, allowed) if index else NOTHING
        if leg.floor is None or not len(found.rows) or found.scores.item(-1) >= leg.floor:
            return found
        kept = found.scores >= leg.floor
        return Ranking(found.rows[kept], found.scores[kept])


def retrieve(request: Retrieval, segments: Sequence[Segment], current: Sequence[Bools | None]) -> Retrieved:
    """Search the segments as one. `current` marks the rows of each that count; None stands for all."""
    allowed = [each.allowed(request.filter, current[at]) for at, each in enumerate(segments)]
    if request.text is None:
        answer, queries = Retrieved([], [], 0, []), []
    else:
        eligible = [each.allowed(request.text.required, allowed[at]) for at, each in enumerate(segments)]
        queries = text_queries([segment.text for segment in segments], request.text, eligible)
        answer = _answer_text(request.text, segments, queries)
    for leg in request.vectors:
        among = [query.matches for query in queries] if leg.among_matches and queries else allowed
        rankings = [segment.nearest(leg, among[at]) for at, segment in enumerate(segments)]
        answer.vectors.append(_merge(segments, rankings, leg.size)[0])
    return answer


def _answer_text(leg: TextRetriever, segments: Sequence[Segment], queries: Sequence[TextQuery]) -> Retrieved:
    rankings, total = [], 0
    for segment, query in zip(segments, queries, strict=True):
        rankings.append(
            segment.attributes.highest(leg.sort, query.matches, leg.size) if leg.sort else query.best()
        )
        total += query.count
    records, scores = _merge(segments, rankings, leg.size)
    answer = Retrieved(records, [0.0] * len(records) if leg.sort else scores, min(total, MAX_TOTAL), [])
    if leg.facets:
        answer.genres, answer.decades = _facets(segments, queries)
    return answer


def _facets(
    segments: Sequence[Segment], queries: Sequence[TextQuery]
) -> tuple[dict[str, int], dict[int, int]]:
    genres, decades = Counter[str](), Counter[int]()
    for segment, query in zip(segments, queries, strict=True):
        rows = query.matches.nonzero()[0]
        genres.update(segment.attributes.count_genres(rows))
        decades.update(segment.attributes.count_decades(rows))
    return dict(genres), dict(decades)


def _merge(
    segments: Sequence[Segment], rankings: Sequence[Ranking], size: int
) -> tuple[list[bytes], list[float]]:
    """The records and scores of the best of all segments."""
    if len(segments) == 1:
        return segments[0].records.take(rankings[0].rows.tolist()), rankings[0].scores.tolist()
    records, doc_ids = [], []
    for segment, ranking in zip(segments, rankings, strict=True):
        records += segment.records.take(ranking.rows.tolist())
        doc_ids.append(segment.attributes.doc_ids[ranking.rows])
    scores = np.concatenate([ranking.scores for ranking in rankings])
    order = np.lexsort((np.concatenate(doc_ids), -scores))[:size]
    return [records[at] for at in order.tolist()], scores[order].tolist()
