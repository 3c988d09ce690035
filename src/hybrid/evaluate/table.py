"""A table of figures, which the terminal, the JSON and the HTML report all know how to show."""

from msgspec import Struct

Cell = str | int | float | None  # None: does not apply


class Table(Struct):
    """The first column names the row. The HTML report plots the second."""

    name: str  # a stable key for the JSON, such as "personal"
    title: str
    note: str  # the method, in a sentence or two
    columns: list[str]
    rows: list[list[Cell]]


def spell(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}" if abs(cell) < 10 else f"{cell:,.1f}"
    return f"{cell:,}" if isinstance(cell, int) else cell or ""
