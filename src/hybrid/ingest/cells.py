"""One cell as text, an id, a number or a list. Each raises ValueError for a cell that is not one."""

import ast
import csv
import json
import math
import re
import sys
import unicodedata
from decimal import Decimal
from typing import Any

import msgspec

from hybrid.ingest.limits import MAX_ID_BYTES, MAX_NESTING
from hybrid.ingest.scraped import unescaped

# What exports write for "nothing". Only IMDb's is safe everywhere: there are films called "None".
_NULL = "\\N"
_BLANKS = frozenset(
    ["", "-", "--", "—", "?", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "unknown", "\\n",
     "(no genres listed)", "无", "暂无", "未知", "暂无评分"]
)  # fmt: skip
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
_AMOUNT = re.compile(
    r"(-?[\d.,' ]*\d) ?([km万萬亿億]?) ?(?:/ ?\d+|[分星+%]|人(?:评价|評價|评分)?|votes|stars?)?"
)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]0*)?")
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_STRUCTURED = re.compile(r"""\[\s*[\[\]{"'\d].*(?<=\])|\{\s*["'].*\}""", re.DOTALL)
_ITEM = r"""(?:"(?:[^"\\\r\n]|\\.){0,1000}+"|[^\s,{}"':]{1,1000}+)"""
_POSTGRESQL_ARRAY = re.compile(rf"\{{(?:{_ITEM}(?:,{_ITEM})*+)?\}}")
_QUOTED = r"""'[^']*+'|"[^"]*+\""""
_NUMPY_ARRAY = re.compile(rf"\[(?:{_QUOTED})(?:\s++(?:{_QUOTED}))++\]")  # it has no commas

# A slash parts names ("巩俐/葛优"), but not "AC/DC"; a comma does too, but not in "Robert Downey, Jr.".
_TITLE_BREAK = re.compile(r"[|\n]| / |/(?=[^\x00-\u2e7f])|(?<=[^\x00-\u2e7f])/")
_FIRM_BREAK = re.compile(rf", ?\n|{_TITLE_BREAK.pattern}|[;；、]")
_COMMA = re.compile(r"[,，](?! ?(?:[JS]r|III?|Inc|Ltd|LLC|(?:\w+ )?Republic of)\b)")
_NAME_KEYS = ("name", "Name", "title", "tag", "Title", "value", "person")


def is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return len(cell := cell.strip()) < 20 and cell.lower() in _BLANKS
    return cell is None or cell != cell


def text(cell: Any) -> str:
    """One line of composed Unicode, with no control characters."""
    if not isinstance(cell, str):
        return _spelt(cell)
    if not cell.isprintable() or "  " in cell:
        cell.encode()  # a lone surrogate, or a byte that was not text, is a UnicodeError
        cell = " ".join(_CONTROLS.sub("", cell).split())
    return "" if cell == _NULL else unicodedata.normalize("NFC", cell.strip())


def is_translated(cell: dict[str, Any]) -> bool:
    """One text in several languages: {"en": ..., "zh-CN": ...}."""
    return all(
        re.fullmatch(r"[a-z]{2}(?:[-_]\w+)?|rendered", key) and not isinstance(value, list | dict)
        for key, value in cell.items()
    )


def identifier(cell: Any) -> str:
    """The id as the file has it. A spreadsheet's number 1.0 is "1"."""
    if isinstance(cell, dict):
        cell = cell.get("$oid", cell)  # MongoDB's
    if isinstance(cell, float) and abs(cell) > 2**53:
        raise ValueError("digits were lost")
    spelt = cell.strip() if isinstance(cell, str) else _spelt(cell)
    if len(spelt.encode()) > MAX_ID_BYTES:
        raise ValueError("too long")
    return "" if spelt == _NULL else spelt


def number(cell: Any) -> float | None:
    """A rating or grade. Those are small, so a comma is a decimal mark: "7,863" is below 8."""
    if is_blank(cell):
        return None
    try:
        value = float(cell)
    except TypeError, ValueError, OverflowError:
        if not (amount := _AMOUNT.fullmatch(_folded(cell))):
            raise ValueError("not a number") from None
        value = float(amount[1].replace(",", ".")) * _MULTIPLES[amount[2]]
    if not math.isfinite(value):
        raise ValueError("not finite")
    return value


