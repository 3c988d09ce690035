"""A query as the filter tree: exactly which films pass, in no order."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

from hybrid.errors import RequestError
from hybrid.query.kql.binding import MAX_TESTS
from hybrid.schema import filters
from hybrid.schema.columns import Columns
from hybrid.schema.filters import ALL, NONE, Equals, Filter, Not, all_of, any_of
from hybrid.web.es.dsl import find_field, listed, only, read, text_of, unsupported
from hybrid.web.es.query import clauses, text
from hybrid.web.es.query.limits import check_size, tests_in
from hybrid.web.es.query.values import any_value, within


def filter_of(query: object, columns: Columns) -> Filter:
    kind, body = only("query", query)
    match kind:
        case "bool":
            logic = read(kind, body, clauses.Bool)
            must = [filter_of(each, columns) for each in listed(logic.must)]
            should = [filter_of(each, columns) for each in listed(logic.should)]
            return all_of(*must, *unscored(logic, columns), at_least(logic.needed, should))
        case "match_all" | "match_none":
            read(kind, body, clauses.Clause)
            return ALL if kind == "match_all" else NONE
        case "constant_score":
            return filter_of(read(kind, body, clauses.ConstantScore).filter, columns)
        case "term":
            name, term = clauses.on_field(kind, body, clauses.Term, "value")
            return any_value(find_field(columns, name), [term.value])
        case "terms":
            given = read(kind, body, dict)
            name, values = only(kind, {key: given[key] for key in given.keys() - {"boost", "_name"}})
            return any_value(find_field(columns, name), read(kind, values, clauses.Values))
        case "range":
            name, bounds = only(kind, body)
            return within(find_field(columns, name), read(kind, bounds, clauses.Range))
        case "exists":
            return _exists(read(kind, body, clauses.Exists).field, columns)
        case "ids":
            return filters.Ids(list(map(text_of, read(kind, body, clauses.Ids).values)))
        case "nested":
            return _nested(read(kind, body, clauses.Nested), columns)
        case "simple_query_string":
            return filter_of(text.without_operators(body), columns)
        case _ if kind in text.KINDS:
            check_size(words := text.as_filter(text.read_match(kind, body), columns))
            return words
        case "more_like_this":
            raise unsupported(kind, "not as a filter, nor beside a text")
    raise unsupported(kind)


def unscored(logic: clauses.Bool, columns: Columns) -> list[Filter]:
    passes = [filter_of(each, columns) for each in listed(logic.filter)]
    return passes + [Not(filter_of(each, columns)) for each in listed(logic.must_not)]


def at_least(needed: int, tests: Sequence[Filter]) -> Filter:
    if needed > len(tests):
        return NONE
    if needed == 1:
        return _either(tests)
    if comb(len(tests), needed) * needed > MAX_TESTS:
        raise RequestError(f"[minimum_should_match] of {needed} in {len(tests)} has too many ways to be met.")
    return any_of(*(all_of(*chosen) for chosen in combinations(tests, needed)))


def _either(tests: Sequence[Filter]) -> Filter:
    """A list of one field's values is one test, as a refinement list sends it."""
    columns = {test.column if isinstance(test, Equals) else None for test in tests}
    if len(columns) > 1 or (column := columns.pop()) is None:
        return any_of(*tests)
    return Equals(column, [value for test in tests if isinstance(test, Equals) for value in test.values])


def _exists(name: str, columns: Columns) -> Filter:
    """An object exists if any of its keys does."""
    keys = [field for key, field in columns.names.items() if key.startswith(f"{name}.")]
    fields = keys if keys and name not in columns.names else [find_field(columns, name)]
    return any_of(*(filters.Exists(field.path) for field in fields))


def _nested(nested: clauses.Nested, columns: Columns) -> Filter:
    parent, inner = find_field(columns, nested.path), filter_of(nested.query, columns)
    if parent.type != "nested":
        raise RequestError(f"[nested] needs a list of objects, and [{nested.path}] is of type {parent.type}.")
    check_size(inner)
    for test in tests_in(inner):
        if test not in (ALL, NONE) and columns.at(getattr(test, "column", "id")).parent != parent.path:
            raise RequestError(f"[nested] can test only the keys of [{nested.path}].")
    return filters.Nested(parent.path, inner)
