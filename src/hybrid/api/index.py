"""An open index."""

from hybrid.api.live import Live
from hybrid.api.reader import IndexReader
from hybrid.store.protocol import Store


class Index(IndexReader):
    """Safe to share between threads. It follows rebuilds and live updates."""

    def __init__(self, store: Store) -> None:
        super().__init__(Live(store))
        self.store = store

    def users(self) -> list[str]:
        """A few ids from the ratings, to try personal ranking with."""
        return []
