"""A live update and the files disagree about a film: which one wins in a rebuild?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from hybrid.errors import DamagedError, StoreError
from hybrid.schema.dataset import Dataset
from hybrid.search.model import Model
from hybrid.store import bundle
from hybrid.store.protocol import Store, Update


@dataclass(frozen=True)
class Carried:
    kept: Sequence[Update] = ()
    overridden: int = 0
    discarded: int = 0
    notes: Sequence[str] = ()


def sort_out(store: Store, live: str, last_built: str, dataset: Dataset) -> Carried:
    """Keep each update whose film's row is as it was. A row that came or went has changed.

    The live generation and the last one built differ only after a rollback. Either one's row will do.
    """
    try:
        updates = store.updates(live)
    except DamagedError as error:
        raise DamagedError(
            "The live updates are damaged and cannot be kept: run `hybrid index` with --discard-updates."
        ) from error
    if not updates:
        return Carried()
    ids = [update.id for update in updates]
    before = []
    for generation in {live, last_built}:
        with suppress(DamagedError):  # a rebuild is the cure for a damaged model, so it must not fail on one
            before.append(_fingerprints(store, generation, ids))
    if not before:
        return Carried(updates, notes=["The old model was damaged, so no row could override a live update."])
    wanted = set(ids)
    now = {
        movie.id: int(fingerprint)
        for movie, fingerprint in zip(dataset.movies, dataset.fingerprints, strict=True)
        if movie.id in wanted
    }
    kept = [update for update in updates if any(rows.get(update.id) == now.get(update.id) for rows in before)]
    return Carried(kept, overridden=len(updates) - len(kept))


def discard(store: Store, live: str) -> Carried:
    """The updates are read only to be counted, so this works on a generation that can no longer be read."""
    with suppress(StoreError):
        return Carried(discarded=len(store.updates(live)))
    return Carried()


def _fingerprints(store: Store, generation: str, ids: Sequence[str]) -> dict[str, int]:
    """Of those films that were in the generation's files."""
    model = bundle.load(Model, store.model_file(generation))
    return {
        movie_id: int(model.fingerprints[doc_id])
        for movie_id, doc_id in zip(ids, model.ids.find(ids), strict=True)
        if doc_id >= 0
    }
