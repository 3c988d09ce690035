"""The log of what was shown and clicked, in the form that `hybrid index --clicks` reads."""

import os
import time
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock
from msgspec import Meta, Struct

from hybrid.errors import HybridError
from hybrid.schema.messages import MAX_IDS, Text
from hybrid.store.embedded.disk import sync_folder

Name = Annotated[str, Meta(min_length=1, max_length=512)]
Names = Annotated[list[Name], Meta(max_length=MAX_IDS)]
LAST_SECOND = 4_102_444_800  # the year 2100; a larger time was meant as milliseconds


class Event(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One list of results, and what the person did with it."""

    query: Text
    shown: Annotated[list[Name], Meta(min_length=1, max_length=MAX_IDS)]
    clicked: Names
    user: Name | None = None
    watched: Name | None = None
    time: Annotated[float, Meta(ge=0, le=LAST_SECOND)] | None = None
    search_id: Name | None = None


class EventLog:
    """Safe to share between threads and processes. The file is opened each time, so it can be rotated."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = FileLock(path.with_name(f"{path.name}.lock"), poll_interval=0.002)

    def create(self) -> None:
        """Fail now, and not at the first click, if the log cannot be written."""
        self._write(b"")

    def append(self, event: Event) -> None:
        """Return only when the event is on disk."""
        if event.time is None:
            event = msgspec.structs.replace(event, time=round(time.time(), 3))
        self._write(msgspec.json.encode(event) + b"\n")

    def _write(self, line: bytes) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with open(self._path, "a+b", opener=_private) as log:
                with self._lock:
                    size = log.seek(0, os.SEEK_END)
                    log.seek(max(size - 1, 0))
                    # A full disk or a kill can leave half a line, which must not take this one with it.
                    log.write(line if log.read(1) in (b"", b"\n") else b"\n" + line)
                    log.flush()
                os.fsync(log.fileno())
            if size == 0:
                sync_folder(self._path.parent)
        except OSError as error:
            raise HybridError(
                f"Cannot write events to {self._path} ({error.strerror}); mend that or choose --events FILE."
            ) from error


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
