"""One named index on Elasticsearch. A generation is two indices: its films, and all else that it holds."""

import secrets
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from xxhash import xxh3_64_hexdigest

from hybrid.errors import DamagedError, MissingIndexError, StoreError
from hybrid.store import bundle, format1
from hybrid.store.documents import LazyDocuments
from hybrid.store.elastic import bulk
from hybrid.store.elastic.cache import ModelCache, checksum_of
from hybrid.store.elastic.cluster import Cluster
from hybrid.store.elastic.documents import film_documents
from hybrid.store.elastic.indices import Indices, Stamp
from hybrid.store.elastic.layout import Layout
from hybrid.store.elastic.lease import Lease, fenced
from hybrid.store.elastic.log import Log
from hybrid.store.elastic.mappings import definition, films_definition
from hybrid.store.elastic.names import Names, inlet
from hybrid.store.elastic.reader import ElasticReader
from hybrid.store.elastic.sources import CHUNK, Sources
from hybrid.store.protocol import Generation, GenerationGoneError, Write

_LIVE_FOR = 1.0  # seconds for which the live generation is taken on trust


class _Held(threading.local):
    def __init__(self) -> None:
        self.leases: list[Lease] = []


class ElasticStore:
    def __init__(self, name: str, urls: str, home: Path) -> None:
        self.name = name
        self._names = Names(name)
        self._cluster = Cluster(urls)
        self._indices = Indices(self._cluster, self._names)
        cluster_key = xxh3_64_hexdigest(self._cluster.address.encode())
        self._cache = ModelCache(home.absolute() / "elasticsearch" / f"{name}-{cluster_key}")
        self._live: Stamp | None = None
        self._live_until = 0.0
        self._held = _Held()
        self._log = Log(self._indices, is_expected=self._had_log)

    def live(self, *, fresh: bool = False) -> Generation:
        stamp, now = self._live, time.monotonic()
        if fresh or stamp is None or now > self._live_until:
            if fresh or stamp is None or not self._indices.is_live(stamp["index"]):
                stamp = self._live = self._read_live()
            self._live_until = now + _LIVE_FOR
        if stamp is None:
            raise self._missing()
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
        if self._read_live() is None:  # refuses a name that is someone else's, before anything is created
            self._restore_inlets()
        lease = Lease(self._indices, purpose, self._cache)
        with lease.held():
            self._held.leases.append(lease)
            try:
                yield
            finally:
                self._held.leases.remove(lease)

    def create(
        self,
        films: LazyDocuments,
        model: object,
        profiles: Iterable[tuple[str, bytes]],
        about: dict[str, Any],
        sources: Mapping[str, object] = {},
        *,
        shards: int | None = None,
        replicas: int | None = None,
    ) -> Generation:
        self._log.start(replicas)
        generation = self._next_name()
        films_index, model_index = self._names.films(generation), self._names.model(generation)
        path = self._cache.add(generation, bundle.pieces(model))
        facts: dict[str, Any] = {"checksum": checksum_of(path), "chunks": -(-path.stat().st_size // CHUNK)}

        self._indices.create(model_index, definition("model", replicas=replicas), generation=generation)
        with path.open("rb") as file:
            chunks = ((str(chunk), file.read(CHUNK)) for chunk in range(facts["chunks"]))
            bulk.send_blobs(self._cluster, model_index, "model", chunks)
        bulk.send_blobs(self._cluster, model_index, "profile", profiles)
        for name, value in sources.items():
            Sources(self._cluster, model_index).write(name, value)

        layout = Layout(films.columns)
        body, later = films_definition(films.vectors, layout, shards, replicas)
        shape = {"films": films.size, "shards": body["settings"]["number_of_shards"]}
        shape["columns"] = msgspec.to_builtins(films.columns)
        self._indices.create(films_index, body, generation=generation, about=about, model=facts, **shape)
        bulk.send_films(self._cluster, films_index, films, layout)
        self._indices.finish(films_index, films.size, later)
        return Generation(generation, bundle.FORMAT_VERSION, about)

    def source[T](self, generation: str, name: str, kind: type[T]) -> T | None:
        sources = Sources(self._cluster, self._names.model(generation))
        return sources.read(self.reader(generation), name, kind)

    def replace_source(self, generation: str, name: str, value: object) -> None:
        sources = Sources(self._cluster, self._names.model(generation))
        sources.write(name, value, replacing=sources.chunks(self.reader(generation), name))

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
        kept = {
            *generations,
            live and live["generation"],
            None,
        }  # the locks and the log belong to no generation
        for lease in self._held.leases:
            lease.check()
        # Films go first: without them a generation is not listed, and its readers know that it is gone.
        for stamp in sorted(stamps, key=lambda stamp: stamp["index"]):
            if stamp.get("generation") not in kept:
                self._indices.delete(stamp)

    def apply(self, generation: str, write: Write) -> None:
        """In one request, unless it is large. Then the log goes first, and so misses nothing that is seen."""
        films_index, model_index = self._names.films(generation), self._names.model(generation)

        def actions() -> Iterator[bulk.Action]:
            yield from self._log.actions(write.log)
            for user, profile in write.profiles.items():
                yield bulk.put(model_index, f"profile:{user}", {"kind": "profile", "data": profile})
            if films := write.films:
                layout = self.reader(generation).prepare(films)
                for movie_id, document in film_documents(films, layout, updated_live=True):
                    yield bulk.put(films_index, movie_id, document)
            yield from (bulk.remove(films_index, movie_id) for movie_id in write.deleted)

        if self._stamp(generation)["format"] == format1.VERSION:
            self._log.start(None)
        bulk.send(self._cluster, actions(), refresh=True)
        # Had the lock been lost meanwhile, a build might have carried the changes over without these.
        for lease in self._held.leases:
            lease.check()

    def log(self, keys: Sequence[str] | None = None) -> dict[str, bytes]:
        return self._log.all(self.reader(self.live().name)) if keys is None else self._log.get(keys)

    def clear_log(self) -> None:
        self._log.create(None)

    def erase_profiles(self, generation: str, users: Sequence[str]) -> None:
        index = self._names.model(generation)
        bulk.send(self._cluster, (bulk.remove(index, f"profile:{user}") for user in users), refresh=True)

    def format1_updates(self, generation: str) -> format1.Updates:
        indices = self._names.films(generation), self._names.model(generation)
        return format1.elastic_updates(self.reader(generation).scan, *indices)

    def found(self) -> list[Generation]:
        stamps = [stamp for stamp in self._indices.ours() if "about" in stamp]
        return [_generation(stamp) for stamp in sorted(stamps, key=lambda stamp: stamp["generation"])]

    def verify(self) -> None:
        """The server checks its own files, and a cached model is checked whenever it is opened."""
        self.live(fresh=True)

    def drop(self) -> None:
        if not (self._indices.behind(self._names.alias) or self._indices.ours()):
            raise self._missing()
        with self.lock("build"), self.lock("write"):
            # The log goes first, so that the next index of this name cannot inherit it, and the locks last.
            order = {self._names.log: -1, self._names.locks: 1}
            for stamp in sorted(self._indices.ours(), key=lambda each: order.get(each["index"], 0)):
                self._indices.delete(stamp)
        self._cache.clear()
        self._forget_live()

    def _missing(self) -> MissingIndexError:
        return MissingIndexError(
            f"There is no index {self._names.alias!r} on {self._cluster.address}: build it with "
            "`hybrid index CATALOG`, or name another with --index."
        )

    def _had_log(self) -> bool:
        stamp = self._live or self._read_live()
        return stamp is not None and stamp["format"] > format1.VERSION

    def _restore_inlets(self) -> None:
        """A snapshot that was restored without its aliases could not even be locked."""
        if indices := [stamp["index"] for stamp in self._indices.ours()]:
            with suppress(StoreError):  # one may be being deleted; if an inlet is missing, a write says so
                self._indices.change_aliases(
                    [{"add": {"index": each, "alias": inlet(each)}} for each in indices]
                )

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
    about = stamp["about"] | ({"shards": stamp["shards"]} if stamp["format"] == format1.VERSION else {})
    return Generation(stamp["generation"], stamp["format"], about)
