"""Write documents: all of them, or the run fails and names the one that was rejected."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from elasticsearch.helpers import streaming_bulk

from hybrid.errors import StoreError
from hybrid.store.documents import Documents
from hybrid.store.elastic.cluster import Cluster, reason_of
from hybrid.store.elastic.documents import FilmDocuments
from hybrid.store.elastic.names import inlet, key

Action = tuple[dict[str, Any], Any]  # a bulk request's action line, and its document if it has one

_BATCH = 1000  # documents
_BATCH_BYTES = 8 << 20
_SENDERS = 2  # one prepares a batch while the server works on the other's
_RETRIES, _FIRST_PAUSE = 7, 0.25  # doubling, so a busy server gets about half a minute


def send_films(cluster: Cluster, index: str, films: Documents, *, live: bool) -> None:
    """Live updates are marked as such, and visible as soon as they are written."""
    documents = FilmDocuments(films, updated_live=live)
    rows = range(len(films.movies))

    def send_batch(start: int) -> None:
        batch = documents.rows(rows[start : start + _BATCH])
        _send(cluster, (_put(index, movie_id, document) for movie_id, document in batch), refresh=live)

    with ThreadPoolExecutor(_SENDERS) as senders:
        list(senders.map(send_batch, rows[::_BATCH]))  # a failure cancels the batches not yet begun


def send_deletions(cluster: Cluster, films_index: str, model_index: str, ids: Iterable[str]) -> None:
    """Each deletion is noted beside the model, in the same request, so that a rebuild can repeat it."""
    actions = (
        action
        for movie_id in ids
        for action in (
            _put(model_index, f"deleted:{movie_id}", {"kind": "deleted", "id": movie_id}),
            _remove(films_index, movie_id),
        )
    )
    _send(cluster, actions, refresh=True)


def send_blobs(cluster: Cluster, index: str, kind: str, blobs: Iterable[tuple[str, bytes]]) -> None:
    _send(cluster, (_put(index, f"{kind}:{name}", {"kind": kind, "data": data}) for name, data in blobs))


def _put(index: str, name: str, document: Any) -> Action:
    return {"index": {"_index": inlet(index), "_id": key(name), "require_alias": True}}, document


def _remove(index: str, name: str) -> Action:
    return {"delete": {"_index": inlet(index), "_id": key(name)}}, None


def _send(cluster: Cluster, actions: Iterable[Action], *, refresh: bool = False) -> None:
    failures = streaming_bulk(
        cluster.writer,
        actions,  # type: ignore[arg-type]
        chunk_size=_BATCH,
        max_chunk_bytes=_BATCH_BYTES,
        expand_action_callback=lambda action: action,  # type: ignore[arg-type,return-value]
        raise_on_error=False,  # or a document's 429 is not retried
        max_retries=_RETRIES,
        initial_backoff=_FIRST_PAUSE,
        yield_ok=False,
        refresh=refresh,
    )
    with cluster.translating():
        for _, failure in failures:
            [item] = failure.values()
            if item.get("result") == "not_found":
                continue
            if item["status"] != 400:
                raise cluster.refusal(item["status"], item.get("error"))
            raise StoreError(
                f"Elasticsearch rejected the document with id {item['_id']!r} "
                f"({reason_of(item.get('error'))}): correct or remove it and run the command again."
            )
