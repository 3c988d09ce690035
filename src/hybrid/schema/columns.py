"""The columns of a catalogue, their types, and the names by which a request finds them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

from msgspec import Struct

from hybrid.errors import RequestError

MAX_COLUMNS = 250  # of a catalogue's own, nested keys included; later ones can be used in `where` only

ColumnType = Literal["keyword", "number", "date", "boolean", "nested"]
FieldType = Literal[ColumnType, "text"]

PEOPLE = ("directors", "actors", "writers")
BUILT_IN: dict[str, FieldType] = {
    **dict.fromkeys(("id", "title", "aliases", "genres", *PEOPLE, "person", "characters", "tags"), "keyword"),
    **dict.fromkeys(("countries", "languages", "certificate", "kind", "poster"), "keyword"),
    **dict.fromkeys(("year", "votes", "rating", "runtime"), "number"),
    "released": "date",
    "plot": "text",
}
# The columns that these fields are read from stay in `Movie.extra`, with their own values.
ALSO_EXTRA = frozenset({"released", "runtime", "countries", "languages", "certificate", "kind", "poster"})
# What only a sort can name: the title without its article, and the rating shrunk by its votes.
SORT_TITLE, TOP_RATED = "sort_title", "top_rated"

_OTHER_NAMES = {
    **{"genre": "genres", "tag": "tags", "country": "countries", "language": "languages"},
    **{"director": "directors", "actor": "actors", "cast": "actors", "writer": "writers"},
}


class Column(Struct, frozen=True, omit_defaults=True):
    """Named as in the source. The keys of an object, or of a nested column's objects, have dotted names."""

    name: str
    type: ColumnType
    field: str | None = None  # the field of `Movie` that it was recognised as
    hidden: bool = False  # kept out of every response, with any keys that it has; it is never a field
    notation: Literal["list", "day first", "decimal comma", "seconds"] | None = None  # of its text cells

    @property
    def path(self) -> str:
        if self.field in BUILT_IN and (self.field not in ALSO_EXTRA or self.field == self.name):
            return self.field
        return f"extra.{self.name}"


class Field(Struct, frozen=True):
    """What a store can filter, sort and count by."""

    path: str  # a built-in field, or "extra." and a column's name
    type: FieldType
    column: Column | None = None  # where its values come from, unless it is built in
    parent: str | None = None  # the path of the nested column whose key it is

    @property
    def name(self) -> str:
        return self.column.name if self.column else self.path

    @property
    def is_numeric(self) -> bool:
        return self.type in ("number", "date")


@dataclass(eq=False)
class Columns:
    """All that one generation can be filtered, sorted and counted by. Live updates may add, never change."""

    source: tuple[Column, ...] = ()
    mean_rating: float = 0.0
    usual_votes: float = 0.0  # with this many votes, a film's own rating weighs as much as the mean
    typed: bool = True  # format 1 does not know its catalogue's own columns

    def __post_init__(self) -> None:
        self.reload: Callable[[], Columns] | None = None  # asked before a name is called unknown
        self._shows_hidden = True

    def extended(self, columns: Iterable[Column]) -> Self:
        """With those of the columns whose names are new."""
        known = {column.name for column in self.source}
        added = tuple(column for column in columns if column.name not in known)
        return replace(self, source=self.source + added) if added and self.typed else self

    @cached_property
    def public(self) -> Columns:
        """As a token's bearer sees them: a hidden column does not exist."""
        view = replace(self)
        view._shows_hidden = False
        if reload := self.reload:
            view.reload = lambda: reload().public
        return view

    @cached_property
    def fields(self) -> dict[str, Field]:
        """By path. A nested column comes before its keys."""
        fields = {path: Field(path, kind) for path, kind in BUILT_IN.items()}
        fields[SORT_TITLE] = Field(SORT_TITLE, "keyword")
        if not self.typed:
            return {path: field for path, field in fields.items() if path not in ALSO_EXTRA}
        fields[TOP_RATED] = Field(TOP_RATED, "number")
        own = [column for column in self.source if column.path not in BUILT_IN][:MAX_COLUMNS]
        nested = [column for column in own if column.type == "nested"]
        for column in nested + [column for column in own if column.type != "nested"]:
            parent = next((each.path for each in nested if column.name.startswith(f"{each.name}.")), None)
            fields[column.path] = Field(column.path, column.type, column, parent)
        return fields

    @cached_property
    def _shown(self) -> list[Column]:
        hidden = () if self._shows_hidden else tuple(f"{each.name}." for each in self.source if each.hidden)
        return [column for column in self.source if not f"{column.name}.".startswith(hidden)]

    @cached_property
    def names(self) -> dict[str, Field]:
        """A column called like a built-in field takes the name unless the catalogue has that field too."""
        fields, read = self.fields, {column.field for column in self.source}
        names = {name: fields[name] for name in BUILT_IN if name in fields}
        for column in self._shown:
            if column.path in fields and column.name not in read:
                names[column.name] = fields[column.path]
        return names

    @cached_property
    def _loose_names(self) -> dict[str, Field]:
        others = {name: self.names.get(path) for name, path in _OTHER_NAMES.items()}
        known = {name: field for name, field in others.items() if field}
        return known | {name.strip().casefold(): field for name, field in reversed(self.names.items())}

    def column(self, name: str) -> Column | None:
        """The source's column of this name, in any letter case."""
        return self._columns.get(name) or self._columns.get(name.strip().casefold())

    @cached_property
    def _columns(self) -> dict[str, Column]:
        shown = self._shown
        return {each.name.strip().casefold(): each for each in shown} | {each.name: each for each in shown}

    def get(self, name: str, *, source_first: bool = False) -> Field | None:
        """With `source_first`, a name means what it meant in the source, even if a built-in field has it."""
        if source_first and (column := self.column(name)) and column.path in self.fields:
            return self.fields[column.path]
        field = self.names.get(name) or self._loose_names.get(name.strip().casefold())
        if field is None and self.reload and len((latest := self.reload()).source) > len(self.source):
            return latest.get(name, source_first=source_first)
        return field

    def find(self, name: str, *, source_first: bool = False) -> Field:
        if (field := self.get(name, source_first=source_first)) is None:
            raise RequestError(self._why_not(name))
        return field

    def at(self, path: str) -> Field:
        """By path: a built-in field is itself, whatever column shares its name."""
        if (field := self.fields.get(path)) is None:
            raise RequestError(self._why_not(path))
        return field

    def _why_not(self, name: str) -> str:
        from difflib import get_close_matches

        if self.column(name):
            return f"Only `where` can use {name!r}: it is not among the first {MAX_COLUMNS} columns."
        nearest = get_close_matches(name.casefold(), self._loose_names, 1)
        advice = f"did you mean {self._loose_names[nearest[0]].name!r}?" if nearest else None
        if not self.typed:
            return f"This index cannot use the column {name!r}: {REBUILD}" + (
                f" Or {advice}" if advice else ""
            )
        return f"There is no column {name!r}: " + (
            advice or f"use one of {', '.join(list(self.names)[:40])}."
        )


REBUILD = "an earlier release built it, so rebuild it with `hybrid index CATALOG`."
