"""A generation's sources: bundles, in chunks beside its model. They are never cached on a client's disk."""

import secrets
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from hybrid.store import bundle
from hybrid.store.elastic import bulk
from hybrid.store.elastic.cluster import Cluster
from hybrid.store.elastic.reader import ElasticReader

CHUNK = 1 << 19  # bytes in one document; nginx refuses a body past 1 MB, and base64 adds a third


class Sources:
    """The document source:NAME lists the chunks, so rewriting it replaces the source atomically."""

    def __init__(self, cluster: Cluster, index: str) -> None:
        self._cluster, self._index = cluster, index

    def chunks(self, reader: ElasticReader, name: str) -> list[str]:
        listed = reader.blob("source", name)
        return msgspec.json.decode(listed, type=list[str]) if listed else []

    def read[T](self, reader: ElasticReader, name: str, kind: type[T]) -> T | None:
        while chunks := self.chunks(reader, name):
            data = bytearray()
            for chunk in chunks:
                data += reader.blob("chunk", chunk) or b""
            if chunks == self.chunks(reader, name):  # or it was replaced meanwhile
                return bundle.decode(kind, memoryview(data), f"The source {name!r} in {self._index}")
        return None

    def write(self, name: str, value: object, replacing: Sequence[str] = ()) -> None:
        prefix, chunks = secrets.token_hex(8), []

        def named() -> Iterator[tuple[str, bytes]]:
            for number, data in enumerate(_in_chunks(bundle.pieces(value))):
                chunks.append(f"{prefix}-{number}")
                yield chunks[-1], data

        bulk.send_blobs(self._cluster, self._index, "chunk", named())
        listing = bulk.put(
            self._index, f"source:{name}", {"kind": "source", "data": msgspec.json.encode(chunks)}
        )
        bulk.send(self._cluster, [listing, *(bulk.remove(self._index, f"chunk:{old}") for old in replacing)])


def _in_chunks(pieces: Iterable[bytes | memoryview]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        for start in range(0, len(piece), CHUNK):
            chunk += piece[start : start + CHUNK]
            if len(chunk) >= CHUNK:
                yield bytes(chunk[:CHUNK])
                del chunk[:CHUNK]
    yield bytes(chunk)
