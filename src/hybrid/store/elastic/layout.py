"""Where a generation's columns lie in its documents.

columns.NAME             a catalogue's own column, as spelt and typed, for Kibana; numbers are searched here
search.keys.NAME         a keyword's key, by which it is filtered, sorted and counted
columns.NAME._keys.KEY   the same inside a nested column, whose fields the film itself also holds
search.spellings.NAME    the digest of each key, followed by the film's own spelling of it
"""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from hybrid.analysis.labels import cell_labels, format1_labels, keyword_key
from hybrid.schema.columns import ALSO_EXTRA, SORT_TITLE, TOP_RATED, Columns, Field
from hybrid.schema.movie import Movie
from hybrid.store.elastic.names import key
from hybrid.store.values import Value, Values, objects_of, values_of

Json = dict[str, Any]

DIGEST_LENGTH = 16
_LONGEST_SPELLING = 8000  # characters: no filter is longer, and a term may have 32,766 bytes
_NOT_IN_FORMAT_1 = ALSO_EXTRA | {"source"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TYPES: dict[str, Json] = {
    "keyword": {"type": "keyword", "ignore_above": 1024},
    "number": {"type": "double"},
    "date": {"type": "date"},
    "boolean": {"type": "boolean"},
    "nested": {"type": "nested", "include_in_parent": True},
}


def digest(keyword: str) -> str:
    return xxh3_64_hexdigest(keyword.encode())


class Layout:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    @cached_property
    def _names(self) -> dict[str, str]:
        """By path, a name that is safe for a field. Columns added later never change an earlier one's."""
        names: dict[str, str] = {}
        for column in self.columns.source:
            if (field := self.columns.fields.get(column.path)) and field.column:
                own = field.path.removeprefix(f"{field.parent or 'extra'}.")
                name = re.sub(r"\W+", "_", own).strip("_")[:100] or "column"
                above = f"{names.get(field.parent, '')}." if field.parent else ""
                while (above + name).replace(".", "_") in (
                    taken.replace(".", "_") for taken in names.values()
                ):
                    name += "_"
                names[field.path] = above + name
        return names

    def _flat_name(self, field: Field) -> str:
        return f"extra_{self._names[field.path].replace('.', '_')}" if field.column else field.path

    def shown(self, field: Field) -> str:
        """The field that holds the values as they are."""
        if field.column:
            return f"columns.{self._names[field.path]}"
        return "search.top_rated" if field.path == TOP_RATED else field.path

    def searched(self, field: Field) -> str:
        if not _is_keyed(field):
            return self.shown(field)
        if field.parent:
            return "._keys.".join(self.shown(field).rsplit(".", 1))
        return f"search.keys.{self._flat_name(field)}"

    def spellings(self, field: Field) -> str | None:
        is_spelt = field.type == "keyword" and field.path != SORT_TITLE
        return f"search.spellings.{self._flat_name(field)}" if is_spelt else None

    def properties(self) -> Json:
        """What the columns add to mappings/films.json."""
        root: Json = {}
        for field in self.columns.fields.values():
            mapped = [
                (field.column and self.shown(field), _TYPES.get(field.type)),
                (_is_keyed(field) and self.searched(field), {"type": "keyword"}),
                (self.spellings(field), {"type": "keyword", "index": False}),
            ]
            for name, mapping in mapped:
                if name and mapping:
                    _put(root, name.replace(".", ".properties.").split("."), dict(mapping))
        return root

    def document(self, movie: Movie) -> Json:
        """The film and its columns."""
        document: Json = msgspec.to_builtins(movie)
        if not self.columns.typed:  # its mapping is strict
            document = {name: value for name, value in document.items() if name not in _NOT_IN_FORMAT_1}
            return document | {"search": {"labels": list(map(key, format1_labels(movie)))}}
        document["search"] = {"labels": list(map(key, cell_labels(movie)))}
        for write in self._writers:
            write(movie, document)
        return document

    @cached_property
    def _writers(self) -> list[Callable[[Movie, Json], None]]:
        # Most built-in fields are in the film as it is.
        return [
            self._object_writer(field) if field.type == "nested" else self._writer(field)
            for field in self.columns.fields.values()
            if field.column or _is_keyed(field) or field.path == TOP_RATED
        ]

    def _writer(self, field: Field) -> Callable[[Movie, Json], None]:
        read = values_of(field, self.columns)
        shown, searched, spellings = (
            name.split(".") if name else None
            for name in (self.shown(field), self.searched(field), self.spellings(field))
        )
        shown = shown if not field.parent and (field.column or field.path == TOP_RATED) else None
        searched = searched if not field.parent and _is_keyed(field) else None

        def write(movie: Movie, document: Json) -> None:
            if not (values := read(movie)):
                return
            if shown:
                _put(document, shown, _as_json(field, values))
            keys = _keys(field, values)
            if searched:
                _put(document, searched, [own for own, _ in keys])
            if spellings:
                _put(document, spellings, [digest(own) + text[:_LONGEST_SPELLING] for own, text in keys])

        return write

    def _object_writer(self, nested: Field) -> Callable[[Movie, Json], None]:
        read, fields = objects_of(nested, self.columns), self.columns.fields

        def as_object(values: dict[str, Values]) -> Json:
            found: Json = {}
            for path, own in values.items():
                if own:
                    name = self._names[path].rpartition(".")[2]
                    found[name] = _as_json(fields[path], own)
                    if keys := _keys(fields[path], own):
                        _put(found, ["_keys", name], [each for each, _ in keys])
            return found

        def write(movie: Movie, document: Json) -> None:
            if objects := read(movie):
                _put(document, self.shown(nested).split("."), list(map(as_object, objects)))

        return write


def _is_keyed(field: Field) -> bool:
    return field.type in ("keyword", "boolean")


def _keys(field: Field, values: Values) -> list[tuple[str, str]]:
    """Each keyword's key and spelling."""
    texts = map(str, values) if _is_keyed(field) else ()
    return [(own, text) for text in texts if (own := keyword_key(field.path, text))]


def _as_json(field: Field, values: Values) -> list[Value] | Values:
    if field.type == "date":  # a small number of milliseconds would be taken for a year
        return [(_EPOCH + timedelta(milliseconds=float(value))).isoformat() for value in values]
    return values


def _put(tree: Json, path: list[str], value: object) -> None:
    for name in path[:-1]:
        tree = tree.setdefault(name, {})
    tree[path[-1]] = value
