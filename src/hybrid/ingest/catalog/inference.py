"""Each column's type, told from all of its values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any, cast, get_args

from msgspec.structs import replace

from hybrid.errors import RequestError
from hybrid.ingest import cells, dates
from hybrid.ingest.catalog.values import READERS, as_number, is_alias
from hybrid.ingest.limits import MAX_OBJECT_KEYS
from hybrid.schema.columns import Column, ColumnType
from hybrid.schema.movie import Movie

TYPES = (*get_args(ColumnType), "hidden")
_FIELD_TYPES: dict[str | None, ColumnType] = {
    **dict.fromkeys(("year", "votes", "rating", "runtime"), "number"),
    "released": "date",
}
_STRAYS = 0.02  # the share of cells that may be of another type: a few shifted rows do not make text of it
_CODE = re.compile(r"0\d+|\d{16,}")  # digits that a number would lose
_TIMELY = re.compile(
    r"(?<!candi)date|timestamp|added|created|modified"
    r"|[_ ]at$|(?-i:[a-z]At$)|(?:^|[._ ])(?:from|until|since)$",
    re.IGNORECASE,
)
_UNNAMED = re.compile(r"column \d+")
_NO_LIST = re.compile(r"[!?。！？…]$|\b[a-z]+\.$|://")
_WORDS_IN_ITEM = 4


class Survey:
    """The distinct values under each dotted name."""

    def __init__(self, rows: Iterable[Mapping[str, Any]]) -> None:
        self.values: defaultdict[str, Counter[Any]] = defaultdict(Counter)
        self.keys: defaultdict[str, dict[str, None]] = defaultdict(dict)  # of the names that hold objects
        self.lists: set[str] = set()
        self.nested: set[str] = set()
        for row in rows:
            for name, cell in row.items():
                self._add(name, cell)

    def _add(self, name: str, cell: Any) -> None:
        if isinstance(cell, dict):
            keys = self.keys[name]
            for key, value in cell.items():
                if key and len(keys) <= MAX_OBJECT_KEYS:
                    keys[key] = None
                    self._add(f"{name}.{key}", value)
        elif isinstance(cell, list):
            self.lists.add(name)
            for item in cell:
                if isinstance(item, dict):
                    self.nested.add(name)
                self._add(name, item)
        elif cell is not None:
            self.values[name][str(cell) if isinstance(cell, bool) else cell] += 1  # or True would be 1


def infer_columns(
    header: Iterable[str],
    fields: Mapping[str, str],
    movies: Iterable[Movie],
    types: Mapping[str, str] = {},
    kept: Mapping[str, str] = {},
) -> tuple[list[Column], list[str]]:
    """The columns, and warnings. `fields` maps columns to fields; `types` and `kept` are the user's word."""
    kept = {name: kind for name, kind in kept.items() if name not in fields or kind == "hidden"}
    inference = _Inference(Survey(movie.extra for movie in movies), fields, {**kept, **types})
    found = {column.name: column for name in header for column in inference.columns(name)}
    return list(found.values()), inference.warnings


def check_types(types: Mapping[str, str], columns: Sequence[Column]) -> None:
    for name, wanted in types.items():
        if wanted not in TYPES:
            raise RequestError(f"--type {name}={wanted}: the types are {', '.join(TYPES)}.")
        if not has_column(columns, name):
            nearest = get_close_matches(name, [column.name for column in columns], 1, 0)
            raise RequestError(
                f"--type {name}: there is no such column"
                + (f"; the nearest is {nearest[0]!r}." if nearest else ".")
            )


def has_column(columns: Sequence[Column], name: str) -> bool:
    """Or an object of that name, whose keys are columns."""
    return any(f"{column.name}.".startswith(f"{name}.") for column in columns)


