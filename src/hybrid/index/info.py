"""What is live, and what it was built from."""

from dataclasses import dataclass

from hybrid.index.updates import previous_generation
from hybrid.store.protocol import Generation, Store


@dataclass(frozen=True)
class Info:
    """`live.about` holds built, release, films, files (each a role, name and rows), vectors and seed."""

    live: Generation
    previous: Generation | None  # where a rollback would go
    upserted: int  # films added or replaced live
    deleted: int


def describe(store: Store) -> Info:
    live = store.live(fresh=True)
    updates = store.updates(live.name)
    deleted = sum(update.movie is None for update in updates)
    return Info(live, previous_generation(store.generations(), live), len(updates) - deleted, deleted)
