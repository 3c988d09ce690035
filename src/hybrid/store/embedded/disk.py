"""Writes that outlast a crash, and that a reader sees whole or not at all."""

import math
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from hybrid.errors import StoreError
from hybrid.store import bundle

LEASE = 0.003  # seconds
PRIVATE = 0o700  # the mode of a folder
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)


@contextmanager
def reporting_failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"Cannot use {folder} ({error.strerror or error}): check its free space and permissions, "
            "or set HYBRID_HOME to another folder."
        ) from error


def private(path: str, flags: int) -> int:
    """An opener for files that only their owner may read."""
    return os.open(path, flags, 0o600)


def write(path: Path, pieces: Iterable[bytes | memoryview]) -> None:
    """Create or replace a file. The caller must be its only writer."""
    _put_in_place(path, pieces)
    sync_folder(path.parent)


def _put_in_place(path: Path, pieces: Iterable[bytes | memoryview]) -> None:
    draft = path.with_name(path.name + ".draft")
    try:
        with open(draft, "wb", opener=private) as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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

    def __init__(self, path: Path, last: int | None = None) -> None:
        """With `last`, only that many bytes are read, from the end."""
        self.path, self._name, self._last = path, os.fsencode(path), last
        self._lease: tuple[float, bytes | None] = -math.inf, None  # when it ends, and the content

    def read(self, fresh: bool) -> bytes | None:
        """None if there is no such file."""
        now, (end, content) = time.monotonic(), self._lease
        if fresh or now >= end:
            content = self._read()
            self._lease = now + LEASE, content
        return content

    def replace(self, pieces: Iterable[bytes | memoryview]) -> None:
        _put_in_place(self.path, pieces)
        seen_by = time.monotonic() + LEASE
        sync_folder(self.path.parent)
        time.sleep(max(seen_by - time.monotonic(), 0))

    def _read(self) -> bytes | None:
        try:
            descriptor = os.open(self._name, _READING)  # a file object would cost several times as much
            try:
                size = os.lseek(descriptor, 0, os.SEEK_END)
                os.lseek(descriptor, max(size - (self._last or size), 0), os.SEEK_SET)
                return os.read(descriptor, self._last or size)
            finally:
                os.close(descriptor)
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError:
            with reporting_failures(self.path.parent):
                raise


def checksummed(value: Struct) -> bytes:
    """A JSON object, whose last member is the checksum of the others."""
    text = msgspec.json.encode(value)
    return b'%s,"checksum":"%s"}' % (text[:-1], xxh3_64_hexdigest(text).encode())


def checked[T: Struct](kind: type[T], text: bytes, path: Path) -> T:
    """The reverse of `checksummed`. Format 1 has no checksum, so an unknown member may be a damaged one."""
    members, found, checksum = text.rpartition(b',"checksum":"')
    try:
        if found:
            text = members + b"}"
            if checksum != b'%s"}' % xxh3_64_hexdigest(text).encode():
                raise ValueError("its checksum differs")
        if not msgspec.json.decode(text, type=dict).keys() <= set(kind.__struct_fields__):
            raise ValueError("it has unknown members")
        return msgspec.json.decode(text, type=kind)
    except (ValueError, msgspec.DecodeError) as error:
        raise bundle.damaged(path, error) from error
