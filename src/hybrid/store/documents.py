"""What a store is given to hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from hybrid.schema.arrays import Blobs, Floats, Ints, Rows
from hybrid.schema.columns import Columns
from hybrid.schema.movie import Movie

Space = Literal["text", "taste", "similar", "embedding"]


@dataclass
class Documents:
    """Films ready to be stored, one row each, by rising doc id."""

    movies: Sequence[Movie]
    doc_ids: Ints  # breaks every tie, lower first. In a build, 0 to n - 1; a film added live has a larger one
    priors: Floats  # 0 to 1: how well known the film is. In a build it never rises with the doc id
    terms: Sequence[str]  # free of white space
    counts: Rows  # film x term: whole numbers, the term frequencies that BM25 sees
    labels: Sequence[Sequence[str]]  # exact values to filter on, such as "genre:comedy"
    records: Blobs  # the ranker's facts about each film; opaque to the store
    vectors: Mapping[Space, Floats]  # a zero row means none. All but taste rows have length 1
    columns: Columns = field(default_factory=Columns)  # of a build; a store works out those of live updates
