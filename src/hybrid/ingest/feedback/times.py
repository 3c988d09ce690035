"""When each rating was given, or each page shown."""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hybrid.ingest import cells
from hybrid.ingest.dates import DAY, DAY_AND_MONTH, LATEST, SERIAL_DAYS, SERIAL_OF_EPOCH, parse, seconds
from hybrid.ingest.formats.grid import BulkColumn
from hybrid.ingest.notes import Notes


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
            SERIAL_DAYS[0]
            <= values.min(where=given, initial=LATEST)
            <= values.max(initial=0)
            < SERIAL_DAYS[1]
        ):
            values[given] = np.round((values[given] - SERIAL_OF_EPOCH) * DAY)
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
            return seconds(datetime.fromisoformat(spelt))
        except ValueError:
            return self._read_date(re.sub("[年月]", "-", spelt).replace("日", " "), line)

    def _read_date(self, spelt: str, line: int) -> float:
        if not (numbers := DAY_AND_MONTH.match(spelt)):
            return parse(spelt, day_first=False)
        first, second = int(numbers[1]), int(numbers[3])
        day_first = first > 12 or numbers[2] == "."
        moment = parse(spelt, day_first)
        if day_first or second > 12:
            self._orders.add("day" if day_first else "month")
        elif first != second:
            self._day_first[len(self._values)] = parse(spelt, day_first=True)
            self._doubt = self._doubt or (line, spelt)
        return moment


def _floats(column: Sequence[Any]) -> NDArray[np.float64]:
    if isinstance(column, BulkColumn):
        return column.floats()
    return np.fromiter(map(float, column), np.float64) if any(column) else np.zeros(len(column))
