"""The index as the event loop sees it: calls that never hold the loop up, and a watch on the store."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from anyio import CancelScope, CapacityLimiter, to_thread

from hybrid.api.index import Index
from hybrid.errors import HybridError, UnavailableError

CHECK_EVERY = 0.5  # seconds
PATIENCE = 2.0  # seconds of silence after which Elasticsearch counts as down
THREADS = 8  # calls to Elasticsearch in flight, per worker
SILENT = "Elasticsearch has stopped answering; try again shortly."

log = logging.getLogger("uvicorn.error")


class Backend:
    """The embedded store is called on the loop: it only computes, and a thread would cost more than it frees.

    Elasticsearch is called from threads. A single call has no deadline, since it may be fetching a new
    model. Instead a cheap check runs beside the calls, and when that goes unanswered they all give up.
    """

    def __init__(self, index: Index, *, remote: bool) -> None:
        self.index = index
        self.generation: str | None = None  # at the last check; None if that failed
        self._remote = remote
        self._silent = False
        self._waiting: set[CancelScope] = set()
        self._threads, self._own_thread = CapacityLimiter(THREADS), CapacityLimiter(1)
        self._writer = CapacityLimiter(1)  # writes take turns anyway
        self._answered_at = 0.0
        self._fault: str | None = None
        self._checked = asyncio.Event()

    async def call[T](self, work: Callable[..., T], *args: object) -> T:
        if not self._remote:
            return work(*args)
        if not self._silent:
            with CancelScope() as scope:
                self._waiting.add(scope)
                try:
                    answer = await to_thread.run_sync(
                        work, *args, abandon_on_cancel=True, limiter=self._threads
                    )
                finally:
                    self._waiting.discard(scope)
                self._answered_at = time.monotonic()
                return answer
        raise UnavailableError(SILENT)

    async def write[T](self, work: Callable[[Index], T]) -> T:
        """On either store a write waits for a disk. It is never abandoned, so its answer is its outcome."""
        if self._silent:
            raise UnavailableError(SILENT)
        return await to_thread.run_sync(work, self.index, limiter=self._writer)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        watch = asyncio.create_task(self._watch())
        await self._checked.wait()
        with suppress(HybridError):
            await self.call(self._warm_up)
        yield
        watch.cancel()

    def _warm_up(self) -> None:
        """Load the model and the catalogue's languages before the first visitor has to wait for them."""
        titles = [hit.title[:100] for hit in self.index.search("", k=200).hits]
        self.index.search(max(titles, default=""))  # Chinese sorts last

    async def _watch(self) -> None:
        while True:
            await self._check()
            await asyncio.sleep(CHECK_EVERY)

    async def _check(self) -> None:
        alarm = asyncio.create_task(self._give_up_on_silence())
        try:
            live = await to_thread.run_sync(
                self.index.store.live, abandon_on_cancel=True, limiter=self._own_thread
            )
        except Exception as error:
            self._silent &= isinstance(error, UnavailableError)
            self._note(None, str(error))
        else:
            self._silent = False
            self._note(live.name, None)
        finally:
            alarm.cancel()

    async def _give_up_on_silence(self) -> None:
        """While calls are answered, the check has only met one slow node, and the cluster is up."""
        await asyncio.sleep(PATIENCE)
        while not self._remote or time.monotonic() < self._answered_at + PATIENCE:
            await asyncio.sleep(CHECK_EVERY)
        self._silent = True
        self._note(None, SILENT)
        for scope in self._waiting:
            scope.cancel()

    def _note(self, generation: str | None, fault: str | None) -> None:
        if fault and not self._fault:
            log.warning("Answering 503: %s", fault)
        elif self._fault and not fault:
            log.warning("The index can be reached again.")
        self.generation, self._fault = generation, fault
        self._checked.set()
