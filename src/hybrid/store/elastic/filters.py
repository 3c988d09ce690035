"""The filter tree in Elasticsearch's query language."""

import re
from collections.abc import Iterable

from hybrid.analysis.labels import LOOSE_COLUMNS, is_negated, label, pattern_keys
from hybrid.errors import RequestError
from hybrid.schema import filters as tree
from hybrid.schema.columns import REBUILD, Field
from hybrid.schema.filters import ColumnTest, Filter
from hybrid.store.elastic.layout import Json, Layout
from hybrid.store.elastic.names import key
from hybrid.store.values import Value, bounds_of, keys_of

# The server refuses a number that its field's type cannot hold.
_LARGEST = {"year": 2e9, "runtime": 2e9, "votes": 9e18}
_LATEST = 9e15


def clauses(wanted: Filter, layout: Layout) -> list[Json]:
    """All of which must hold."""
    return [clause(part, layout) for part in (wanted.filters if isinstance(wanted, tree.And) else [wanted])]


def clause(wanted: Filter, layout: Layout) -> Json:
    match wanted:
        case tree.And():
            return {"bool": {"filter": clauses(wanted, layout)}}
        case tree.Or(parts):
            return _either([clause(part, layout) for part in parts])
        case tree.Not(inner):
            return {"bool": {"must_not": clause(inner, layout)}}
        case tree.AnyTerm(terms):
            return any_key("search.terms", terms)
        case tree.Ids(ids):
            return any_key("_id", ids)
        case tree.DocIds(doc_ids):
            return {"terms": {"search.serial": doc_ids.tolist()}}
        case tree.Cell(name, text):
            return any_key("search.labels", [label(name, text)])
        case tree.Phrase(column, text):
            return {"match_phrase": {column: text}}
        case tree.Nested(column, inner):
            path = layout.shown(layout.columns.at(column))
            return {"nested": {"path": path, "query": clause(inner, layout), "score_mode": "none"}}
    field = layout.columns.at(wanted.column)
    if field.type == "nested":
        return clause(tree.Nested(field.path, tree.ALL), layout)
    if field.type == "keyword" and not layout.columns.typed:
        return _format1_keyword(wanted, field)
    return _column_test(wanted, field, layout.searched(field))


def _column_test(test: ColumnTest, field: Field, name: str) -> Json:
    match test:
        case tree.Equals(_, values) if field.type == "date":
            ranges = (tree.Range(field.path, value, value) for value in values)
            return _either([_column_test(each, field, name) for each in ranges])
        case tree.Equals(_, values):
            return {"terms": {name: [_held(field, value) for value in keys_of(field, values)]}}
        case tree.Range() if bounds := bounds_of(field, test):
            held = {side: _held(field, bound) for side, bound in bounds.items()}
            return {"range": {name: held | ({"format": "epoch_millis"} if field.type == "date" else {})}}
        case tree.Wildcard(_, pieces):
            folded = map(str.lower, pieces) if field.type == "text" else pattern_keys(field.path, pieces)
            return {"wildcard": {name: "*".join(re.sub(r"[*?\\]", r"\\\g<0>", piece) for piece in folded)}}
    return {"exists": {"field": name}}


def _held(field: Field, value: Value) -> Value:
    if isinstance(value, str):
        return value
    if field.type == "date":
        return round(max(-_LATEST, min(value, _LATEST)))
    largest = _LARGEST.get(field.path, 1e308)
    return max(-largest, min(value, largest))


def _format1_keyword(test: ColumnTest, field: Field) -> Json:
    match test:
        case tree.Equals(column, values) if column in LOOSE_COLUMNS:
            texts = (text for text in map(str, values) if not is_negated(text))
            return any_key("search.labels", (label(column, text) for text in texts))
        case tree.Equals("id" | "title" | "characters" as column, values):
            name = "title.keyword" if column == "title" else column
            return _either([{"term": {name: {"value": value, "case_insensitive": True}}} for value in values])
        case tree.Exists(column) if column != "person":
            return {"exists": {"field": column}}
    raise RequestError(f"This index cannot filter on {field.name!r} in that way: {REBUILD}")


def _either(parts: list[Json]) -> Json:
    return {"bool": {"should": parts, "minimum_should_match": 1}} if parts else {"match_none": {}}


def any_key(field: str, values: Iterable[str]) -> Json:
    return {"terms": {field: [key(value) for value in values if value]}}  # an empty _id is an error
