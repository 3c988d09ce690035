"""A table of figures, which the terminal and the HTML report both show."""

from typing import NamedTuple

Cell = str | int | float | None  # None: does not apply


class Table(NamedTuple):
    """The first column names the row. For ratings, the HTML report plots each of the others."""

    title: str
    note: str  # the method, in a sentence or two
    columns: list[str]
    rows: list[list[Cell]]


def spell(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}" if abs(cell) < 10 else f"{cell:,.1f}"
    return f"{cell:,}" if isinstance(cell, int) else cell or ""
