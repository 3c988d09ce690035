"""A request's aggregations, and the two kinds that can hold others: `filter` and `range`."""

import math
from collections.abc import Iterator, Mapping
from typing import Annotated

import msgspec
from msgspec import Meta

from hybrid.errors import RequestError
from hybrid.schema import filters
from hybrid.schema.aggregations import Aggregated, Aggregations, Count, Counted
from hybrid.schema.columns import Columns
from hybrid.schema.filters import Exists, Filter
from hybrid.web.es.aggregations import metrics
from hybrid.web.es.aggregations.histogram import Number, histogram
from hybrid.web.es.aggregations.plan import Plan, double_text, numeric_field
from hybrid.web.es.aggregations.terms import terms
from hybrid.web.es.dsl import Json, Shape, only, read, unsupported
from hybrid.web.es.query.filters import filter_of

MAX_AGGREGATIONS = 100  # each range counts as one, with all that it holds
MAX_DEPTH = 5


class Bucket(Shape, kw_only=True):
    start: Number | None = msgspec.field(default=None, name="from")
    to: Number | None = None
    key: str | None = None


class Ranges(Shape, kw_only=True):
    field: str
    ranges: Annotated[list[Bucket], Meta(min_length=1)]
    keyed: bool = False


class Tree:
    def __init__(self, asked: Mapping[str, Json], columns: Columns, typed_keys: bool, depth: int = 0) -> None:
        if asked and depth >= MAX_DEPTH:
            raise RequestError(f"[aggs] are nested more than {MAX_DEPTH} deep.")
        self._columns, self._typed_keys, self._depth = columns, typed_keys, depth
        self._plans = {name: self._plan(name, each) for name, each in asked.items()}
        self._meta = {name: {"meta": each["meta"]} for name, each in asked.items() if "meta" in each}
        self.wanted: Aggregations = {name: plan.wanted for name, plan in self._plans.items()}

    def write(self, found: Aggregated) -> Json:
        return {
            f"{plan.type}#{name}" if self._typed_keys else name: self._meta.get(name, {})
            | plan.write(found[name])
            for name, plan in self._plans.items()
        }

    def _plan(self, name: str, asked: Json) -> Plan:
        kind, body = only(name, {key: asked[key] for key in asked.keys() - {"aggs", "aggregations", "meta"}})
        held = read(name, asked.get("aggs") or asked.get("aggregations") or {}, dict[str, Json])
        if kind in ("filter", "range"):
            inner = Tree(held, self._columns, self._typed_keys, self._depth + 1)
            if kind == "range":
                return _ranges(read(kind, body, Ranges), inner, self._columns)
            return Plan(kind, Count(filter_of(body, self._columns), inner.wanted), inner.bucket)
        if kind not in ("terms", "histogram", *metrics.KINDS):
            raise unsupported(kind)
        if held:
            raise unsupported("aggs", f"not under [{kind}], only under [filter] and [range]")
        if kind in metrics.KINDS:
            return metrics.metric(kind, body, self._columns)
        return (terms if kind == "terms" else histogram)(body, self._columns)

    def bucket(self, found: Counted) -> Json:
        return {"doc_count": found.count} | self.write(found.aggregations)


def filters_in(wanted: Aggregations) -> list[Filter]:
    """Raises if there are too many aggregations."""
    found = []
    for count, each in enumerate(_flat(wanted)):
        if count >= MAX_AGGREGATIONS:
            raise RequestError(f"[aggs] has more than {MAX_AGGREGATIONS} aggregations and ranges.")
        if isinstance(each, Count):
            found.append(each.filter)
    return found


def _flat(wanted: Aggregations) -> Iterator[object]:
    for each in wanted.values():
        yield each
        if isinstance(each, Count):
            yield from _flat(each.aggregations)


def _ranges(asked: Ranges, inner: Tree, columns: Columns) -> Plan:
    path = numeric_field("range", asked.field, columns).path
    ranges = sorted(asked.ranges, key=_ends)
    tests = [
        Exists(path) if each.start is each.to is None else filters.Range(path, gte=each.start, lt=each.to)
        for each in ranges
    ]

    def write(found: Counted) -> Json:
        buckets = []
        for each, counted in zip(ranges, found.aggregations.values(), strict=True):
            assert isinstance(counted, Counted)
            ends = {"from": each.start, "to": each.to}
            key = each.key or "-".join("*" if end is None else double_text(end) for end in ends.values())
            buckets.append(
                (key, {side: end for side, end in ends.items() if end is not None} | inner.bucket(counted))
            )
        return {"buckets": dict(buckets) if asked.keyed else [{"key": key} | rest for key, rest in buckets]}

    counts = {str(place): Count(test, inner.wanted) for place, test in enumerate(tests)}
    return Plan("range", Count(aggregations=counts), write)


def _ends(bucket: Bucket) -> tuple[float, float]:
    return -math.inf if bucket.start is None else bucket.start, math.inf if bucket.to is None else bucket.to
