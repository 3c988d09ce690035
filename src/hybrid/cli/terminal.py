"""Writes to the terminal. Everything passes through here, so a user's text cannot steer it."""

import re
import sys
from collections.abc import Container, Sequence
from typing import TextIO

from rich.cells import cell_len as width
from rich.cells import set_cell_size

# Control characters, line separators, overrides of the writing direction, and undecodable bytes.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def show(*lines: str) -> None:
    """Print results."""
    _write(sys.stdout, lines)


def say(*lines: str) -> None:
    """Print progress, warnings and errors."""
    _write(sys.stderr, lines)


def show_json(value: object) -> None:
    """Print one line of JSON, in UTF-8 whatever the locale."""
    import msgspec

    text = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", msgspec.json.encode(value).decode())
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.buffer.flush()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, cells: int) -> str:
    return text if width(text) <= cells else set_cell_size(text, cells - 1).rstrip() + "…"


def table(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """One line a row, with the columns lined up; those in `right` are aligned to the right.

    Only the measuring is rich's: importing its `Table` would add a sixth to the time of `hybrid query`.
    """
    rows = [[_UNSAFE.sub(" ", cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def pad(column: int, cell: str) -> str:
        space = " " * (widths[column] - width(cell))
        return space + cell if column in right else cell + space

    return ["  ".join(pad(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def _write(stream: TextIO, lines: Sequence[str]) -> None:
    text = "".join(_UNSAFE.sub(" ", line) + "\n" for line in lines)
    stream.buffer.write(text.encode(stream.encoding, "replace"))
    stream.buffer.flush()
