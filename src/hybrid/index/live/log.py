"""Reads the whole log, as a build, a rollback or `info` must."""

from hybrid.errors import DamagedError
from hybrid.index.live.edits import from_format1
from hybrid.index.live.records import Changes
from hybrid.store import format1
from hybrid.store.protocol import Generation, Store, Write


def all_changes(store: Store, live: Generation) -> Changes:
    """Retired ones included."""
    return Changes.decode(_unlogged(store, live) | store.log())


def adopt_format1_updates(store: Store, generation: Generation) -> None:
    """Log the updates that a generation of format 1 holds itself. Needs the write lock."""
    if generation.format == format1.VERSION and not store.log([mark := f"adopted:{generation.name}"]):
        records = _unlogged(store, generation)
        new = {key: records[key] for key in records.keys() - store.log(list(records))}
        if new:
            store.apply(generation.name, Write(log=new))
        store.apply(generation.name, Write(log={mark: b"true"}))  # last, as a large write is not atomic


def _unlogged(store: Store, generation: Generation) -> dict[str, bytes]:
    if generation.format != format1.VERSION:
        return {}
    try:
        updates = store.format1_updates(generation.name)
    except DamagedError as error:
        raise DamagedError(
            "The live updates are damaged and cannot be kept: run `hybrid index` with --discard-updates."
        ) from error
    return Changes(
        {key: from_format1(generation.name, key, movie) for key, movie in updates.items()}
    ).encode()
