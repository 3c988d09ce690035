"""One test on one field, from a JSON value."""

import re
from collections.abc import Sequence

from msgspec.structs import asdict

from hybrid.errors import RequestError
from hybrid.query.kql.values import compares, equals
from hybrid.schema.columns import Field
from hybrid.schema.filters import Equals, Exists, Filter, Range, any_of
from hybrid.web.es.dsl import Json, Scalar, text_of, unsupported
from hybrid.web.es.query import clauses

_SIGNS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_ISO_FORMAT = re.compile(r"(strict_)?(date(_optional)?(_time)?|year)|epoch_millis|yyyy(-MM(-dd)?)?")


def any_value(field: Field, values: Sequence[Scalar]) -> Filter:
    tests = [equals(field, _text(field, value)) for value in values]
    plain = [each for test in tests if isinstance(test, Equals) for each in test.values]
    others = [test for test in tests if not isinstance(test, Equals)]
    return any_of(Equals(field.path, plain), *others) if plain else any_of(*others)


def within(field: Field, bounds: clauses.Range) -> Filter:
    """As one test, since of a list of values the same one must meet both bounds."""
    if not all(map(_ISO_FORMAT.fullmatch, bounds.format.split("||"))):
        raise unsupported("format", "give dates in ISO 8601")
    if None not in (bounds.gt, bounds.gte) or None not in (bounds.lt, bounds.lte):
        raise RequestError("[range] takes one lower and one upper bound.")
    sides: Json = {}
    in_years = bounds.format.split("||")[0] in ("yyyy", "year", "strict_year")
    for side, sign in _SIGNS.items():
        if (value := getattr(bounds, side)) is not None:
            test = asdict(compares(field, sign, _text(field, text_of(value) if in_years else value)))
            sides |= {name: bound for name, bound in test.items() if bound is not None}
    return Range(**sides) if sides else Exists(field.path)


def _text(field: Field, value: Scalar) -> str:
    if field.type != "date":
        return text_of(value)
    if isinstance(value, int):
        return f"{value:010}"  # milliseconds, however few
    # To Elasticsearch a year or a month is its first day, where to KQL it is the whole of it.
    text = text_of(value)
    return f"{text}-01-01"[:10] if re.fullmatch(r"\d{4}(-\d\d)?", text) else text
