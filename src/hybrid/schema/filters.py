"""The filter tree. Request fields, KQL, a query's constraints and a token's scope all become one.

A film that lacks a value fails every test on it, and so passes `Not`.
"""

from collections.abc import Sequence

from msgspec import Struct

from hybrid.schema.arrays import Ints


class Equals(Struct, frozen=True):
    """The column holds any of these values. Keywords match whole, in any letter case."""

    column: str
    values: Sequence[str | float | bool]


class Range(Struct, frozen=True):
    """One of the column's values lies within all the bounds. Dates are milliseconds since 1970."""

    column: str
    gte: float | None = None
    lte: float | None = None
    gt: float | None = None
    lt: float | None = None


class Exists(Struct, frozen=True):
    column: str


class Ids(Struct, frozen=True):
    ids: Sequence[str]


class DocIds(Struct, frozen=True):
    doc_ids: Ints


class AnyTerm(Struct, frozen=True):
    """The film's text has any of these analysed terms."""

    terms: Sequence[str]


class And(Struct, frozen=True):
    filters: Sequence[Filter]


class Or(Struct, frozen=True):
    filters: Sequence[Filter]


class Not(Struct, frozen=True):
    filter: Filter


type Filter = Equals | Range | Exists | Ids | DocIds | AnyTerm | And | Or | Not

ALL = And(())


def all_of(*filters: Filter) -> Filter:
    """Gives `ALL` itself if nothing is asked, so that callers can test for it with `is`."""
    parts = [part for each in filters for part in (each.filters if isinstance(each, And) else [each])]
    return ALL if not parts else parts[0] if len(parts) == 1 else And(parts)
