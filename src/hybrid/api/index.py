"""An open index."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hybrid.api.live import Live
from hybrid.api.reader import IndexReader
from hybrid.errors import RequestError
from hybrid.index.live import curation
from hybrid.index.live.outcomes import Deleted, Forgotten, Upserted
from hybrid.schema.messages import parse_id
from hybrid.schema.rules import Rule
from hybrid.store import format1
from hybrid.store.protocol import Store

if TYPE_CHECKING:
    from hybrid.index.live.writer import Writer


class Index(IndexReader):
    """Safe to share between threads. It follows rebuilds and live changes.

    A change is durable when its method returns, and a batch with a bad row changes nothing. Films and ratings
    are given as a path, a DataFrame, an Arrow table or an iterable of dicts.
    """

    def __init__(self, store: Store) -> None:
        super().__init__(Live(store))
        self.store = store

    def upsert(self, films: Any, *, replace: bool = False) -> Upserted:
        """Add films, or change only the fields given: None clears one. `replace` replaces films whole."""
        return self.writer.upsert(self.writer.read_films(films)[0], replace=replace)

    def delete(self, ids: Iterable[str | int] | str) -> Deleted:
        return self.writer.delete(map(_parse_id, [ids] if isinstance(ids, str | int) else ids))

    def rate(self, rows: Any) -> int:
        """Rows of `user`, `film` and optionally `stars` and `time`. They count at once."""
        return self.writer.rate(rows)

    def forget(self, user: str | int, *, events: str | Path | None = None) -> Forgotten:
        """Erase a person from every kept generation, and from the click log `events` or the default one."""
        from hybrid.index.events import EventLog, default_log

        user = _parse_id(user)
        ratings = self.writer.forget(user)
        return Forgotten(ratings, EventLog(Path(events or default_log(self.store.name))).forget(user))

    def synonyms(self) -> str:
        """In Solr's format."""
        from hybrid.index.sources import Synonyms

        live = self.store.live(fresh=True)
        if found := curation.live_synonyms(self.store, live.name, self.store.log(curation.KEYS)):
            return found.text
        if live.format == format1.VERSION:
            return format1.synonyms_text(self.searcher().model.synonyms.values())
        return (self.store.source(live.name, "synonyms", Synonyms) or Synonyms("")).text

    def set_synonyms(self, text: str) -> int:
        """Replace the synonyms. Gives the number of phrases that have any."""
        if not isinstance(text, str):
            raise RequestError("The synonyms must be text, in Solr's format.")
        count = self.writer.set_synonyms(parse_id(text))
        self._live.expire()
        return count

    def rules(self) -> list[Rule]:
        self.store.live(fresh=True)
        return curation.live_rules(self.store.log(curation.KEYS))

    def set_rules(self, rules: list[Rule] | list[dict[str, Any]]) -> int:
        """Replace the rules. Gives their number."""
        count = self.writer.set_rules(curation.parse_rules(rules))
        self._live.expire()
        return count

    def users(self) -> list[str]:
        """A few of the sample's synthetic users, to try personal ranking with. Real ones are never listed."""
        examples = self.store.live().about.get("example_users", ())
        return self._live.ask(lambda searcher: [user for user in examples if searcher.reader.profile(user)])

    def verify(self) -> None:
        """Raises DamagedError if a stored file fails its checksum. It reads them all."""
        self.store.verify()

    @cached_property
    def writer(self) -> Writer:
        from hybrid.index.live.writer import Writer  # it imports training, which a query never needs

        return Writer(self.store)


def _parse_id(given: Any) -> str:
    return parse_id(str(given) if type(given) is int else given)
