"""The log of live changes: an index of its own, with one document for each key."""

from base64 import b64decode
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import batched

from hybrid.errors import DamagedError
from hybrid.store.elastic import bulk
from hybrid.store.elastic.cluster import reason_of
from hybrid.store.elastic.indices import Indices
from hybrid.store.elastic.mappings import definition
from hybrid.store.elastic.names import key
from hybrid.store.elastic.reader import ElasticReader

_BATCH = 1000  # documents read in one request


class Log:
    def __init__(self, indices: Indices, is_expected: Callable[[], bool]) -> None:
        """An index of format 1 has no log until it is written to."""
        self._indices, self._cluster, self._index = indices, indices.cluster, indices.names.log
        self._is_expected = is_expected

    def start(self, replicas: int | None) -> None:
        if not self._indices.behind(self._index) and not self._is_expected():
            self.create(replicas)

    def create(self, replicas: int | None) -> None:
        self._indices.create(self._index, definition("model", replicas=replicas))

    def actions(self, records: Mapping[str, bytes | None]) -> Iterator[bulk.Action]:
        for name, record in records.items():
            document = {"kind": "change", "id": name, "data": record}
            yield bulk.put(self._index, name, document) if record else bulk.remove(self._index, name)

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        found = {}
        for batch in batched(keys, _BATCH, strict=False):
            with self._cluster.translating():
                documents = self._cluster.mget(self._index, [key(name) for name in batch])
            for document in documents:
                if document.error is not None:
                    if not self._exists():
                        return {}
                    raise self._cluster.incomplete(reason_of(document.error))
                if document.source is not None:
                    found[document.source["id"]] = b64decode(document.source["data"])
        return found

    def all(self, reader: ElasticReader) -> dict[str, bytes]:
        documents = reader.scan(self._index) if self._exists() else ()
        return {document["id"]: b64decode(document["data"]) for document in documents}

    def _exists(self) -> bool:
        if self._indices.behind(self._index):
            return True
        if self._is_expected():
            raise DamagedError(
                f"The index {self._index} was deleted: restore it from a snapshot, or give up the live "
                "changes with `hybrid index --discard-updates`."
            )
        return False
