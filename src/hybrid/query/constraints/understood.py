"""Says what was read, with each filter in the query language that a request can use."""

from hybrid.query.constraints.stated import EARLIEST, LATEST, Constraint
from hybrid.query.kql import quoted
from hybrid.schema.filters import ALL, And, AnyTerm, Equals, Exists, Filter, Not, Or, Range
from hybrid.schema.messages import Understood

_SIGNS = {"gte": ">=", "gt": ">", "lte": "<=", "lt": "<"}
_ENDS = {EARLIEST: "the first of the series", LATEST: "the latest of the series"}


def understood(constraint: Constraint, *, relaxed: bool = False) -> Understood:
    lifted = []
    if boost := constraint.boost:
        lifted = [to_kql(boost.filter) if boost.filter is not ALL else "", boost.words]
    if position := constraint.position:
        lifted = [_ENDS.get(position, f"number {position} of the series")]
    return Understood(
        constraint.text,
        filter=to_kql(constraint.filter or ALL) or None,
        sort=constraint.sort,
        boost="; ".join(filter(None, lifted)) or None,
        like=", ".join(constraint.like) or None,
        relaxed=relaxed,
    )


def to_kql(test: Filter) -> str:
    """For the kinds of filter that constraints are made of."""
    match test:
        case Equals(column, values):
            return f"{column}:{_any([quoted(str(value)) for value in values])}"
        case Range(column, gte, lte) if gte is not None and gte == lte:
            return f"{column}:{gte}"
        case Range(column):
            bounds = {sign: getattr(test, name) for name, sign in _SIGNS.items()}
            return " and ".join(
                f"{column} {sign} {bound}" for sign, bound in bounds.items() if bound is not None
            )
        case Exists(column):
            return f"{column}:*"
        case AnyTerm(terms):
            return _any([quoted(term.lstrip("=").replace("_", " ")) for term in terms])
        case Not(inner):
            return f"not {_grouped(inner)}"
        case And(parts):
            return " and ".join(_grouped(part) if isinstance(part, Or) else to_kql(part) for part in parts)
        case Or(parts):
            return " or ".join(map(_grouped, parts)) or "not id:*"
    raise TypeError(test)


def _any(values: list[str]) -> str:
    return values[0] if len(values) == 1 else f"({' or '.join(values)})"


def _grouped(test: Filter) -> str:
    text = to_kql(test)
    is_compound = isinstance(test, And | Or) or (isinstance(test, Range) and " and " in text)
    return f"({text})" if is_compound else text
