"""`_source`: a film's row, or the parts of it that were asked for."""
# ruff: noqa: RUF012  (a `Shape` copies its defaults)

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Any

from msgspec import Meta

from hybrid.web.es.dsl import Json, Shape, listed

Pattern = Annotated[str, Meta(max_length=500)]
Patterns = Annotated[list[Pattern], Meta(max_length=250)]


class Fields(Shape, kw_only=True):
    includes: Pattern | Patterns = []
    excludes: Pattern | Patterns = []
    exclude_vectors: bool = False  # the DSL module sends it; a row has none of the index's own


type Wanted = bool | Pattern | Patterns | Fields


def fits(name: str, pattern: str) -> bool:
    """Only a star is a wildcard."""
    if "*" not in pattern:
        return name == pattern
    return fnmatchcase(name, pattern.replace("[", "[[]").replace("?", "[?]"))


class Picker:
    def __init__(self, wanted: Wanted) -> None:
        fields = (
            wanted
            if isinstance(wanted, Fields)
            else Fields(includes=[] if isinstance(wanted, bool) else wanted)
        )
        self._includes: Sequence[str] = listed(fields.includes)
        self._excludes: Sequence[str] = listed(fields.excludes)
        self._verdicts: dict[str, bool | None] = {}

    def pick(self, row: Json) -> Json:
        return self._object(row, "", not self._includes) if self._includes or self._excludes else row

    def _object(self, cells: Json, prefix: str, is_included: bool) -> Json:
        kept = {}
        for key, cell in cells.items():
            if (verdict := self._verdict(prefix + key)) is False:
                continue
            whole = bool(is_included or verdict)
            if (part := self._cell(cell, f"{prefix}{key}.", whole)) or whole:
                kept[key] = part
        return kept

    def _cell(self, cell: Any, prefix: str, is_included: bool) -> Any:
        if is_included and not self._excludes:
            return cell
        if isinstance(cell, dict):
            return self._object(cell, prefix, is_included)
        if isinstance(cell, list):
            items = [self._cell(item, prefix, is_included) for item in cell]
            return items if is_included else list(filter(None, items))
        return cell if is_included else None

    def _verdict(self, name: str) -> bool | None:
        """None if no pattern names it, though one may name its keys."""
        if name not in self._verdicts:
            excluded = any(fits(name, pattern) for pattern in self._excludes)
            included = any(fits(name, pattern) for pattern in self._includes)
            self._verdicts[name] = False if excluded else included or None
        return self._verdicts[name]