class _Inference:
    def __init__(self, survey: Survey, fields: Mapping[str, str], types: Mapping[str, str]) -> None:
        self.survey = survey
        self.warnings: list[str] = []
        self._fields = fields
        self._types = types

    def columns(self, name: str, *, hidden: bool = False, in_nested: bool = False) -> Iterator[Column]:
        """An object has no column of its own, unless it is hidden: later keys are hidden with it."""
        wanted, field = self._types.get(name), self._fields.get(name)
        hidden = hidden or wanted == "hidden"
        column = Column(name, "keyword", field if field in Movie.__struct_fields__ else None, hidden)
        keys = self.survey.keys.get(name, {})
        if hidden and field:
            raise RequestError(
                f"{name!r} cannot be hidden while it is the {field} field: "
                f"index the catalogue with --field {field}=."
            )
        if is_alias(column):
            yield self._alias(column, wanted)
        elif field == "crew":  # its people are in their fields, and nothing of it is under `extra`
            return
        elif not keys and not field and _UNNAMED.fullmatch(name) and not self.survey.values.get(name):
            return  # what a separator at the end of each line leaves
        elif not keys:
            yield self._typed(column, wanted)
        elif len(keys) > MAX_OBJECT_KEYS:
            self.warnings.append(f"{name!r} has over {MAX_OBJECT_KEYS} keys, so they cannot be filtered on")
            yield column
        else:
            nested = not in_nested and (
                wanted == "nested" or (name in self.survey.nested and wanted != "keyword")
            )
            if nested:
                yield replace(column, type="nested")
            elif column.field or wanted == "hidden" or self.survey.values.get(name):
                yield column
            for key in keys:
                yield from self.columns(f"{name}.{key}", hidden=hidden, in_nested=in_nested or nested)

    def _alias(self, column: Column, wanted: str | None) -> Column:
        own = _FIELD_TYPES.get(column.field, "keyword")
        if wanted not in (None, own):
            raise RequestError(
                f"--type {column.name}={wanted}: it is the {column.field} field, a {own}; "
                f"free it with --field {column.field}=."
            )
        values = self.survey.values.get(column.name, Counter())
        return replace(column, type=own, notation=self._notation(column, own, values))

    def _typed(self, column: Column, wanted: str | None) -> Column:
        counts = self.survey.values.get(column.name, Counter())
        values = Counter({cell: count for cell, count in counts.items() if not cells.is_blank(cell)})
        if wanted == "nested" and values:
            raise RequestError(f"--type {column.name}=nested: it holds no objects.")
        chosen = wanted in get_args(ColumnType)
        for kind in [cast(ColumnType, wanted)] if chosen else _possible_types(column.name, values):
            notation = self._notation(column, kind, values)
            if kind not in READERS:
                return replace(column, type=kind, notation=notation)
            if (strays := _strays(values, kind, notation, 1 if chosen else _STRAYS)) is None:
                continue
            if kind == "date" and not notation and (doubt := doubtful_date(values)):
                problem = f"{doubt!r} in {column.name!r} may be day first or month first"
                if chosen:
                    raise RequestError(f"--type {column.name}=date: {problem}; write dates as 2024-01-31.")
                self.warnings.append(f"{problem}, so the column is no date: write dates as 2024-01-31")
                break
            if strays:
                self.warnings.append(
                    f"{strays.total():,} of the cells in {column.name!r} match no filter, "
                    f"for not being a {kind}, such as {str(next(iter(strays)))[:40]!r}"
                )
            return replace(column, type=kind, notation=notation)
        return column

    def _notation(self, column: Column, kind: ColumnType, values: Counter[Any]) -> Any:
        texts = [cell for cell in values if isinstance(cell, str)]
        if column.field == "runtime" and _are_seconds(values):
            return "seconds"
        if kind == "date" or column.field == "released":
            return "day first" if _orders(texts) == {True} else None
        if kind == "number":
            return "decimal comma" if _has_decimal_commas(texts) else None
        if kind != "keyword" or column.name in self.survey.lists:
            return None
        return "list" if column.field in ("countries", "languages") or _are_lists(texts) else None


def doubtful_date(values: Iterable[Any]) -> str | None:
    """A date such as 01/02/2024, if the others of its column do not settle which number is the day."""
    texts = [cell for cell in values if isinstance(cell, str) and dates.DAY_AND_MONTH.match(cell)]
    if len(_orders(texts)) == 1:
        return None
    return next(
        (text for text in texts if dates.milliseconds(text) != dates.milliseconds(text, day_first=True)), None
    )


def _orders(texts: list[str]) -> set[bool | None]:
    return set(map(dates.is_day_first, texts)) - {None}


def _possible_types(name: str, values: Counter[Any]) -> Iterator[ColumnType]:
    # An "F" or a "NO" with no opposite may be a sex or a country.
    words = {cell.strip().lower() for cell in islice(values, 20) if isinstance(cell, str)}
    if words & {"true", "false", "yes", "是", "否"} or words >= {"t", "f"} or words >= {"y", "n"}:
        yield "boolean"
    if values and not any(isinstance(cell, str) and _CODE.fullmatch(cell) for cell in values):
        if _TIMELY.search(name) and all(map(_may_be_moment, values)):
            yield "date"
        if not any(isinstance(cell, int) and abs(cell) > 2**53 for cell in values):
            yield "number"
    if any(isinstance(cell, str) and dates.DATE.search(cell, 0, 40) for cell in values):
        yield "date"
    yield "keyword"


def _may_be_moment(cell: Any) -> bool:
    """A Unix time, or a spreadsheet's day between 1982 and 2064."""
    number = as_number(cell) or 0
    return abs(number) > 10**7 or 30_000 < number < 60_000


def _strays(values: Counter[Any], kind: str, notation: str | None, share: float) -> Counter[Any] | None:
    """The values that are not of this type. None as soon as they are more than `share` of the cells."""
    strays: Counter[Any] = Counter()
    room = share * values.total()
    for cell, count in values.items():
        if READERS[kind](cell, notation) is None:
            strays[cell] = count
            if (room := room - count) < 0:
                return None
    return strays


def _has_decimal_commas(texts: list[str]) -> bool:
    marked = [text for text in texts if "," in text or "." in text][:1000]
    return sum(as_number(text) is None for text in marked) > sum(
        as_number(text, "decimal comma") is None for text in marked
    )


def _are_seconds(values: Counter[Any]) -> bool:
    """As minutes, most of these lengths would be over ten hours."""
    return (
        sum(count for cell, count in values.items() if 600 < (as_number(cell) or 0) < 10**5) * 2
        > values.total()
    )


def _are_lists(texts: list[str]) -> bool:
    """Lists of a few words each, and not sentences, addresses or dates that happen to hold a comma."""
    texts = texts[:1000]
    lists = {text: parts for text in texts if len(parts := cells.split(text)) > 1}
    items = [item for parts in lists.values() for item in parts]
    others = sum(bool(_NO_LIST.search(text) or dates.DATE.fullmatch(text)) for text in texts)
    wordy = sum(len(item.split()) > _WORDS_IN_ITEM or len(item.encode()) > 45 for item in items)
    return bool(lists) and others * 3 < len(texts) and wordy * 5 < len(items)
