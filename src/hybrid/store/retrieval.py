"""What a store is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from hybrid.schema.aggregations import Aggregated, Aggregations
from hybrid.schema.arrays import Floats
from hybrid.schema.filters import ALL, Filter
from hybrid.store.documents import Space

K1, B = 1.2, 0.75  # Lucene's BM25 defaults
LEAST_LIKENESS = 0.05  # with a cosine below this, a film has nothing in common with the query

type SortValues = tuple[float | str | None, ...]  # a date in milliseconds, a keyword folded; None is unknown


class SortKey(NamedTuple):
    """Unknown values come last. Of several values, the one that comes first counts."""

    column: str  # a `Field.path`
    descending: bool = False


class TextRetriever(Struct, frozen=True):
    """Scores sum(boost * BM25(term)) + prior_weight * prior, over the films that have any of the terms."""

    terms: Mapping[str, float]  # term -> boost
    size: int
    prior_weight: float = 0.0
    match_all: bool = False  # films without any of the terms match too
    sort: Sequence[SortKey] = ()  # order by these instead, then by doc id; scores are then 0
    required: Filter = ALL  # what else a film needs to match, such as all of the words


class VectorRetriever(Struct, frozen=True):
    """Scores the inner product with `vector`, over the films that have a vector in this space."""

    space: Space
    vector: Floats
    size: int
    among_matches: bool = False  # only films that the request's text retriever matches
    floor: float | None = LEAST_LIKENESS  # only films that score this much; it is positive
    # If given, the nearest are chosen among the films that pass this, and `Retrieval.filter` only narrows
    # them. So what matches does not depend on that filter.
    pre_filter: Filter | None = None
    reach: int = 0  # with `pre_filter`: this many match and are counted, and the best `size` are returned

    @property
    def matching(self) -> int:
        return self.size if self.pre_filter is None else self.reach or self.size


class Retrieval(Struct, frozen=True):
    filter: Filter = ALL
    text: TextRetriever | None = None
    vectors: Sequence[VectorRetriever] = ()
    # Over the films that the text retriever matches, together with those that the vector retrievers match.
    aggregations: Aggregations = {}
    exact_total: bool = False  # count past MAX_TOTAL, as is done anyway with aggregations
    embeddings: bool = False


class Retrieved(Struct):
    """Each retriever's records, best first. Scores are on the scales above, whatever the store's own."""

    text: list[bytes]
    text_scores: list[float]
    total: int  # films that the text retriever matches
    vectors: list[list[bytes]]  # in the order of the request's retrievers
    vector_total: int = 0  # films that only a vector retriever with a `reach` matches
    sort_values: list[SortValues] = []  # beside `text`, if it was sorted
    aggregations: Aggregated = {}
    # If asked for, a row for each record of `text` and then of `vectors`: of length 1, or 0 if the film has
    # none. It is None if none of them has one.
    embeddings: Floats | None = None
