"""Writes that outlast a crash, and that a reader sees whole or not at all."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hybrid.errors import StoreError

SETTLING = 2.0  # seconds; the coarsest clock that a file system keeps
_TRUSTED_FOR = 1.0  # seconds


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
    """A small file that `write` replaces now and then, and that every query consults."""

    def __init__(self, path: Path) -> None:
        self.path, self._name = path, str(path)
        self._settled: tuple[tuple[int, ...], bytes] | None = None

    def glance(self) -> bytes:
        """The content. While the file looks the same it is opened only now and then, for NFS's sake.

        A new file can be given an old one's inode and, within a tick of the clock, its time. So as in
        git's index, looks are trusted only if the file had lain still for a while when it was read.
        """
        status, now = os.stat(self._name), time.time()  # noqa: PTH116 (twice as quick as `Path.stat`)
        looks = status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size, int(now / _TRUSTED_FOR)
        if (settled := self._settled) and settled[0] == looks:
            return settled[1]
        content = self.path.read_bytes()
        self._settled = (looks, content) if now - max(status.st_mtime, status.st_ctime) > SETTLING else None
        return content
