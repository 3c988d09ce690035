"""How far the current step has come. A long loop reports here, and whoever started the work may listen."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type Listener = Callable[[int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(done: int, total: int) -> None:
    """Call this from the thread that runs the step: the threads of a pool have no listener."""
    if listener := _listener.get():
        listener(done, total)


def track[T](items: Collection[T]) -> Iterator[T]:
    """The items, each reported once the loop has finished with it."""
    for done, item in enumerate(items, 1):
        yield item
        report(done, len(items))


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
