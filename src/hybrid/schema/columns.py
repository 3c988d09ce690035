"""The columns of a catalogue, and their types."""

from typing import Literal

from msgspec import Struct

ColumnType = Literal["keyword", "number", "date", "boolean", "nested"]


class Column(Struct, frozen=True, omit_defaults=True):
    """Named as in the source. The keys of an object, or of a nested column's objects, have dotted names."""

    name: str
    type: ColumnType
    field: str | None = None  # the field of `Movie` that it was recognised as
    hidden: bool = False  # kept out of every response
