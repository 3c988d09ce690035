"""One named index on Elasticsearch. A generation is two indices: its films, and its model and profiles."""

import secrets
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec
from xxhash import xxh3_64_hexdigest

from hybrid.errors import DamagedError, MissingIndexError, StoreError
from hybrid.store import bundle
from hybrid.store.documents import Documents
from hybrid.store.elastic import bulk
from hybrid.store.elastic.cache import ModelCache, checksum_of
from hybrid.store.elastic.cluster import Cluster
from hybrid.store.elastic.indices import Indices, Stamp
from hybrid.store.elastic.layout import Layout
from hybrid.store.elastic.lease import Lease, fenced
from hybrid.store.elastic.mappings import definition, films_definition
from hybrid.store.elastic.names import Names
from hybrid.store.elastic.reader import ElasticReader
from hybrid.store.protocol import Generation, GenerationGoneError, Update

_LIVE_FOR = 1.0  # seconds for which the live generation is taken on trust
_CHUNK = 1 << 20  # bytes of the model in one document


class _Held(threading.local):
    def __init__(self) -> None:
        self.leases: list[Lease] = []


class ElasticStore:
    def __init__(
        self, name: str, urls: str, home: Path, *, shards: int | None = None, replicas: int | None = None
    ) -> None:
        self._names = Names(name)
        self._cluster = Cluster(urls)
        self._indices = Indices(self._cluster, self._names)
        self._shards, self._replicas = shards, replicas
        cluster_key = xxh3_64_hexdigest(self._cluster.address.encode())
        self._cache = ModelCache(home.absolute() / "elasticsearch" / f"{name}-{cluster_key}")
        self._live: Stamp | None = None
        self._live_until = 0.0
        self._held = _Held()

    def live(self, *, fresh: bool = False) -> Generation:
        stamp, now = self._live, time.monotonic()
        if fresh or stamp is None or now > self._live_until:
            if fresh or stamp is None or not self._indices.is_live(stamp["index"]):
                stamp = self._live = self._read_live()
            self._live_until = now + _LIVE_FOR
        if stamp is None:
            raise MissingIndexError(
                f"There is no index {self._names.alias!r} on {self._cluster.address}: build it with "
                "`hybrid index CATALOG`, or name another with --index."
            )
        return _generation(stamp)

    def generations(self) -> list[Generation]:
        stamps = self._indices.behind(self._names.published)
        return [_generation(stamp) for stamp in sorted(stamps, key=lambda stamp: stamp["generation"])]

    def reader(self, generation: str) -> ElasticReader:
        return ElasticReader(self._indices, self._stamp(generation), on_gone=self._forget_live)

    def model_file(self, generation: str) -> Path:
        stamp = self._stamp(generation)
        bundle.check_format(stamp["format"])
        checksum, chunks = stamp["model"]["checksum"], stamp["model"]["chunks"]
        if path := self._cache.find(generation, checksum):
            return path
        reader = self.reader(generation)
        self._cache.add(generation, (reader.blob("model", str(chunk)) or b"" for chunk in range(chunks)))
        if path := self._cache.find(generation, checksum):
            return path
        raise DamagedError(
            f"The model in {self._names.model(generation)} is damaged: run `hybrid index` again."
        )

    @contextmanager
    def lock(self, purpose: Literal["build", "write"]) -> Iterator[None]:
        self._read_live()  # refuses a name that is someone else's, before anything is created
        lease = Lease(self._indices, purpose, self._cache)
        with lease.held():
            self._held.leases.append(lease)
            try:
                yield
            finally:
                self._held.leases.remove(lease)

    def create(
        self, films: Documents, model: object, profiles: Iterable[tuple[str, bytes]], about: dict[str, Any]
    ) -> Generation:
        generation = self._next_name()
        films_index, model_index = self._names.films(generation), self._names.model(generation)
        path = self._cache.add(generation, bundle.pieces(model))
        facts: dict[str, Any] = {"checksum": checksum_of(path), "chunks": -(-path.stat().st_size // _CHUNK)}

        self._indices.create(model_index, definition("model", replicas=self._replicas), generation=generation)
        with path.open("rb") as file:
            chunks = ((str(chunk), file.read(_CHUNK)) for chunk in range(facts["chunks"]))
            bulk.send_blobs(self._cluster, model_index, "model", chunks)
        bulk.send_blobs(self._cluster, model_index, "profile", profiles)

        layout = Layout(films.columns)
        body, later = films_definition(films.vectors, layout, self._shards, self._replicas)
        shape = {"films": len(films.movies), "shards": body["settings"]["number_of_shards"]}
        shape["columns"] = msgspec.to_builtins(films.columns)
        self._indices.create(films_index, body, generation=generation, about=about, model=facts, **shape)
        bulk.send_films(self._cluster, films_index, films, layout, live=False)
        self._indices.finish(films_index, len(films.movies), later)
        return Generation(generation, bundle.FORMAT_VERSION, about)

    def switch(self, generation: str) -> None:
        new, old = self._stamp(generation)["index"], self._read_live()
        actions: list[dict[str, Any]] = [
            {"add": {"index": new, "alias": alias}} for alias in (self._names.alias, self._names.published)
        ]
        if old and old["index"] != new:
            actions.insert(
                0, {"remove": {"index": old["index"], "alias": self._names.alias, "must_exist": True}}
            )
        try:
            with fenced(self._held.leases) as fence:
                self._indices.change_aliases(fence + actions)
        except StoreError:
            # The answer may have been lost, and the switch made all the same.
            if not self._indices.is_live(new):
                raise
        finally:
            self._forget_live()

    def keep_only(self, generations: Sequence[str]) -> None:
        stamps, live = self._indices.ours(), self._read_live()
        kept = {*generations, live and live["generation"], None}  # the locks belong to no generation
        for lease in self._held.leases:
            lease.check()
        # Films go first: without them a generation is not listed, and its readers know that it is gone.
        for stamp in sorted(stamps, key=lambda stamp: stamp["index"]):
            if stamp.get("generation") not in kept:
                self._indices.delete(stamp)

    def apply(self, generation: str, films: Documents | None, deleted: Sequence[str]) -> None:
        films_index, model_index = self._names.films(generation), self._names.model(generation)
        if films is not None:
            bulk.send_films(
                self._cluster, films_index, films, self.reader(generation).prepare(films), live=True
            )
        bulk.send_deletions(self._cluster, films_index, model_index, deleted)
        # Had the lock been lost meanwhile, a build might have carried the updates over without these.
        for lease in self._held.leases:
            lease.check()

    def updates(self, generation: str) -> list[Update]:
        return self.reader(generation).updates()

    def _read_live(self) -> Stamp | None:
        stamps = self._indices.behind(self._names.alias)
        if len(stamps) > 1:
            raise StoreError(
                f"The alias {self._names.alias!r} was changed by hand to lead to {len(stamps)} indices: "
                "remove it from all but one."
            )
        return stamps[0] if stamps else None

    def _forget_live(self) -> None:
        self._live = None

    def _stamp(self, generation: str) -> Stamp:
        if (live := self._live) and live["generation"] == generation:
            return live
        for stamp in self._indices.behind(self._names.films(generation)):
            return stamp
        raise GenerationGoneError(generation)

    def _next_name(self) -> str:
        """Names sort in the order of building without a clock, and never recur, so they can key a cache."""
        numbers = [int(stamp.get("generation", "0").partition("-")[0]) for stamp in self._indices.ours()]
        return f"{max(numbers, default=0) + 1:06}-{secrets.token_hex(4)}"


def _generation(stamp: Stamp) -> Generation:
    return Generation(stamp["generation"], stamp["format"], stamp["about"])
