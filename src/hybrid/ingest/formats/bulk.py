"""The fast way through a very long file of plain rows: pyarrow splits it, and no cell becomes an object."""

from collections.abc import Generator, Sequence
from typing import Any

import pyarrow as pa
from pyarrow import csv

from hybrid.ingest.formats.grid import Batch, BulkColumn
from hybrid.ingest.formats.text import Text

_BLOCK = 1 << 24


class _Column(BulkColumn):
    def __init__(self, cells: Any) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, index: Any) -> Any:
        return self._cells[index].as_py()

    def distinct(self) -> tuple[list[str], Any]:
        coded = self._cells.dictionary_encode()
        return coded.dictionary.to_pylist(), coded.indices.to_numpy()

    def floats(self) -> Any:
        return self._cells.cast(pa.float64()).to_numpy()


def batches(
    text: Text, header: Sequence[str], delimiter: str, skipped: int
) -> Generator[Batch, None, int | None]:
    """Stops before the first block with a quote or an odd row, if any, and returns the lines above it."""
    done = skipped
    for block in text.blocks(_BLOCK):
        *above, block = block.split("\n", skipped)
        if len(above) < skipped or (table := _parse(block.rstrip("\n"), header, delimiter)) is None:
            return done
        columns: dict[str, Sequence[Any]] = {name: _Column(table[name].combine_chunks()) for name in header}
        yield Batch(range(done + 1, done + 1 + len(table)), columns)
        done, skipped = done + block.count("\n"), 0
    return None


def _parse(block: str, header: Sequence[str], delimiter: str) -> Any:
    if '"' in block:
        return None
    try:
        table = csv.read_csv(
            pa.py_buffer(block.replace(delimiter, "\x1f").encode()),
            csv.ReadOptions(column_names=header, use_threads=False),
            csv.ParseOptions(delimiter="\x1f", ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types=dict.fromkeys(header, pa.string()),
                null_values=["", header[0]],
                strings_can_be_null=True,
            ),
        )
    except ValueError:
        return None
    return None if any(column.null_count for column in table.columns) else table
