"""A live update and the files disagree about a film: which one wins in a rebuild?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hybrid.catalog.dataset import Dataset
from hybrid.model import bundle
from hybrid.model.model import Model
from hybrid.store.protocol import Store, Update


@dataclass(frozen=True)
class Carried:
    kept: Sequence[Update] = ()
    overridden: int = 0
    discarded: int = 0


def sort_out(store: Store, updates: Sequence[Update], dataset: Dataset, builds: Iterable[str]) -> Carried:
    """Keep each update whose film's row is as one of `builds` read it. A row that came or went has changed.

    `builds` are the live generation and the last one built, which differ only after a rollback.
    """
    if not updates:
        return Carried()
    ids = [update.id for update in updates]
    wanted = set(ids)
    now = {
        movie.id: int(fingerprint)
        for movie, fingerprint in zip(dataset.movies, dataset.fingerprints, strict=True)
        if movie.id in wanted
    }
    before = [_fingerprints(store, generation, ids) for generation in builds]
    kept = [update for update in updates if any(rows.get(update.id) == now.get(update.id) for rows in before)]
    return Carried(kept, overridden=len(updates) - len(kept))


def _fingerprints(store: Store, generation: str, ids: Sequence[str]) -> dict[str, int]:
    """Of those films that were in the generation's files."""
    model = bundle.load(Model, store.model_file(generation))
    return {
        movie_id: int(model.fingerprints[serial])
        for movie_id, serial in zip(ids, model.ids.find(ids), strict=True)
        if serial >= 0
    }
