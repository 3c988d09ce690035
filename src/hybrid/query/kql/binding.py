"""Looks up a KQL text's names among an index's columns, and reads its values as their types."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache

from hybrid.errors import RequestError
from hybrid.query.kql.syntax import Literal, Node, parse
from hybrid.query.kql.values import compares, equals, matches
from hybrid.schema.columns import Columns, Field
from hybrid.schema.filters import ALL, Equals, Filter, Nested, Not, Or, Phrase, Wildcard, all_of, any_of

MAX_TESTS = 400  # a request may join two filters, and Elasticsearch takes 1,024 clauses
MAX_SCANS = 32  # of those, the wildcards and word matches, each of which may read a whole column


def parse_kql(text: str, columns: Columns) -> Filter:
    if not text.strip():
        return ALL
    return (_bound.__wrapped__ if "now" in text.lower() else _bound)(text, columns)


def quoted(value: str) -> str:
    """The value or name as KQL, in quotes if it needs them."""
    if re.fullmatch(r"\w[\w.+-]*", value) and value.lower() not in ("and", "or", "not"):
        return value
    return '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'


@lru_cache(maxsize=256)
def _bound(text: str, columns: Columns) -> Filter:
    return _Binder(columns).bind(parse(text), None)


class _Binder:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._tests = self._scans = 0

    def bind(self, syntax: Node | Literal, inside: Field | None) -> Filter:
        """`inside` is the nested column whose braces these are."""
        return self._logic(syntax, lambda test: self._test(test, inside))

    def _logic(self, syntax: Node | Literal, leaf: Callable[[Node | Literal], Filter]) -> Filter:
        if isinstance(syntax, Literal) or syntax.name:
            return leaf(syntax)
        parts = [self._logic(operand, leaf) for operand in syntax.operands]
        if syntax.operator == "not":
            return Not(parts[0])
        return all_of(*parts) if syntax.operator == "and" else self._either(parts)

    def _either(self, parts: Iterable[Filter]) -> Filter:
        """A list of values is one test."""
        values: dict[str, list[str | float | bool]] = {}
        others = []
        for part in parts:
            if isinstance(part, Equals):
                self._tests -= part.column in values
                values.setdefault(part.column, []).extend(part.values)
            else:
                others.append(part)
        return any_of(*(Equals(column, own) for column, own in values.items()), *others)

    def _test(self, syntax: Node | Literal, inside: Field | None) -> Filter:
        if isinstance(syntax, Literal):
            return self._checked(self._anywhere(syntax, inside))
        name, [operand] = syntax.name, syntax.operands
        assert name is not None
        if syntax.operator == "{":
            return self._within(name.text, operand, inside)

        def test(value: Node | Literal) -> Filter:
            assert isinstance(value, Literal)
            return self._on(name, inside, lambda field: _value_test(field, syntax.operator, value))

        return self._checked(self._logic(operand, test))

    def _within(self, name: str, inner: Node | Literal, inside: Field | None) -> Filter:
        nested = self._find(name, inside)
        if nested.type != "nested":
            raise RequestError(f"The column {nested.name!r} is no list of objects: leave out the braces.")
        return Nested(nested.path, self.bind(inner, nested))

    def _find(self, name: str, inside: Field | None) -> Field:
        return self._columns.find(f"{inside.name}.{name}" if inside else name)

    def _on(self, name: Literal, inside: Field | None, test: Callable[[Field], Filter]) -> Filter:
        """A name with a wildcard stands for each column that it fits and that can take the value."""
        if len(name.pieces) == 1:
            return self._counted(test(self._find(name.text, inside)))
        pattern = (f"{inside.name}.{name.text}" if inside else name.text).casefold()
        names = self._columns.names.items()
        fields = {field.path: field for own, field in names if fnmatchcase(own.casefold(), pattern)}
        if not fields:
            raise RequestError(f"No column's name fits {name.text!r}: check its spelling.")
        parts = []
        for field in fields.values():
            with suppress(RequestError):
                parts.append(test(field))
        return self._counted(any_of(*parts))

    def _anywhere(self, value: Literal, inside: Field | None) -> Filter:
        """A value without a name: in any column, or among the title's words."""
        if not value.is_quoted and "=" in value.text:
            raise RequestError(
                f"The filter has bad syntax at {value.text!r}: write COLUMN:VALUE, or `not COLUMN:VALUE`."
            )
        found = self._on(Literal(("", ""), False), inside, lambda field: _value_test(field, ":", value))
        return found if inside else any_of(found, self._counted(Phrase("title", value.text)))

    def _counted(self, test: Filter) -> Filter:
        parts = test.filters if isinstance(test, Or) else [test]
        self._tests += len(parts)
        self._scans += sum(isinstance(part, Wildcard | Phrase) for part in parts)
        return test

    def _checked(self, test: Filter) -> Filter:
        if self._tests > MAX_TESTS:
            raise RequestError(
                f"The filter has more than {MAX_TESTS} tests: write COLUMN:(A or B), which is one."
            )
        if self._scans > MAX_SCANS:
            raise RequestError(
                f"The filter has more than {MAX_SCANS} wildcards and words to match: use fewer."
            )
        return test


def _value_test(field: Field, operator: str, value: Literal) -> Filter:
    if operator != ":":
        return compares(field, operator, value.text)
    return equals(field, value.text) if value.is_quoted else matches(field, value.pieces)
