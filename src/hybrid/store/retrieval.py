"""What a store is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from hybrid.schema.arrays import Floats, Ints
from hybrid.store.documents import Space

K1, B = 1.2, 0.75  # Lucene's BM25 defaults
MAX_TOTAL = 10_000  # matches are counted, and can be paged to, this far
LEAST_LIKENESS = 0.05  # with a cosine below this, a film has nothing in common with the query

SortKey = Literal["year", "rating", "votes"]


class Filter(Struct, frozen=True):
    """Applies inside every leg. A film whose year or rating is unknown fails a bound on it."""

    labels: Sequence[str] = ()  # the film has all of them
    year_min: int | None = None
    year_max: int | None = None
    min_rating: float | None = None
    ids: Sequence[str] | None = None  # only these films
    without_ids: Sequence[str] = ()
    without_doc_ids: Ints | None = None

    @property
    def is_open(self) -> bool:
        """Whether every film passes."""
        limits = self.year_min, self.year_max, self.min_rating, self.ids, self.without_doc_ids
        return not self.labels and not self.without_ids and all(limit is None for limit in limits)


class TextRetriever(Struct, frozen=True):
    """Scores sum(boost * BM25(term)) + prior_weight * prior, over the films that have any of the terms."""

    terms: Mapping[str, float]  # term -> boost
    size: int
    prior_weight: float = 0.0
    match_all: bool = False  # films without any of the terms match too
    sort: SortKey | None = None  # order by this instead, highest first and unknown last; scores are then 0
    facets: bool = False


class VectorRetriever(Struct, frozen=True):
    """Scores the inner product with `vector`, over the films that have a vector in this space."""

    space: Space
    vector: Floats
    size: int
    among_matches: bool = False  # only films that the request's text leg matches
    floor: float | None = LEAST_LIKENESS  # only films that score this much; it is positive


class Retrieval(Struct, frozen=True):
    filter: Filter
    text: TextRetriever | None = None
    vectors: Sequence[VectorRetriever] = ()


class Retrieved(Struct):
    """Each leg's records, best first. Scores are on the scales above, whatever the store's own."""

    text: list[bytes]
    text_scores: list[float]
    total: int  # films the text leg matches, up to MAX_TOTAL
    vectors: list[list[bytes]]  # in the order of the request's legs
    genres: dict[str, int] = {}  # with `facets`, the text leg's matches by `Movie.genres`
    decades: dict[int, int] = {}  # and by decade, as in 1990
