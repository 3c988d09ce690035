"""Years and moments, however they are spelt."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

from hybrid.ingest import cells

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DAY = 86_400
LATEST = 2**33  # seconds: the year 2242
# Spreadsheets count days from the last days of 1899. These are the years 1927 to 2118.
SERIAL_DAYS, SERIAL_OF_EPOCH = (10_000, 80_000), 25_569
DAY_AND_MONTH = re.compile(r"(\d\d?)([./-])(\d\d?)\2\d\d")

_YEAR = re.compile(r"(?<!\d)(1[89]\d\d|2[01]\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY_OF_MONTH = r"\d\d?(?:st|nd|rd|th)?"
# dateutil finds a date in almost anything, so it is shown only what has a date's shape.
DATE = re.compile(
    r"(?<!\d)(?:\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?日?|\d\d?(?P<mark>[./-])\d\d?(?P=mark)(?:\d{4}|\d\d)"
    rf"|{_DAY_OF_MONTH}[ -]{_MONTH},?[ -](?:\d{{4}}|\d\d)|\b{_MONTH} {_DAY_OF_MONTH},? \d{{4}})(?!\d)",
    re.IGNORECASE,
)
_MOMENT = re.compile(
    rf"(?:[a-z]{{3,9}},? )?(?:{DATE.pattern})"
    r"(?:,?[ T]\d\d?:\d\d[\d:.]*(?: ?[ap]m)?(?: ?[a-z]{1,4})?(?: ?[+-][\d:]+)?)?",
    re.IGNORECASE,
)


def year(cell: Any) -> int | None:
    """The year in a year or a date; of several dates, the first year."""
    if isinstance(cell, date):
        return cell.year
    if type(cell) is int and 1800 <= cell < 2200:
        return cell
    if cells.is_blank(cell):
        return None
    spelt = unicodedata.normalize("NFKC", str(cell))
    if years := _YEAR.findall(spelt):
        return min(map(int, years))
    if spelt.startswith("0000") or not (whole := cells.number(cells.ungrouped(cell))):
        return None
    return (EPOCH + timedelta(seconds=_from_number(whole))).year


def milliseconds(cell: Any, *, day_first: bool = False) -> float | None:
    """A date or moment since 1970, or None if the cell is not one. A year stands for its first day."""
    try:
        if isinstance(cell, str):
            return _from_text(cell.strip()[:100], day_first) * 1000
        return _from_number(cell) * 1000 if type(cell) in (int, float) else None
    except ValueError, OverflowError:
        return None


def is_day_first(spelt: str) -> bool | None:
    """What a date such as 31/01/2024 shows of its column's order. None if it shows nothing."""
    if not (numbers := DAY_AND_MONTH.match(spelt)):
        return None
    return True if int(numbers[1]) > 12 or numbers[2] == "." else False if int(numbers[3]) > 12 else None


@lru_cache(maxsize=1 << 15)
def parse(spelt: str, day_first: bool) -> float:
    from dateutil import parser

    # Left to itself, dateutil takes a zone's name for this machine's zone, or warns about it.
    return seconds(
        parser.parse(spelt, default=EPOCH, dayfirst=day_first, tzinfos=lambda _, offset: offset or 0)
    )


def seconds(moment: datetime) -> float:
    """A moment with no zone is in UTC, so that a build is the same on every machine."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _from_text(spelt: str, day_first: bool) -> float:
    if spelt.removeprefix("-").isdecimal():
        return _from_number(int(spelt))
    try:
        return seconds(datetime.fromisoformat(f"{spelt}-01" if len(spelt) == len("1999-03") else spelt))
    except ValueError:
        if not _MOMENT.fullmatch(spelt := unicodedata.normalize("NFKC", spelt)):
            raise
    spelt = re.sub(" ?[年月] ?", "-", spelt).replace("日", " ")
    return parse(spelt, day_first and bool(DAY_AND_MONTH.match(spelt)))


def _from_number(number: float) -> float:
    """A year, a spreadsheet's day, 19990331, or a Unix time in seconds or finer."""
    if 1800 <= number < 2200 and number == int(number):
        return seconds(datetime(int(number), 1, 1, tzinfo=UTC))
    if SERIAL_DAYS[0] <= number < SERIAL_DAYS[1]:
        return round((number - SERIAL_OF_EPOCH) * DAY)
    if _YEAR.fullmatch(digits := f"{number:.0f}") and len(digits) == len("19990331"):
        return seconds(datetime.fromisoformat(digits))
    if not SERIAL_DAYS[1] <= abs(number) < LATEST * 10**9:
        raise ValueError("not a date")
    while abs(number) >= LATEST / 2:
        number /= 1000
    return number
