"""The filter tree. Request fields, KQL, a query's constraints and a token's scope all become one.

A column is named by its `Field.path`: "year", or "extra.studio". A film that lacks a value fails every test
on it, and so passes `Not`.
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
    gte: float | str | None = None
    lte: float | str | None = None
    gt: float | str | None = None
    lt: float | str | None = None


class Exists(Struct, frozen=True):
    column: str


class Wildcard(Struct, frozen=True):
    """A keyword, or one word of the plot, is these pieces with anything between: `a*b*` is ("a", "b", "")."""

    column: str
    pieces: Sequence[str]


class Phrase(Struct, frozen=True):
    """The plot or the title has these words, in a row."""

    column: str
    text: str


class Nested(Struct, frozen=True):
    """One and the same object of a nested column passes a filter on that column's keys.

    Outside of this, a key holds the values of all of the film's objects.
    """

    column: str
    filter: Filter


class Cell(Struct, frozen=True):
    """The source's column of this name has this text, whole or as an item of a list, whatever its type."""

    name: str
    text: str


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


type ColumnTest = Equals | Range | Exists | Wildcard
type Filter = ColumnTest | Phrase | Nested | Cell | Ids | DocIds | AnyTerm | And | Or | Not

ALL = And(())
NONE = Or(())


def all_of(*filters: Filter) -> Filter:
    """Gives `ALL` itself if nothing is asked, so that callers can test for it with `is`."""
    parts = [part for each in filters for part in (each.filters if isinstance(each, And) else [each])]
    return ALL if not parts else parts[0] if len(parts) == 1 else And(parts)


def any_of(*filters: Filter) -> Filter:
    parts = [part for each in filters for part in (each.filters if isinstance(each, Or) else [each])]
    return NONE if not parts else parts[0] if len(parts) == 1 else Or(parts)
