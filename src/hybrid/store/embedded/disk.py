"""Writes that outlast a crash, and that a reader sees whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hybrid.errors import StoreError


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


def read(path: Path) -> bytes:
    """A small file. This runs twice a query, and takes half the time of `Path.read_bytes`."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        content = b""
        while more := os.read(descriptor, 16_384):
            content += more
        return content
    finally:
        os.close(descriptor)
