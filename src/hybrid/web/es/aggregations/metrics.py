"""`stats`, and each of its figures alone."""

from hybrid.schema.aggregations import Stats, Summary
from hybrid.schema.columns import Columns
from hybrid.web.es.aggregations.plan import Plan, date_text, numeric_field
from hybrid.web.es.dsl import Json, Shape, read

KINDS = frozenset({"stats", "min", "max", "avg", "sum"})


class Metric(Shape, kw_only=True):
    field: str


def metric(kind: str, body: object, columns: Columns) -> Plan:
    field = numeric_field(kind, read(kind, body, Metric).field, columns, dates=True)

    def write(found: Summary) -> Json:
        mean = found.sum / found.count if found.count else None
        figures = {"min": found.min, "max": found.max, "avg": mean, "sum": found.sum}
        dates = {name: value for name, value in figures.items() if field.type == "date" and name != "sum"}
        texts = {name: date_text(value) for name, value in dates.items() if value is not None}
        if kind == "stats":
            return {"count": found.count, **figures} | {f"{name}_as_string": texts[name] for name in texts}
        return {"value": figures[kind]} | ({"value_as_string": texts[kind]} if kind in texts else {})

    return Plan(kind, Stats(field.path), write)
