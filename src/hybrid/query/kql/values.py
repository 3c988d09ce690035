"""One test on one column, from a value given as text. A value of the wrong type is an error."""

import math
from collections.abc import Sequence
from contextlib import suppress

from hybrid.analysis.genres import genre_parts
from hybrid.analysis.labels import is_negated, plain_words
from hybrid.errors import RequestError
from hybrid.query.kql.dates import period
from hybrid.schema.columns import Field
from hybrid.schema.filters import Equals, Exists, Filter, Phrase, Range, Wildcard, all_of, any_of

MAX_STARS = 8  # in one value

_SIDES = {">=": "gte", "<=": "lte", ">": "gt", "<": "lt"}
_BOOLEANS = {"true": True, "false": False}
_EXPECTED = {
    "number": "a number",
    "date": "a date such as 2024-12-31 or now-30d",
    "boolean": "true or false",
}


def equals(field: Field, text: str) -> Filter:
    """A date is equal to the day, month or year that it lies in. A text column has the words in a row."""
    match field.type:
        case "keyword" if field.path == "genres":
            return has_genre(text)
        case "keyword":
            return Equals(field.path, [text])
        case "text":
            return Phrase(field.path, text)
        case "number":
            return Equals(field.path, [_number(field, text)])
        case "date":
            start, stop = _period(field, text)
            return Range(field.path, gte=start, lt=stop)
        case "boolean" if text.strip().lower() in _BOOLEANS:
            return Equals(field.path, [_BOOLEANS[text.strip().lower()]])
    raise _wrong(field, text)


def has_genre(spelling: str) -> Filter:
    """A catalogue's "Action & Adventure" is indexed as two genres, and so asks for both."""
    whole, parts = Equals("genres", [spelling]), genre_parts(spelling)
    if parts == [spelling] or is_negated(spelling):
        return whole
    return any_of(whole, all_of(*(Equals("genres", [part]) for part in parts)))


def matches(field: Field, pieces: Sequence[str]) -> Filter:
    """An unquoted value, with wildcards between its pieces. A text column has any of its words."""
    text = "*".join(pieces)
    if len(pieces) > 1 and not any(pieces):
        return Exists(field.path)
    if len(pieces) > MAX_STARS + 1:
        raise RequestError(f"The value {text!r} has more than {MAX_STARS} wildcards: use fewer.")
    if len(pieces) == 1:
        words = plain_words(text) if field.type == "text" else [text]
        return any_of(*(equals(field, word) for word in words))
    if field.type == "text":
        return any_of(*(Wildcard(field.path, word.split("*")) for word in text.split()))
    if field.type != "keyword":
        raise _wrong(field, text)
    return Wildcard(field.path, pieces)


def compares(field: Field, comparison: str, text: str) -> Filter:
    """`comparison` is one of <, <=, > and >=."""
    side = _SIDES[comparison]
    if field.type == "number":
        return Range(field.path, **{side: _number(field, text)})
    if field.type == "date":
        bound = _period(field, text)[side in ("gt", "lte")]
        return Range(field.path, gte=bound) if side[0] == "g" else Range(field.path, lt=bound)
    # Keywords are in alphabetical order, in which 10 comes before 9.
    if field.type == "keyword" and _finite(text) is None:
        return Range(field.path, **{side: text})
    raise RequestError(
        f"The column {field.name!r} is of type {field.type}, so it cannot be compared with {text!r}: "
        "use `:`, or index it with another --type."
    )


def _finite(text: str) -> float | None:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    return None


def _number(field: Field, text: str) -> float:
    if (number := _finite(text)) is None:
        raise _wrong(field, text)
    return number


def _period(field: Field, text: str) -> tuple[float, float]:
    try:
        return period(text)
    except ValueError:
        raise _wrong(field, text) from None


def _wrong(field: Field, text: str) -> RequestError:
    if field.type == "nested":
        return RequestError(f"The column {field.name!r} holds objects: write {field.name}:{{ KEY:VALUE }}.")
    return RequestError(f"The column {field.name!r} takes {_EXPECTED[field.type]}, not {text!r}.")
