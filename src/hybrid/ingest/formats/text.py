"""Bytes as lines of text."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from typing import IO

import chardet

from hybrid.errors import RequestError
from hybrid.ingest.limits import MAX_EXAMINED_BYTES, MAX_ROW_CHARACTERS
from hybrid.ingest.notes import Notes

# Each further Latin code page makes a short Western file likelier to be mistaken for it.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "koi8-r"),
)
# Below these confidences a few Western accents are taken for these encodings; below the last, noise is.
_DOUBT, _NOISE = {"cp1250": 0.06, "cp1251": 0.12}, 0.015
_BLOCK = 1 << 18


class Text:
    """A file's text, which can be read again and again. Bytes that are not text become lone surrogates."""

    def __init__(self, file: IO[bytes], notes: Notes, encoding: str | None = None) -> None:
        self._notes = notes
        encoding = encoding or _encoding(file.read(MAX_EXAMINED_BYTES + 1), notes)
        self.size = file.seek(0, io.SEEK_END)  # in bytes
        try:
            marked = "utf-8-sig" if codecs.lookup(encoding).name in ("ascii", "utf-8") else encoding
            self._file = io.TextIOWrapper(file, marked, errors="surrogateescape")
        except LookupError:
            raise RequestError(
                f"--encoding {encoding}: there is no such encoding; try utf-8, cp1252 or gbk."
            ) from None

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


def _encoding(content: bytes, notes: Notes) -> str:
    found = chardet.detect(
        content,
        max_bytes=MAX_EXAMINED_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )
    encoding = found["encoding"]
    # A doubt does not matter where the guess gives the same text as the commonest encoding.
    if not encoding or (
        found["confidence"] < _DOUBT.get(encoding, _NOISE)
        and content.decode(encoding, "replace") != content.decode("cp1252", "replace")
    ):
        raise notes.error(
            "is not a table, or is text whose encoding cannot be told: name it, as in --encoding utf-8, "
            "cp1252 or gbk."
        )
    if not encoding.startswith(("utf", "ascii")):
        notes.remarks.append(f"not UTF-8, so read as {encoding} (--encoding NAME overrides it)")
    return encoding
