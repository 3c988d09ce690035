"""`sort`: the keys that a store sorts by, and the values that each hit shows of them."""

from collections.abc import Sequence
from typing import Literal

from hybrid.errors import RequestError
from hybrid.query.sorting import sort_keys
from hybrid.schema.columns import Columns, Field
from hybrid.store.retrieval import SortKey, SortValues
from hybrid.web.es.dsl import Json, Scalar, Shape, find_field, get_field, only, read, unsupported

MAX_KEYS = 8


class Path(Shape, kw_only=True):
    path: str


class Order(Shape, kw_only=True):
    order: Literal["asc", "desc", "ASC", "DESC"] | None = None
    missing: Literal["_last"] = "_last"
    mode: str | None = None
    nested: Path | None = None
    unmapped_type: str | None = None


class Sort:
    def __init__(self, asked: Sequence[str | Json], columns: Columns, *, is_scored: bool) -> None:
        if len(asked) > MAX_KEYS:
            raise RequestError(f"[sort] takes at most {MAX_KEYS} keys.")
        self.keys: list[SortKey] = []
        self._shown: list[Field | str] = []
        for each in asked:
            name, options = (each, {}) if isinstance(each, str) else only("sort", each)
            order = read("sort", options if isinstance(options, dict) else {"order": options}, Order)
            self._add(name, order, columns)
        if is_scored and self._shown[:1] == ["_score"]:
            self.keys = []  # the ranker leaves no ties for them to break
        self.is_by_score = self._shown in ([], ["_score"])
        self.has_score = not self._shown or "_score" in self._shown

    def _add(self, name: str, order: Order, columns: Columns) -> None:
        descending = (order.order or ("desc" if name == "_score" else "asc")).lower() == "desc"
        if name == "_score" and not descending:
            raise unsupported("_score", "not in rising order")
        if name in ("_script", "_geo_distance"):
            raise unsupported(name)
        if name in ("_score", "_doc") or (order.unmapped_type and not get_field(columns, name)):
            self._shown.append(name)
            return
        if order.mode not in (None, "max" if descending else "min"):
            raise unsupported("mode", "of several values, the one that comes first counts")
        field = find_field(columns, name)
        sort_keys(field, columns, descending=descending)  # refuses what has no order
        self.keys.append(SortKey(field.path, descending))
        self._shown.append(field)

    def values(self, found: SortValues, score: float) -> list[Scalar | None]:
        rest = iter(found)
        return [
            _value(each, next(rest, None)) if isinstance(each, Field) else score if each == "_score" else None
            for each in self._shown
        ]


def _value(field: Field, value: float | str | None) -> Scalar | None:
    if field.type == "boolean" and value is not None:
        return int(value == "true")
    return int(value) if isinstance(value, float) and value.is_integer() else value
