"""Write documents: all of them, or the run fails and names the one that was rejected."""

import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
from elasticsearch import ApiError

from hybrid.errors import RejectedError, StoreError
from hybrid.progress import report
from hybrid.store.documents import LazyDocuments
from hybrid.store.elastic.cluster import Cluster, reason_of
from hybrid.store.elastic.documents import film_documents
from hybrid.store.elastic.layout import Layout
from hybrid.store.elastic.names import inlet, key

Action = tuple[dict[str, Any], Any]  # a bulk request's action line, and any document: JSON or a value

_BATCH = 1000  # documents
_BUSY = (429, 502, 503, 504)
_SENDERS = 2  # one prepares a batch while the server works on the other's
_RETRIES, _FIRST_PAUSE = 7, 0.25  # doubling, so a busy server gets about half a minute


def send_films(cluster: Cluster, index: str, films: LazyDocuments, layout: Layout) -> None:
    rows = range(films.size)

    def send_batch(start: int) -> None:
        batch = film_documents(films.take(rows[start : start + _BATCH]), layout, updated_live=False)
        send(cluster, (put(index, movie_id, document) for movie_id, document in batch))

    with ThreadPoolExecutor(_SENDERS) as senders:
        starts = rows[::_BATCH]
        for done, _ in enumerate(senders.map(send_batch, starts), 1):  # a failure cancels those not yet begun
            report(done, len(starts))


def send_blobs(cluster: Cluster, index: str, kind: str, blobs: Iterable[tuple[str, bytes]]) -> None:
    send(cluster, (put(index, f"{kind}:{name}", {"kind": kind, "data": data}) for name, data in blobs))


def put(index: str, name: str, document: Any) -> Action:
    """Through the index's write alias, so that writing cannot create an index that was deleted."""
    return {"index": {"_index": inlet(index), "_id": key(name), "require_alias": True}}, document


def remove(index: str, name: str) -> Action:
    return {"delete": {"_index": inlet(index), "_id": key(name)}}, None


def send(cluster: Cluster, actions: Iterable[Action], *, refresh: bool = False) -> None:
    """Any number of actions, in order, with one request's worth in memory. `refresh` makes them visible."""
    batch: list[bytes] = []
    size = 0
    for action in actions:
        lines = b"".join(_line(part) for part in action if part is not None)
        if batch and (len(batch) == _BATCH or size + len(lines) > cluster.bulk_bytes):
            _deliver(cluster, batch, refresh)
            batch, size = [], 0
        batch.append(lines)
        size += len(lines)
    if batch:
        _deliver(cluster, batch, refresh)


def _line(part: Any) -> bytes:
    return (part if isinstance(part, bytes) else msgspec.json.encode(part)) + b"\n"


def _deliver(cluster: Cluster, batch: list[bytes], refresh: bool) -> None:
    """Halve a request that is too large, and after a pause repeat whatever the server was too busy for."""
    with cluster.translating():
        for retries in range(_RETRIES + 1):
            if retries:
                time.sleep(_FIRST_PAUSE * 2 ** (retries - 1))
            passing = _BUSY if retries < _RETRIES else ()
            try:
                answer = cluster.writer.bulk(operations=batch, refresh=refresh)  # type: ignore[arg-type]
            except ApiError as error:
                if error.status_code == 413:
                    _halve(cluster, batch, refresh)
                    return
                if error.status_code not in passing:
                    raise
                continue
            items = [item for outcome in answer["items"] for item in outcome.values()]
            if len(items) != len(batch):
                raise cluster.incomplete(f"{len(items)} of {len(batch)} writes were answered")
            for item in items:
                if "error" in item and item["status"] not in passing:
                    raise _rejection(cluster, item)
            if not (batch := [lines for lines, item in zip(batch, items, strict=True) if "error" in item]):
                return


def _halve(cluster: Cluster, batch: list[bytes], refresh: bool) -> None:
    size = sum(map(len, batch))
    if len(batch) == 1:
        raise StoreError(
            f"Elasticsearch at {cluster.address}, or a proxy before it, refuses one document of {size:,} "
            "bytes as too large: raise http.max_content_length, or the proxy's limit on a request's body."
        )
    cluster.bulk_bytes = min(cluster.bulk_bytes, size // 2)
    for half in batch[: len(batch) // 2], batch[len(batch) // 2 :]:
        _deliver(cluster, half, refresh)


def _rejection(cluster: Cluster, item: dict[str, Any]) -> StoreError:
    if item["status"] != 400:
        return cluster.refusal(item["status"], item["error"])
    return RejectedError(
        f"Elasticsearch rejected the document with id {item['_id']!r} "
        f"({reason_of(item['error'])}): correct or remove it and run the command again."
    )
