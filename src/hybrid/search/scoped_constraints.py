"""Constraints are read against the whole catalogue. They must not spell out what lies outside a scope."""

from collections.abc import Iterator

from msgspec.structs import replace

from hybrid.query.constraints.people import ROLES
from hybrid.query.constraints.stated import Constraint, Firmness, Stated
from hybrid.schema.aggregations import Count, Counted
from hybrid.schema.filters import ALL, NONE, And, Equals, Filter, Not, Or, all_of, any_of
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieval, TextRetriever

type _Value = tuple[str, str | float | bool]  # with its column

_PEOPLE = {*ROLES, "person"}


def stated_within(reader: Reader, stated: Stated) -> Stated | None:
    """Without the values that none of the reader's films has. None if that leaves out a person asked for."""
    named = [
        [*_values(each.filter), *_values(each.boost.filter if each.boost else None)]
        for each in stated.constraints
    ]
    values = list({value for own in named for value in own})
    if not values:
        return stated
    counts = {str(at): Count(Equals(column, [value])) for at, (column, value) in enumerate(values)}
    found = reader.retrieve(Retrieval(text=TextRetriever({}, 0, match_all=True), aggregations=counts))
    seen = {values[int(at)] for at, it in found.aggregations.items() if isinstance(it, Counted) and it.count}
    kept = []
    for constraint, own in zip(stated.constraints, named, strict=True):
        people = {value for value in own if value[0] in _PEOPLE}
        is_unseen, within = bool(people) and not people & seen, _constraint_with(constraint, seen)
        if is_unseen and constraint.firmness < Firmness.HARD:
            return None
        if not is_unseen or within.filter is not ALL:  # to rule them out would say that they exist
            kept.append(within)
    return replace(stated, constraints=kept) if kept else None


def _values(test: Filter | None) -> Iterator[_Value]:
    match test:
        case Equals(column, values):
            yield from ((column, value) for value in values)
        case Not(inner):
            yield from _values(inner)
        case And(parts) | Or(parts):
            for part in parts:
                yield from _values(part)


def _constraint_with(constraint: Constraint, seen: set[_Value]) -> Constraint:
    boost = constraint.boost and replace(constraint.boost, filter=_with(constraint.boost.filter, seen))
    return replace(constraint, filter=constraint.filter and _with(constraint.filter, seen), boost=boost)


def _with(test: Filter, seen: set[_Value]) -> Filter:
    """It passes the same films of the scope."""
    match test:
        case Equals(column, values):
            kept = [value for value in values if (column, value) in seen]
            return Equals(column, kept) if kept else NONE
        case Not(inner):
            return ALL if (inner := _with(inner, seen)) is NONE else Not(inner)
        case And(parts):
            return all_of(*(_with(part, seen) for part in parts))
        case Or(parts):
            either = [_with(part, seen) for part in parts]
            return ALL if ALL in either else any_of(*either)
    return test
