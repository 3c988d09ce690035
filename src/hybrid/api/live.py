"""Follows an index's live generation, and its synonyms and rules."""

import time
from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

from hybrid.index.live import curation
from hybrid.index.live.profiles import by_user_id
from hybrid.index.live.records import CURATED
from hybrid.search.model import Model
from hybrid.search.searcher import Searcher
from hybrid.store import bundle
from hybrid.store.protocol import Generation, GenerationGoneError, Store

_CURATION_FOR = 0.5  # seconds for which the synonyms and rules are taken on trust


class _Opened(NamedTuple):
    generation: str
    built: Searcher
    version: bytes | None  # of the synonyms and rules
    searcher: Searcher  # with them
    read_at: float


class Live:
    """Safe to share between threads. A question is answered wholly from one generation."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._opened: _Opened | None = None
        self._opening = Lock()
        self._changed_at = -_CURATION_FOR

    def ask[T](self, question: Callable[[Searcher], T]) -> T:
        try:
            return question(self._searcher(fresh=False))
        except GenerationGoneError:
            return question(self._searcher(fresh=True))

    def expire(self) -> None:
        """This process has changed the synonyms or rules, and should see that at once."""
        self._changed_at = time.monotonic()

    def _searcher(self, fresh: bool) -> Searcher:
        generation, opened, now = self.store.live(fresh=fresh), self._opened, time.monotonic()
        if opened is None or opened.generation != generation.name:
            opened = self._open(generation)
        if opened.read_at <= self._changed_at or now > opened.read_at + _CURATION_FOR:
            opened = self._opened = self._curate(opened)._replace(read_at=now)
        return opened.searcher

    def _open(self, generation: Generation) -> _Opened:
        with self._opening:
            if self._opened is None or self._opened.generation != generation.name:
                bundle.check_format(generation.format)
                model = bundle.load(Model, self.store.model_file(generation.name))
                searcher = Searcher(model, by_user_id(self.store.reader(generation.name), generation))
                self._opened = _Opened(generation.name, searcher, None, searcher, self._changed_at)
            return self._opened

    def _curate(self, opened: _Opened) -> _Opened:
        if (version := self.store.log([CURATED]).get(CURATED)) == opened.version:
            return opened
        records = self.store.log(curation.KEYS)
        synonyms = curation.live_synonyms(self.store, opened.generation, records)
        searcher = opened.built.curated(synonyms.parsed if synonyms else None, curation.live_rules(records))
        return opened._replace(version=version, searcher=searcher)
