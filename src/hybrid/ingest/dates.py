"""Years and moments, however they are spelt."""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
from dateutil import parser
from numpy.typing import NDArray

from hybrid.ingest import cells
from hybrid.ingest.formats.grid import BulkColumn
from hybrid.ingest.notes import Notes

_YEAR = re.compile(r"(?<!\d)(1[89]\d\d|2[01]\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([./-])(\d\d?)\2\d\d")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = 86_400
# Spreadsheets count days from the last days of 1899. These are the years 1927 to 2118.
_SERIAL_DAYS, _SERIAL_OF_EPOCH = (10_000, 80_000), 25_569
LATEST = 2**33  # seconds: the year 2242


def year(cell: Any) -> int | None:
    """The year in a year or a date; of several dates, the first year."""
    if isinstance(cell, date):
        return cell.year
    if type(cell) is int and 1800 <= cell < 2200:
        return cell
    if cells.is_blank(cell):
        return None
    if years := _YEAR.findall(unicodedata.normalize("NFKC", str(cell))):
        return min(map(int, years))
    if isinstance(cell, int) and 10**9 < abs(cell) < LATEST * 1000:  # pandas writes milliseconds into JSON
        return (_EPOCH + timedelta(milliseconds=cell if abs(cell) > 2**31 else cell * 1000)).year
    if str(cell).startswith("0000") or not (whole := cells.count(cell)):
        return None
    if _SERIAL_DAYS[0] <= whole < _SERIAL_DAYS[1]:
        return (_EPOCH + timedelta(days=whole - _SERIAL_OF_EPOCH)).year
    if not 1800 <= whole < 2200:
        raise ValueError("not a year")
    return whole


class Times:
    """A column of moments. Whether 01/02/2024 is in January, only the whole column can tell."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._values = array("d")
        self._day_first: dict[int, float] = {}  # the other reading of each row that has two
        self._doubt: tuple[int, str] | None = None
        self._orders: set[str] = set()

    def extend(self, column: Sequence[Any], lines: Sequence[int]) -> None:
        try:
            self._values.frombytes(_floats(column).tobytes())
        except TypeError, ValueError, OverflowError:
            for cell, line in zip(column, lines, strict=True):
                try:
                    self._values.append(self._read(cell, line))
                except ValueError, OverflowError:
                    self._notes.add("kept without a time, which is unreadable", line, cell)
                    self._values.append(0)

    def seconds(self) -> NDArray[np.int64]:
        """Seconds since 1970; 0 where there is none."""
        values = np.nan_to_num(np.frombuffer(self._values), copy=False, posinf=0, neginf=0)
        if self._doubt and len(self._orders) != 1:
            line, cell = self._doubt
            raise self._notes.error(
                f"{cell!r} may be day first or month first: write dates as 2024-01-31.", line
            )
        if self._orders == {"day"}:
            values[list(self._day_first)] = list(self._day_first.values())
        given = values > 0
        if (
            _SERIAL_DAYS[0]
            <= values.min(where=given, initial=LATEST)
            <= values.max(initial=0)
            < _SERIAL_DAYS[1]
        ):
            values[given] = np.round((values[given] - _SERIAL_OF_EPOCH) * _DAY)
        for _ in ("milliseconds", "microseconds", "nanoseconds"):
            values[values >= LATEST] /= 1000
        return values.clip(0, LATEST - 1, out=values).astype(np.int64)

    def _read(self, cell: Any, line: int) -> float:
        if cells.is_blank(cell):
            return 0
        spelt = unicodedata.normalize("NFKC", str(cell)[:100]).strip()
        try:
            return float(cells.ungrouped(spelt))
        except ValueError:
            pass
        try:
            return _seconds(datetime.fromisoformat(spelt))
        except ValueError:
            return self._read_date(re.sub("[年月]", "-", spelt).replace("日", " "), line)

    def _read_date(self, spelt: str, line: int) -> float:
        if not (numbers := _DAY_AND_MONTH.match(spelt)):
            return _parse(spelt, day_first=False)
        first, second = int(numbers[1]), int(numbers[3])
        day_first = first > 12 or numbers[2] == "."
        moment = _parse(spelt, day_first)
        if day_first or second > 12:
            self._orders.add("day" if day_first else "month")
        elif first != second:
            self._day_first[len(self._values)] = _parse(spelt, day_first=True)
            self._doubt = self._doubt or (line, spelt)
        return moment


def _floats(column: Sequence[Any]) -> NDArray[np.float64]:
    if isinstance(column, BulkColumn):
        return column.floats()
    return np.fromiter(map(float, column), np.float64) if any(column) else np.zeros(len(column))


@lru_cache(maxsize=1 << 15)
def _parse(spelt: str, day_first: bool) -> float:
    # Left to itself, dateutil takes a zone's name for this machine's zone, or warns about it.
    return _seconds(
        parser.parse(spelt, default=_EPOCH, dayfirst=day_first, tzinfos=lambda _, offset: offset or 0)
    )


def _seconds(moment: datetime) -> float:
    """A moment with no zone is in UTC, so that a build is the same on every machine."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
