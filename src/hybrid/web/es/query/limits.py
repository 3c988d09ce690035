"""A request's filters are held to the limits of one filter in KQL."""

from collections.abc import Iterator

from hybrid.errors import RequestError
from hybrid.query.kql.binding import MAX_SCANS, MAX_TESTS
from hybrid.schema.filters import And, Filter, Nested, Not, Or, Phrase, Wildcard

MAX_DEPTH = 20


def check_size(*filters: Filter) -> None:
    scans = 0
    for count, test in enumerate(test for each in filters for test in tests_in(each)):
        scans += isinstance(test, Wildcard | Phrase)
        if count >= MAX_TESTS:
            raise RequestError(f"The request has more than {MAX_TESTS} tests: [terms] counts as one.")
        if scans > MAX_SCANS:
            raise RequestError(f"The filters match more than {MAX_SCANS} words and patterns: use [terms].")


def tests_in(filter: Filter, depth: int = 0) -> Iterator[Filter]:
    if depth > MAX_DEPTH:
        raise RequestError(f"The query is nested more than {MAX_DEPTH} operators deep.")
    match filter:
        case And(parts) | Or(parts) if parts:
            for part in parts:
                yield from tests_in(part, depth + 1)
        case Not(inner) | Nested(_, inner):
            yield from tests_in(inner, depth + 1)
        case And() | Or() if not depth:
            pass
        case _:
            yield filter
