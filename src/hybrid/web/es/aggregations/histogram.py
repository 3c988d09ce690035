"""`histogram`."""

import math
from typing import Annotated

import msgspec
from msgspec import Meta

from hybrid.errors import RequestError
from hybrid.schema import aggregations
from hybrid.schema.aggregations import MAX_BUCKETS, Buckets
from hybrid.schema.columns import Columns
from hybrid.web.es.aggregations.plan import Plan, double_text, numeric_field
from hybrid.web.es.dsl import Json, Shape, read

Number = Annotated[float, Meta(ge=-1e100, le=1e100)]


class Bounds(Shape, kw_only=True):
    min: Number | None = None
    max: Number | None = None


class Histogram(Shape, kw_only=True):
    field: str
    interval: Annotated[float, Meta(ge=1e-100, le=1e100)]
    offset: Number = 0.0
    min_doc_count: Annotated[int, Meta(ge=0)] = 0
    extended_bounds: Bounds = msgspec.field(default_factory=Bounds)
    keyed: bool = False


def histogram(body: object, columns: Columns) -> Plan:
    asked = read("histogram", body, Histogram)
    field, interval, offset = numeric_field("histogram", asked.field, columns), asked.interval, asked.offset

    def write(found: Buckets) -> Json:
        counts = {round((float(key) - offset) / interval): count for key, count in found.counts.items()}
        bounds = asked.extended_bounds.min, asked.extended_bounds.max
        ends = [*counts, *(math.floor((each - offset) / interval) for each in bounds if each is not None)]
        has_gaps = asked.min_doc_count == 0 and ends
        if (max(ends) - min(ends) + 1 if has_gaps else len(counts)) > MAX_BUCKETS:
            raise RequestError(f"[histogram] has more than {MAX_BUCKETS:,} buckets: widen its [interval].")
        buckets = [
            {"key": step * interval + offset, "doc_count": counts.get(step, 0)}
            for step in (range(min(ends), max(ends) + 1) if has_gaps else counts)
            if counts.get(step, 0) >= asked.min_doc_count
        ]
        return {"buckets": {double_text(each["key"]): each for each in buckets} if asked.keyed else buckets}

    return Plan("histogram", aggregations.Histogram(field.path, interval, offset), write)