def ungrouped(cell: Any) -> Any:
    """In a whole number a mark before three digits groups thousands: "1,234" and "1.234" are "1234"."""
    if isinstance(cell, str) and not cell.isdecimal():
        amount = _AMOUNT.fullmatch(_folded(cell))
        if amount and not amount[2] and (grouped := _GROUPED.fullmatch(amount[1])):
            return amount[1].replace(grouped[1], "")
    return cell


def count(cell: Any) -> int | None:
    if (value := number(ungrouped(cell))) is None:
        return None
    if not 0 <= value < 2**31 or abs(value - round(value)) > 1e-6:
        raise ValueError("not a count")
    return round(value)


def structure(cell: Any) -> Any:
    """The list or object that a text cell spells out, as JSON, pandas or PostgreSQL would; else the cell."""
    if not isinstance(cell, str) or not (cell := cell.strip()).startswith(("[", "{")):
        return cell
    if _POSTGRESQL_ARRAY.fullmatch(cell):
        return [item for item in next(csv.reader([cell[1:-1]], escapechar="\\")) if item != "NULL"]
    if _NUMPY_ARRAY.fullmatch(cell):
        return [item[1:-1] for item in re.findall(_QUOTED, cell)]
    if not _STRUCTURED.fullmatch(cell):
        return cell
    for parse in (json.loads, ast.literal_eval):
        try:
            return parse(cell)
        except ValueError, TypeError, SyntaxError, RecursionError, MemoryError:
            continue
    return cell


def items(cell: Any, *, titles: bool = False) -> list[Any]:
    """The members of a list, however it is written. Commas do not part `titles`."""
    if isinstance(cell, list) or isinstance(cell := structure(cell), list):
        return cell
    if isinstance(cell, dict) and len(cell) == 1 and isinstance(inner := next(iter(cell.values())), list):
        return inner  # {"keywords": [...]}
    if is_blank(cell):
        return []
    return _TITLE_BREAK.split(cell) if titles and isinstance(cell, str) else split(cell)


def split(cell: Any) -> list[Any]:
    if not isinstance(cell, str):
        return [cell]
    return parts if len(parts := _FIRM_BREAK.split(cell)) > 1 else _COMMA.split(cell)


def names(cell: Any, *, titles: bool = False) -> tuple[str, ...]:
    """The distinct names in a list. They recur from film to film, so each is kept in memory once."""
    found = items(cell, titles=titles)
    if not _are_clean(found):
        found = [text(unescaped(_name(item))) for item in found]
    return tuple(dict.fromkeys(map(sys.intern, filter(None, found))))


def json_value(cell: Any, depth: int = 0) -> Any:
    """The cell in the types that any JSON reader takes."""
    if depth > MAX_NESTING:
        raise RecursionError
    if cell is None or isinstance(cell, (str, bool)):
        return cell
    if isinstance(cell, int):
        return cell if abs(cell) < 2**63 else str(cell)
    if isinstance(cell, (float, Decimal)):
        return float(cell) if math.isfinite(cell) else None
    if isinstance(cell, dict):
        return {str(key): json_value(value, depth + 1) for key, value in cell.items()}
    if isinstance(cell, list | tuple):
        return [json_value(value, depth + 1) for value in cell]
    return msgspec.to_builtins(cell, enc_hook=str)


def _are_clean(found: list[Any]) -> bool:
    """Most lists are, and one look at the whole is much quicker than one at each name."""
    try:
        joined = " ".join(found)
    except TypeError:
        return False
    return text(unescaped(joined)) == joined


def _name(item: Any) -> Any:
    if not isinstance(item, dict):
        return item
    if (
        not (keys := [key for key in _NAME_KEYS if key in item] or list(item) * (len(item) == 1))
        and "@type" not in item
    ):
        raise ValueError("no name")
    return next((_name(item[key]) for key in keys if item[key]), None)


def _spelt(cell: Any) -> str:
    if isinstance(cell, list | dict):
        raise ValueError("not a single value")
    if is_blank(cell):
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _folded(cell: Any) -> str:
    return unicodedata.normalize("NFKC", text(cell)[:50]).lower().strip("()")
