"""Writes that outlast a crash, and that a reader sees whole or not at all."""

import math
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hybrid.errors import StoreError

LEASE = 0.02  # seconds


@contextmanager
def reporting_failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"Cannot use {folder} ({error.strerror or error}): check its free space and permissions, "
            "or set HYBRID_HOME to another folder."
        ) from error


def write(path: Path, pieces: Iterable[bytes | memoryview]) -> None:
    """Create or replace a file. The caller must be its only writer."""
    draft = path.with_name(path.name + ".draft")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Make the folder's list of names durable. Windows has no call for this."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class Pointer:
    """A small file that every query consults, and that is replaced now and then.

    A reader trusts what it last read for a moment, and a writer waits that long before it returns. So a
    query that starts after a change was made always sees it, and a busy reader seldom opens the file.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lease = -math.inf, b""  # when it ends, and the content

    def read(self, fresh: bool) -> bytes:
        if fresh:
            return self.path.read_bytes()
        now, (end, content) = time.monotonic(), self._lease
        if now >= end:
            content = self.path.read_bytes()
            self._lease = now + LEASE, content
        return content

    def replace(self, content: bytes) -> None:
        write(self.path, [content])
        time.sleep(LEASE)
