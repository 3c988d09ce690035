"""A lock across machines: a document that its holder keeps rewriting.

One that stands still for `EXPIRY` seconds is taken over, so no two clocks are ever compared. On the holder's
own machine a file lock tells at once that it has died. A holder that was only asleep finds out at `check`.
"""

import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from elasticsearch import ConflictError, NotFoundError

from hybrid.errors import StoreError
from hybrid.store.elastic.cache import ModelCache
from hybrid.store.elastic.indices import Indices
from hybrid.store.elastic.mappings import definition
from hybrid.store.elastic.names import inlet

EXPIRY = 15.0
_HEARTBEAT = 2.0
_POLL = 0.1


class Lease:
    def __init__(self, indices: Indices, purpose: str, cache: ModelCache) -> None:
        self._indices, self._cluster, self._names = indices, indices.cluster, indices.names
        self._purpose = purpose
        self._cache = cache
        self._token = secrets.token_hex(8)

    @contextmanager
    def held(self) -> Iterator[None]:
        from filelock import FileLock  # slow to import, and of no use to a query

        if not self._indices.behind(self._names.locks):
            self._indices.create(self._names.locks, definition("locks"))
        with ExitStack() as stack:
            with self._cache.writing() as folder:
                stack.enter_context(FileLock(folder / f"{self._purpose}.lock", poll_interval=0.005))
                self._acquire(folder / f"{self._purpose}.holder")
            done = threading.Event()
            heart = threading.Thread(target=self._beat, args=[done], daemon=True)
            heart.start()
            try:
                yield
            finally:
                done.set()
                heart.join()
                self._release()

    def check(self) -> dict[str, Any]:
        """The lock's document, if it is still ours. Only reads, so it works on a full disk."""
        with self._cluster.translating():
            seen = self._read()
        if not seen or seen["_source"]["token"] != self._token:
            raise StoreError(
                f"This run stalled and another took over the index {self._names.alias!r}: "
                "run the command again."
            )
        return seen

    def raise_fence(self) -> dict[str, Any]:
        """Add an alias that every takeover removes, and give the action that requires and removes it."""
        fence = {"index": self._names.locks, "alias": self._names.fence(self._token)}
        self._indices.change_aliases([{"add": fence}])
        return {"remove": fence | {"must_exist": True}}

    def remove_fences(self) -> None:
        with self._cluster.translating(), suppress(NotFoundError):
            self._cluster.writer.indices.delete_alias(index=self._names.locks, name=self._names.fence("*"))

    def _acquire(self, last_holder: Path) -> None:
        # We hold this machine's file lock, so whoever wrote this file has died or finished.
        dead = last_holder.read_text() if last_holder.exists() else None
        last_seen, since = None, time.monotonic()
        with self._cluster.translating():
            while True:
                seen = self._read()
                if seen != last_seen:
                    last_seen, since = seen, time.monotonic()
                abandoned = seen and seen["_source"]["token"] in (dead, self._token)
                if not seen or abandoned or time.monotonic() - since > EXPIRY:
                    last_holder.write_text(self._token)
                    if self._write(seen):
                        break
                time.sleep(_POLL)
        if seen:
            self.remove_fences()

    def _beat(self, done: threading.Event) -> None:
        while not done.wait(_HEARTBEAT):
            with suppress(StoreError), self._cluster.translating():  # the holder checks for itself
                self._write(self.check())

    def _release(self) -> None:
        with suppress(StoreError), self._cluster.translating():  # if this fails, the lease expires
            version = _version(self.check())
            self._cluster.client.delete(index=inlet(self._names.locks), id=self._purpose, **version)

    def _read(self) -> dict[str, Any] | None:
        answer = self._cluster.client.options(ignore_status=404).get(
            index=self._names.locks, id=self._purpose
        )
        return dict(answer.body) if answer.body.get("found") else None

    def _write(self, over: dict[str, Any] | None) -> bool:
        """Succeeds only if the document is still as it was seen."""
        condition = _version(over) if over else {"op_type": "create"}
        holder = {"token": self._token, "host": socket.gethostname(), "pid": os.getpid()}
        try:
            self._cluster.client.index(
                index=inlet(self._names.locks),
                id=self._purpose,
                document=holder,
                require_alias=True,
                **condition,
            )
        except ConflictError:
            return False
        return True


@contextmanager
def fenced(leases: Sequence[Lease]) -> Iterator[list[dict[str, Any]]]:
    """Actions to add to a change of aliases so that it lands before any successor starts, or never.

    Without them a switch that was under way when its sender died could overtake the next writer.
    """
    try:
        fence = [lease.raise_fence() for lease in leases[-1:]]
        for lease in leases:
            lease.check()  # still ours now that the fence stands, so any takeover will come upon it
        yield fence
    except BaseException:
        for lease in leases[-1:]:
            lease.remove_fences()
        raise


def _version(document: dict[str, Any]) -> dict[str, Any]:
    return {"if_seq_no": document["_seq_no"], "if_primary_term": document["_primary_term"]}
