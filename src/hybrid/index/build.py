"""Build a generation and make it live.

Builds take turns under the "build" lock. The "write" lock is taken only to carry the live updates over
and switch, so updates go on while a build trains. Until that switch nothing that serves is touched.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from hybrid.errors import HybridError, MissingIndexError
from hybrid.index.carry import Carried, discard, sort_out
from hybrid.index.updates import apply_updates
from hybrid.schema.dataset import Dataset
from hybrid.store.bundle import check_format
from hybrid.store.protocol import Generation, Store
from hybrid.training.train import train


@dataclass(frozen=True)
class Summary:
    generation: str
    films: int  # in the files, before live updates
    seconds: float
    notes: list[str]  # sentences on what was learned and decided
    updates_kept: int
    updates_overridden: int  # the film's row in the files had changed
    updates_discarded: int


def build(
    store: Store,
    dataset: Dataset,
    *,
    vectors: str = "fused",
    seed: int = 0,
    discard_updates: bool = False,
    progress: Callable[[str], None] = lambda step: None,
) -> Summary:
    """Learn from the dataset and publish it. If this fails or is killed, the old generation still serves."""
    started = time.monotonic()
    progress("Taking the build lock")
    with store.lock("build"):
        _remove_unpublished(store)
        trained = train(dataset, vectors=vectors, seed=seed, progress=progress)
        try:
            progress("Writing the films and the model")
            new = store.create(trained.films, trained.model, trained.profiles, _about(dataset, vectors, seed))
            progress("Switching to the new generation")
            with store.lock("write"):
                carried = _publish(store, new, dataset, discard_updates)
        except BaseException:
            # Give the space back now if the store allows it; otherwise the next build does.
            with suppress(HybridError, OSError):
                _remove_unpublished(store)
            raise
    return Summary(
        generation=new.name,
        films=len(dataset.movies),
        seconds=time.monotonic() - started,
        notes=[*trained.notes, *carried.notes],
        updates_kept=len(carried.kept),
        updates_overridden=carried.overridden,
        updates_discarded=carried.discarded,
    )


def _remove_unpublished(store: Store) -> None:
    generations = store.generations()
    for generation in generations:
        check_format(generation.format)
    store.keep_only([generation.name for generation in generations])


def _publish(store: Store, new: Generation, dataset: Dataset, discard_updates: bool) -> Carried:
    try:
        old = store.live(fresh=True).name
    except MissingIndexError:
        store.switch(new.name)
        store.keep_only([new.name])
        return Carried()
    names = [generation.name for generation in store.generations()]
    up_to_old = names[: names.index(old) + 1]
    carried = discard(store, old) if discard_updates else sort_out(store, old, names[-1], dataset)
    apply_updates(store, new.name, carried.kept)
    if names != up_to_old:
        # A generation that was rolled back must never become the one to roll back to.
        store.keep_only([*up_to_old, new.name])
    store.switch(new.name)
    store.keep_only([old, new.name])
    return carried


def _about(dataset: Dataset, vectors: str, seed: int) -> dict[str, Any]:
    return {
        "built": datetime.now(UTC).isoformat(timespec="seconds"),
        "release": version("hybrid"),
        "films": len(dataset.movies),
        "files": [{"role": file.role, "name": file.name, "rows": file.rows} for file in dataset.files],
        "vectors": vectors,
        "seed": seed,
    }
