"""Bytes as lines of text."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

import chardet

from hybrid.ingest.limits import MAX_ROW_CHARACTERS
from hybrid.ingest.notes import Notes

# Each further candidate makes a short English or Chinese file likelier to be mistaken.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp1252")
_BLOCK = 1 << 18
_SAMPLE = 1 << 12


class Text:
    """A file's text, which can be read again and again. Bytes that are not text become lone surrogates."""

    def __init__(self, file: IO[bytes], notes: Notes, encoding: str | None = None) -> None:
        self._notes = notes
        encoding = encoding or _encoding(file)
        if not encoding.startswith("utf"):
            notes.remarks.append(f"not UTF-8, so read as {encoding}")
        self.size = file.seek(0, io.SEEK_END)  # in bytes
        self._file = io.TextIOWrapper(file, encoding, errors="surrogateescape")

    def close(self) -> None:
        self._file.close()

    def read(self, size: int = -1) -> str:
        self._file.seek(0)
        return self._file.read(size)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(io.StringIO, self.blocks(_BLOCK)))

    def blocks(self, size: int) -> Iterator[str]:
        """Whole lines, about `size` characters at a time."""
        self._file.seek(0)
        number = 1
        while block := self._file.read(size):
            block += self._file.readline(MAX_ROW_CHARACTERS + 1)
            last = block.rfind("\n", 0, -1) + 1
            if len(block) - last > MAX_ROW_CHARACTERS:
                raise self._notes.too_long(number + block.count("\n", 0, last))
            number += block.count("\n")
            yield block


def _encoding(file: IO[bytes]) -> str:
    # ASCII says nothing about the encoding, and the first accent may be far down.
    sample = next((block for block in iter(partial(file.read, _SAMPLE), b"") if not block.isascii()), b"")
    found = chardet.detect(
        sample + file.read(_SAMPLE),
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"
