"""From a request's `facets` to what a store counts, and from its counts to the response's."""

from collections.abc import Sequence
from typing import Any

from hybrid.errors import RequestError
from hybrid.query.kql.dates import iso_date
from hybrid.schema.aggregations import (
    MAX_BUCKETS,
    Aggregated,
    Aggregation,
    Buckets,
    Histogram,
    Stats,
    Summary,
    Terms,
)
from hybrid.schema.columns import Columns, Field

MAX_FACET_VALUES = 250  # the commonest of a column


def facets_of(names: bool | Sequence[str], columns: Columns) -> dict[str, Aggregation]:
    """Each is called "facet:" and its name, so a caller may add aggregations of its own."""
    if names is True:
        return {
            "facet:genres": Terms("genres", MAX_BUCKETS),
            "facet:decades": Histogram("year", 10),
        }
    return {f"facet:{name}": _aggregation(name, columns) for name in names or ()}


def _aggregation(name: str, columns: Columns) -> Aggregation:
    if name == "decades" and not columns.get(name):
        return Histogram("year", 10)
    field = columns.find(name)
    if field.type in ("nested", "text"):
        advice = f"name one of its keys, as {name}.KEY" if field.type == "nested" else "name another column"
        raise RequestError(f"Cannot count by {name!r}, which is of type {field.type}: {advice}.")
    return Stats(field.path) if field.is_numeric else Terms(field.path, MAX_FACET_VALUES)


def facets_from(
    names: bool | Sequence[str], counted: Aggregated, columns: Columns
) -> dict[str, dict[str, Any]]:
    facets: dict[str, dict[str, Any]] = {}
    for name in ("genres", "decades") if names is True else names or ():
        match counted[f"facet:{name}"]:
            case Summary(_, least, most):
                field = columns.find(name)
                facets[name] = {"min": shown(field, least), "max": shown(field, most)}
            case Buckets(counts) if name == "decades":
                facets[name] = {str(key).removesuffix(".0"): count for key, count in counts.items()}
            case Buckets(counts):
                facets[name] = counts  # type: ignore[assignment]  # keywords
    return facets


def shown(field: Field, number: float | None) -> float | str | None:
    """A column's number as a filter would give it."""
    if number is None:
        return None
    return iso_date(number) if field.type == "date" else int(number) if number.is_integer() else number
