"""Tests a segment's rows against the filter tree: all of them, or only those that a retriever found."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from operator import and_, or_

import numpy as np

from hybrid.analysis.labels import label, pattern_keys, plain_words
from hybrid.schema import filters as tree
from hybrid.schema.arrays import Bools, Longs
from hybrid.schema.filters import ALL, ColumnTest, Filter
from hybrid.store.embedded.attributes import Attributes
from hybrid.store.embedded.bm25 import TextIndex
from hybrid.store.embedded.columns.doc_values import DocValues, Span
from hybrid.store.embedded.columns.table import Objects, Table
from hybrid.store.values import bounds_of, keys_of

# People filter by the same few genres and years, so their masks are kept, as Elasticsearch keeps its own.
_KEPT_MASKS = 96


class Filters:
    def __init__(self, attributes: Attributes, text: TextIndex, table: Table) -> None:
        self._attributes, self._text, self._table = attributes, text, table
        self._masks: dict[Hashable, Bools] = {}

    def passing(self, wanted: Filter, rows: Longs | None = None, inside: Objects | None = None) -> Bools:
        """For each of the rows, or of all. `inside` a nested column, the rows are its objects."""
        match wanted:
            case tree.And(parts) if parts:
                return reduce(and_, [self.passing(part, rows, inside) for part in parts])
            case tree.Or(parts) if parts:
                return reduce(or_, [self.passing(part, rows, inside) for part in parts])
            case tree.AnyTerm(terms):
                return self._text.has_any(terms, rows)
            case tree.Not(inner):
                return ~self.passing(inner, rows, inside)
            case tree.Wildcard("plot", pieces):
                pattern = _pattern([piece.lower() for piece in pieces], "[^ ]")
                mask = self._saying("plot", f" {pattern}(?<! ) ")
            case tree.Equals() | tree.Range() | tree.Exists() | tree.Wildcard():
                return self._having(wanted, rows, inside)
            case tree.Phrase(column, text) if words := plain_words(text):
                mask = self._saying(column, re.escape(f" {' '.join(words)} "))
            case tree.Nested(column, inner) if objects := self._table.objects(column):
                mask = self._attributes.mask(objects.parents.compress(self.passing(inner, None, objects)))
            case tree.Cell(name, text):
                labels = self._attributes.labels
                [(start, stop)] = labels.spans([label(name, text)])
                mask = self._kept(wanted, lambda: self._attributes.mask(labels.rows[start:stop]))
            case tree.Ids(ids):
                mask = self._attributes.mask(self._attributes.ids.find(ids))
            case tree.DocIds(doc_ids):
                mask = self._attributes.mask(self._attributes.rows_of(doc_ids))
            case _:  # nothing is asked, or nothing can pass
                return self._same(isinstance(wanted, tree.And), rows, inside)
        return mask if rows is None else mask.take(rows)

    def _same(self, passes: bool, rows: Longs | None, inside: Objects | None) -> Bools:
        everything = inside.parents if inside else self._attributes.doc_ids
        return np.full(len(everything if rows is None else rows), passes)

    def _having(self, test: ColumnTest, rows: Longs | None, inside: Objects | None) -> Bools:
        values = inside.keys.get(test.column) if inside else self._table.values(test.column)
        if values is None:
            return self._same(False, rows, inside)
        # By ordinals, a bound that moves with `now` is the same test until it passes a value.
        spans = None if isinstance(test, tree.Wildcard) else self._spans(test, values)
        key = test.column, inside is None, tuple(test.pieces) if isinstance(test, tree.Wildcard) else spans
        by_group = self._kept(key, lambda: values.holding(spans or self._spans(test, values)))
        if rows is None:
            return self._kept((key, "rows"), lambda: by_group.take(values.groups))
        return by_group.take(values.groups.take(rows))

    def _spans(self, test: ColumnTest, values: DocValues) -> tuple[Span, ...]:
        field = self._table.columns.fields[test.column]
        match test:
            case tree.Equals():
                return tuple(map(values.span, keys_of(field, test.values)))
            case tree.Range():
                start, stop = 0, values.size
                for side, bound in bounds_of(field, test).items():
                    at = values.span(bound)[side in ("gt", "lte")]
                    start, stop = (max(start, at), stop) if side[0] == "g" else (start, min(stop, at))
                return ((start, stop),)
            case tree.Wildcard():
                pieces = pattern_keys(field.path, test.pieces)
                near = range(values.span(pieces[0])[0], values.span(pieces[0] + "\U0010ffff")[1])
                fits = re.compile(_pattern(pieces, ".")).fullmatch
                keys = values.values(near)
                return tuple((at, at + 1) for at, key in zip(near, keys, strict=True) if fits(key))
        return ((0, values.size),)

    def _saying(self, column: str, pattern: str) -> Bools:
        def search() -> Bools:
            lines, ends = self._table.words(column)
            found = np.fromiter((match.start() for match in re.finditer(f"{pattern}.*", lines)), np.int64)
            return self._attributes.mask(ends.searchsorted(found, "right"))

        return self._kept((column, pattern), search)

    def _kept(self, key: Hashable, make: Callable[[], Bools]) -> Bools:
        if (mask := self._masks.get(key)) is None:
            if len(self._masks) >= _KEPT_MASKS:
                self._masks.clear()
            mask = self._masks[key] = make()
        return mask


def _pattern(pieces: Sequence[str], anything: str) -> str:
    """Taking each inner piece where it first fits, for good, keeps the match linear."""
    first, *rest = map(re.escape, pieces)
    inner = "".join(f"(?>{anything}*?{piece})" for piece in rest[:-1])
    return first + inner + (f"{anything}*{rest[-1]}" if rest else "")


class Selection:
    """The `current` rows of a segment that pass a filter. None stands for all, and saves work."""

    def __init__(self, filters: Filters, wanted: Filter, current: Bools | None) -> None:
        self._filters, self._wanted, self._current = filters, wanted, current

    def mask(self, rows: Longs | None = None) -> Bools | None:
        current = self._current if rows is None or self._current is None else self._current.take(rows)
        if self._wanted is ALL:
            return current
        passing = self._filters.passing(self._wanted, rows)
        return passing if current is None else passing & current
