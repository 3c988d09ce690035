"""Rows that a program hands over: a DataFrame, an Arrow table, or an iterable of dicts."""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import Decimal
from typing import Any

import msgspec
import numpy as np

from hybrid.ingest.formats import records
from hybrid.ingest.formats.grid import BATCH_ROWS, Batch
from hybrid.ingest.limits import MAX_NESTING
from hybrid.ingest.notes import Notes


def batches(data: Any, notes: Notes) -> Iterator[Batch]:
    notes.unit = "row"
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        data = _from_pandas(data)
    elif hasattr(data, "__arrow_c_stream__"):  # polars and DuckDB too
        from hybrid.ingest.formats import arrow

        return arrow.from_stream(data, notes)
    elif isinstance(data, Mapping | msgspec.Struct):
        data = [data]
    if not isinstance(data, Iterable) or isinstance(data, bytes) or hasattr(data, "read"):
        raise notes.error(
            f"cannot be a {type(data).__name__}: give a path, a DataFrame, an Arrow table or dicts."
        )
    return records.batches(_numbered(data, notes), notes)


def _numbered(rows: Iterable[Any], notes: Notes) -> Iterator[tuple[int, Any]]:
    for number, row in enumerate(rows, 1):
        try:
            yield number, _plain(row._asdict() if hasattr(row, "_asdict") else row)
        except RecursionError:
            raise notes.error(f"it nests deeper than {MAX_NESTING} levels: flatten it.", number) from None


def _from_pandas(frame: Any) -> Iterator[dict[str, Any]]:
    """Not through Arrow, which refuses a column of mixed types. NaN, NaT and NA all mean "not given"."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    for start in range(0, len(frame), BATCH_ROWS):
        columns = [
            [
                math.nan if gap and cell is not None else cell
                for cell, gap in zip(column.array, column.isna(), strict=True)
            ]
            for _, column in frame.iloc[start : start + BATCH_ROWS].items()
        ]
        yield from (dict(zip(frame.columns, row, strict=True)) for row in zip(*columns, strict=True))


def _plain(cell: Any, depth: int = 0) -> Any:
    if type(cell) in (str, int, float, bool) or cell is None:
        return cell
    if depth > MAX_NESTING + 1:
        raise RecursionError
    if isinstance(cell, Mapping):
        return {str(key): _plain(value, depth + 1) for key, value in cell.items()}
    if isinstance(cell, list | tuple | np.ndarray | Set):
        return [
            _plain(item, depth + 1) for item in (sorted(cell, key=str) if isinstance(cell, Set) else cell)
        ]
    if isinstance(cell, np.floating | Decimal):
        return float(str(cell))  # or a float32's 7.9 would be 7.900000095
    if isinstance(cell, np.generic):
        return (cell.astype("datetime64[us]") if isinstance(cell, np.datetime64) else cell).item()
    if hasattr(cell, "to_pydatetime"):
        return cell.to_pydatetime(warn=False)
    if isinstance(cell, msgspec.Struct) or dataclasses.is_dataclass(cell):
        return _plain(msgspec.to_builtins(cell, enc_hook=str), depth)
    return cell
