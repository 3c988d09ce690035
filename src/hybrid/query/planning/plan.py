"""What the pipeline is handed."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from hybrid.query.parsed import ParsedQuery
from hybrid.query.planning.matching import ANY_TERM, Required
from hybrid.schema.aggregations import Aggregations
from hybrid.schema.filters import ALL, NONE, Filter
from hybrid.schema.messages import Mode
from hybrid.store.candidates import Candidates
from hybrid.store.retrieval import Retrieval, SortKey


class Selection(Struct, frozen=True):
    """What a request asks of the list, whatever its text, bound to the catalogue's columns."""

    size: int = 10  # from the top of the list to the end of the page
    filter: Filter = ALL  # narrows the matches
    stated: Filter = ALL  # comes from the text, and so helps to decide what matches
    sort: Sequence[SortKey] = ()
    aggregations: Aggregations = {}
    mode: Mode = "ranked"
    ids: Sequence[str] | None = None  # exactly these films, matching or not
    pinned: Sequence[str] = ()  # these match whatever the text
    also: Filter = NONE  # and so do the films that pass this

    @property
    def has_others(self) -> bool:
        """Than the matches of the text."""
        return bool(self.pinned) or self.also is not NONE


class Plan(Struct, frozen=True):
    query: ParsedQuery
    retrieval: Retrieval
    order: Mode | Literal["sorted", "likeness"]
    depth: int  # how many of the text retriever's films are ranked; the rest follow in its order
    required: Required = ANY_TERM
    vector_depth: int | None = None  # likewise of a vector retriever's; None for all
    like: Candidates | None = None  # the films that `likeness` is to
