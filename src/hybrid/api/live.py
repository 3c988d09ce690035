"""Follows an index's live generation."""

from collections.abc import Callable
from threading import Lock

from hybrid.search.model import Model
from hybrid.search.searcher import Searcher
from hybrid.store import bundle
from hybrid.store.protocol import GenerationGoneError, Store


class Live:
    """Safe to share between threads. A question is answered wholly from one generation."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._opened: tuple[str, Searcher] | None = None
        self._opening = Lock()

    def ask[T](self, question: Callable[[Searcher], T]) -> T:
        try:
            return question(self._searcher(fresh=False))
        except GenerationGoneError:
            return question(self._searcher(fresh=True))

    def _searcher(self, fresh: bool) -> Searcher:
        generation = self.store.live(fresh=fresh)
        if (opened := self._opened) and opened[0] == generation.name:
            return opened[1]
        with self._opening:
            if not self._opened or self._opened[0] != generation.name:
                bundle.check_format(generation.format)
                model = bundle.load(Model, self.store.model_file(generation.name))
                self._opened = generation.name, Searcher(model, self.store.reader(generation.name))
            return self._opened[1]
