"""Change the live index without training: upsert, delete and rollback."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from hybrid.errors import StoreError
from hybrid.schema.movie import Movie
from hybrid.search.model import Model
from hybrid.store import bundle
from hybrid.store.protocol import Generation, Store, Update
from hybrid.training.documents import encode


@dataclass(frozen=True)
class Upserted:
    added: int
    replaced: int


@dataclass(frozen=True)
class Deleted:
    deleted: list[str]
    unknown: list[str]  # ids that the index did not hold


@dataclass(frozen=True)
class RolledBack:
    live: Generation
    left: Generation
    updates_kept: int


def upsert(store: Store, movies: Sequence[Movie]) -> Upserted:
    """Add these films, or replace whole those with the same ids. Of two with one id, the later wins."""
    updates = {movie.id: Update(movie.id, movie) for movie in movies}
    with _writing(store) as live:
        replaced = len(store.reader(live.name).movies(list(updates)))
        apply_updates(store, live.name, list(updates.values()))
    return Upserted(added=len(updates) - replaced, replaced=replaced)


def delete(store: Store, ids: Sequence[str]) -> Deleted:
    """Remove these films. An unknown id is reported and changes nothing."""
    ids = list(dict.fromkeys(ids))
    with _writing(store) as live:
        known = store.reader(live.name).movies(ids)
        deleted = [movie_id for movie_id in ids if movie_id in known]
        apply_updates(store, live.name, [Update(movie_id, None) for movie_id in deleted])
    return Deleted(deleted, unknown=[movie_id for movie_id in ids if movie_id not in known])


def rollback(store: Store) -> RolledBack:
    """Make the previous generation live again, with the live updates."""
    with _writing(store) as live:
        previous = previous_generation(store.generations(), live)
        if previous is None:
            raise StoreError("There is no earlier generation to return to: run `hybrid index` to build anew.")
        updates = store.updates(live.name)
        apply_updates(store, previous.name, updates)
        store.switch(previous.name)
    return RolledBack(previous, left=live, updates_kept=len(updates))


def previous_generation(generations: Sequence[Generation], live: Generation) -> Generation | None:
    position = [generation.name for generation in generations].index(live.name)
    return generations[position - 1] if position else None


def apply_updates(store: Store, generation: str, updates: Sequence[Update]) -> None:
    """Films are encoded by the generation's own model, so that its vectors all lie in one space."""
    if not updates:
        return
    movies = [update.movie for update in updates if update.movie is not None]
    films = encode(bundle.load(Model, store.model_file(generation)), movies) if movies else None
    store.apply(generation, films, [update.id for update in updates if update.movie is None])


@contextmanager
def _writing(store: Store) -> Iterator[Generation]:
    """The live generation, which stays live for as long as the block runs."""
    store.live(fresh=True)  # a mistyped name must fail before its lock is created
    with store.lock("write"):
        live = store.live(fresh=True)
        bundle.check_format(live.format)
        yield live
