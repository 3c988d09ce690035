"""What can be counted over the films that match. A column is named by its `Field.path`."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from hybrid.schema.filters import ALL, Filter

MAX_BUCKETS = 10_000


class Terms(Struct, frozen=True):
    """Films by value, exactly as `Equals` matches them. Equal counts go by rising value."""

    column: str
    size: int = 10
    order: Literal["count", "value"] = "count"
    descending: bool = True


class Histogram(Struct, frozen=True):
    """Films by `offset + n * interval`, rising. Empty buckets are left out."""

    column: str
    interval: float
    offset: float = 0.0


class Stats(Struct, frozen=True):
    column: str


class Count(Struct, frozen=True):
    """The films that also pass `filter`, and further aggregations of those."""

    filter: Filter = ALL
    aggregations: Aggregations = {}


class Buckets(Struct):
    """Answers `Terms` and `Histogram`. A keyword has its commonest spelling, a boolean "true" or "false"."""

    counts: dict[str | float, int]
    others: int = 0  # the sum of the counts that `size` left out


class Summary(Struct):
    """Answers `Stats`. It counts values, of which a film may have several."""

    count: int = 0
    min: float | None = None
    max: float | None = None
    sum: float = 0.0


class Counted(Struct):
    count: int
    aggregations: Aggregated = {}


type Aggregation = Terms | Histogram | Stats | Count
type Aggregations = Mapping[str, Aggregation]
type Aggregated = dict[str, Buckets | Summary | Counted]
