"""What each kind of aggregation is translated into."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from hybrid.errors import RequestError
from hybrid.schema.aggregations import Aggregation
from hybrid.schema.columns import Columns, Field
from hybrid.web.es.dsl import Json, find_field


class Plan(NamedTuple):
    type: str  # what `typed_keys` calls it
    wanted: Aggregation  # of the store
    write: Callable[[Any], Json]  # from the store's answer to that


def numeric_field(kind: str, name: str, columns: Columns, *, dates: bool = False) -> Field:
    field = find_field(columns, name)
    if field.type != "number" and not (dates and field.type == "date"):
        raise RequestError(f"[{kind}] needs numbers, and [{name}] is of type {field.type}.")
    return field


def date_text(milliseconds: float) -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=int(milliseconds))
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def double_text(number: float) -> str:
    """As Java writes it, which is how buckets are named: 10000000.0 is "1.0E7"."""
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, _, exponent = f"{Decimal(repr(number)).normalize():E}".partition("E")
    return f"{digits}{'' if '.' in digits else '.0'}E{int(exponent)}"
