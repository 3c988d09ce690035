"""What a store is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from hybrid.schema.arrays import Floats
from hybrid.schema.filters import ALL, Filter
from hybrid.store.documents import Space

K1, B = 1.2, 0.75  # Lucene's BM25 defaults
LEAST_LIKENESS = 0.05  # with a cosine below this, a film has nothing in common with the query

SortKey = Literal["year", "rating", "votes"]


class TextRetriever(Struct, frozen=True):
    """Scores sum(boost * BM25(term)) + prior_weight * prior, over the films that have any of the terms."""

    terms: Mapping[str, float]  # term -> boost
    size: int
    prior_weight: float = 0.0
    match_all: bool = False  # films without any of the terms match too
    sort: SortKey | None = None  # order by this instead, highest first and unknown last; scores are then 0
    facets: bool = False
    required: Filter = ALL  # what else a film needs to match, such as all of the words


class VectorRetriever(Struct, frozen=True):
    """Scores the inner product with `vector`, over the films that have a vector in this space."""

    space: Space
    vector: Floats
    size: int
    among_matches: bool = False  # only films that the request's text leg matches
    floor: float | None = LEAST_LIKENESS  # only films that score this much; it is positive
    # If given, the nearest are chosen among the films that pass this, and `Retrieval.filter` only narrows
    # them. So what matches does not depend on that filter.
    pre_filter: Filter | None = None


class Retrieval(Struct, frozen=True):
    filter: Filter = ALL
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
