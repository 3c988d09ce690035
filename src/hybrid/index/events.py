"""The log of what was shown and clicked, in the form that `hybrid index --clicks` reads."""

import os
import re
import shutil
import time
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from filelock import FileLock
from msgspec import Meta, Struct

from hybrid.errors import HybridError, InputError
from hybrid.ingest.feedback.names import CLICKS
from hybrid.schema.messages import MAX_FILTERS, MAX_IDS, Kql, Query, Text, Year
from hybrid.store.connect import home
from hybrid.store.embedded.disk import sync_folder

Name = Annotated[str, Meta(min_length=1, max_length=512)]
Names = Annotated[list[Name], Meta(max_length=MAX_IDS)]
LAST_SECOND = 4_102_444_800  # the year 2100; a larger time was meant as milliseconds
ANONYMOUS = "anonymous"  # the visitor of every event that names nobody


class Filters(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The fields of a request that narrowed its results."""

    genres: Annotated[list[Text], Meta(max_length=MAX_FILTERS)] = []
    year_min: Year | None = None
    year_max: Year | None = None
    min_rating: float | None = None
    person: Text | None = None
    where: Annotated[dict[Text, Text], Meta(max_length=MAX_FILTERS)] = {}
    filter: Kql | None = None


class Event(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One list of results, and what the person did with it."""

    query: Query
    shown: Names
    clicked: Names
    user: Name | None = None
    visitor: Name | None = None
    watched: Name | None = None
    time: Annotated[float, Meta(ge=0, le=LAST_SECOND)] | None = None
    search_id: Name | None = None
    variant: Name | None = None
    filters: Filters | None = None


def default_log(index_name: str) -> Path:
    return home() / f"{index_name}.events.jsonl"


class EventLog:
    """Safe to share between threads and processes. The file is opened each time, so it can be rotated."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()  # replacing a link would leave the file behind it as it was
        self._lock = FileLock(f"{self.path}.lock", poll_interval=0.002)

    def create(self) -> None:
        """Fail now, and not at the first click, if the log cannot be written."""
        self._write(b"")

    def append(self, event: Event) -> None:
        """Return only when the event is on disk."""
        if event.time is None:
            event = msgspec.structs.replace(event, time=round(time.time(), 3))
        self._write(msgspec.json.encode(event) + b"\n")

    def forget(self, user: str) -> int:
        """Remove this user's events, and say how many there were. Appends wait meanwhile."""
        if not self.path.exists():
            return 0
        draft, removed = Path(f"{self.path}.draft"), 0
        with self._reporting(), self._lock, self.path.open("rb") as log:
            if not re.match(rb"\s*(\{(?!\r?\n\s)|$)", log.peek().removeprefix(BOM_UTF8)):
                raise InputError(f"{self.path} is not plain JSON Lines, so events cannot be removed from it.")
            try:
                with open(draft, "wb", opener=_private) as kept:
                    for line in log:
                        if _is_by(user, line):
                            removed += 1
                        else:
                            kept.write(line)
                    kept.flush()
                    os.fsync(kept.fileno())
                if removed:
                    _copy_permissions(self.path, draft)
                    log.close()
                    draft.replace(self.path)
                    sync_folder(self.path.parent)
            finally:
                draft.unlink(missing_ok=True)
        return removed

    def _write(self, line: bytes) -> None:
        with self._reporting(), ExitStack() as stack:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock:  # before opening, since `forget` replaces the file
                log = stack.enter_context(open(self.path, "a+b", opener=_private))
                size = log.seek(0, os.SEEK_END)
                log.seek(max(size - 1, 0))
                # A full disk or a kill can leave half a line, which must not take this one with it.
                log.write(line if log.read(1) in (b"", b"\n") else b"\n" + line)
                log.flush()
            os.fsync(log.fileno())
            if size == 0:
                sync_folder(self.path.parent)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise HybridError(
                f"Cannot write events to {self.path} ({error.strerror}); fix that or choose --events FILE."
            ) from error


def read_line(line: bytes) -> dict[str, Any]:
    """An event's fields, under whichever of their usual names a log has them. ValueError if it is none."""
    event = msgspec.json.decode(line.removeprefix(BOM_UTF8), type=dict[str, Any])
    return {field: event[key] for key, field in _fields(tuple(event)).items()}


@lru_cache(maxsize=256)
def _fields(keys: tuple[str, ...]) -> dict[str, str]:
    return CLICKS.match(keys)


def _is_by(user: str, line: bytes) -> bool:
    try:
        author = read_line(line).get("user")
    except ValueError:
        return msgspec.json.encode(user) in line  # half a line can still name them
    return author is not None and str(author) == user


def _copy_permissions(source: Path, target: Path) -> None:
    """The server must still be able to append after root has run `hybrid forget`."""
    shutil.copymode(source, target)
    if os.name == "posix":
        with suppress(PermissionError):
            os.chown(target, source.stat().st_uid, source.stat().st_gid)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
