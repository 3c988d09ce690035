"""What is live, and what it was built from."""

from dataclasses import dataclass

from hybrid.index.live.edits import is_deletion
from hybrid.index.live.log import all_changes
from hybrid.index.live.records import Changes, retired
from hybrid.store.bundle import FORMAT_VERSION
from hybrid.store.protocol import Generation, Store


@dataclass(frozen=True)
class Info:
    """`live.about` holds built, release, films, files (each a role, name and rows) and the settings."""

    live: Generation
    previous: Generation | None  # where a rollback would go
    upserted: int  # films added or changed live
    deleted: int
    rated: int  # live ratings
    forgotten: int  # users


def describe(store: Store) -> Info:
    """Raises DamagedError if a stored file fails its checksum."""
    live, changes = store.live(fresh=True), Changes()
    if live.format <= FORMAT_VERSION:
        store.verify()
        changes = all_changes(store, live).without(retired(store, live.name))
    deleted = sum(map(is_deletion, changes.films.values()))
    return Info(
        live,
        previous_generation(store, live),
        upserted=len(changes.films) - deleted,
        deleted=deleted,
        rated=len(changes.rating_stamps()),
        forgotten=len(changes.forgotten),
    )


def previous_generation(store: Store, live: Generation) -> Generation | None:
    generations = store.generations()
    position = [generation.name for generation in generations].index(live.name)
    return generations[position - 1] if position else None
