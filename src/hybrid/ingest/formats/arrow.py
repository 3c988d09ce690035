"""Parquet, and tables that are already in Arrow's form."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from hybrid.ingest.formats.grid import BATCH_ROWS, Batch, column_names
from hybrid.ingest.notes import Notes
from hybrid.ingest.source import Source


def from_stream(table: Any, notes: Notes) -> Iterator[Batch]:
    stream = pa.RecordBatchReader.from_stream(table)
    header, first = column_names(stream.schema.names, notes), 1
    for chunk in stream:
        for start in range(0, len(chunk), BATCH_ROWS):
            yield _batch(chunk.slice(start, BATCH_ROWS), header, first + start)
        first += len(chunk)


def from_parquet(file: IO[bytes], source: Source, notes: Notes) -> Iterator[Batch]:
    notes.unit = "row"
    try:
        parquet = ParquetFile(file)
        header, first, room = column_names(parquet.schema_arrow.names, notes), 1, source.limit
        for rows in parquet.iter_batches(_batch_rows(parquet.metadata, source)):
            if (room := room - rows.nbytes) < 0:
                raise source.too_large()
            yield _batch(rows, header, first)
            first += len(rows)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise notes.error(f"is damaged Parquet ({str(error).strip()}): export it again.") from error


def _batch(rows: Any, header: list[str], first: int) -> Batch:
    columns = zip(header, map(_cells, rows.columns), strict=True)
    return Batch(range(first, first + len(rows)), dict(columns), typed=True)


def _batch_rows(metadata: Any, source: Source) -> int:
    """A value is stored once however often it recurs, so a batch may be its rows times a whole column."""
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
    if sum(chunk.total_uncompressed_size + 8 * chunk.num_values for chunk in chunks) > source.limit:
        raise source.too_large()
    largest = max((group.total_byte_size for group in groups), default=0)
    return int(min(BATCH_ROWS, 1 + source.limit // (largest + 1)))


def _cells(column: Any) -> list[Any]:
    if pa.types.is_float32(column.type):  # or 7.9 would be 7.900000095
        column = column.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_timestamp(column.type):  # Python's datetime has no nanoseconds
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    return list(column.to_pylist(maps_as_pydicts="lossy"))
