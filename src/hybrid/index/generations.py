"""Which generation is live: publish a new one, roll back, or find the live one again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from hybrid.errors import DamagedError, MissingIndexError, StoreError
from hybrid.index.info import previous_generation
from hybrid.index.live import records
from hybrid.index.live.log import adopt_format1_updates, all_changes
from hybrid.index.live.records import LIVE, Changes
from hybrid.index.live.target import Target, erase
from hybrid.store import bundle, format1
from hybrid.store.protocol import Generation, GenerationGoneError, Store, Write


@dataclass(frozen=True)
class RolledBack:
    live: Generation
    left: Generation
    updates_kept: int


def rollback(store: Store) -> RolledBack:
    """Make the previous generation live again, with the live changes."""
    store.live(fresh=True)  # a mistyped name must fail before its lock is created
    with store.lock("write"):
        live = store.live(fresh=True)
        bundle.check_format(live.format)
        if (previous := previous_generation(store, live)) is None:
            raise StoreError("There is no earlier generation to return to: run `hybrid index` to build anew.")
        adopt_format1_updates(store, live)
        try:
            kept = Target(store, previous).replay(all_changes(store, live))
        except GenerationGoneError:
            raise DamagedError("The earlier generation is gone: run `hybrid index` to build anew.") from None
        _switch(store, previous)
    return RolledBack(previous, left=live, updates_kept=len(kept.films))


def publish(store: Store, new: Generation, trained_on: Changes, retired: set[int]) -> Changes:
    """Catch up with what changed since the build read the log, and switch. Gives the changes in force."""
    with store.lock("write"):
        if not (names := [generation.name for generation in store.generations()]):
            _switch(store, new)
            return _catch_up(store, new, trained_on, retired)  # a log may have outlived its generations
        old = store.live(fresh=True)
        with suppress(DamagedError):  # then the build was told to discard them
            adopt_format1_updates(store, old)
        changes = _catch_up(store, new, trained_on, retired)
        if (up_to_old := names[: names.index(old.name) + 1]) != names:
            # A generation that was rolled back must never become the one to roll back to.
            store.keep_only([*up_to_old, new.name])
        _switch(store, new)
        store.keep_only([old.name, new.name])
        gone = [name for name in names if name != old.name]
        _trim_log(store, new, changes, records.retired(store, old.name) & retired, gone)
    return changes.without(retired)


def recover(store: Store) -> Generation | None:
    """If the alias or the manifest was lost, make live again the generation that was, and give it.

    Needs the build lock.
    """
    with suppress(MissingIndexError, DamagedError):
        store.live(fresh=True)
        return None
    with store.lock("write"):
        found = store.found()
        was_live = store.log([LIVE]).get(LIVE, b"").decode() if found else ""
        # Format 1 does not say which was live, so all their updates are kept.
        candidates = [each for each in found if each.name == was_live] or [
            each for each in found if was_live or each.format == format1.VERSION
        ]
        if not candidates:
            return None
        for generation in reversed(candidates):
            bundle.check_format(generation.format)
            adopt_format1_updates(store, generation)
        _switch(store, candidates[-1])
        return candidates[-1]


def _catch_up(store: Store, new: Generation, trained_on: Changes, retired: set[int]) -> Changes:
    changes = all_changes(store, new)
    if retired:
        store.apply(new.name, Write(log={records.retired_key(new.name): msgspec.json.encode(retired)}))
    later = changes.since(trained_on)
    if later.forgotten:
        erase(store, new.name, later.forgotten)
    if later.films or later.users:
        Target(store, new).replay(later)
    return changes


def _switch(store: Store, generation: Generation) -> None:
    store.switch(generation.name)
    store.apply(generation.name, Write(log={LIVE: generation.name.encode()}))


def _trim_log(store: Store, live: Generation, changes: Changes, dead: set[int], gone: Sequence[str]) -> None:
    """Remove the changes that no kept generation holds, and the lists of the generations that are gone."""
    trimmed: dict[str, bytes | None] = dict.fromkeys(store.log(list(map(records.retired_key, gone))))
    if dead:
        kept = changes.without(dead).encode()
        trimmed |= {key: kept.get(key) for key, record in changes.encode().items() if kept.get(key) != record}
    if trimmed:
        store.apply(live.name, Write(log=trimmed))
