"""The indices behind one name. Nothing here changes or removes an index that lacks our stamp."""

import time
from collections.abc import Sequence
from typing import Any

from elasticsearch import BadRequestError, NotFoundError

from hybrid.errors import StoreError, UnavailableError
from hybrid.store import bundle
from hybrid.store.elastic.cluster import Cluster, reason_of
from hybrid.store.elastic.mappings import NO_SHORTCUTS
from hybrid.store.elastic.names import Names, inlet

# alias, index and format; in a generation also generation; on its films also films, shards, about and model
Stamp = dict[str, Any]

_ALLOCATION_TIME = "30s"
_LONGEST_POLL = 5.0  # seconds
_IDLE_SECONDS, _MERGE_REQUESTS = 60.0, 60  # so a merge may queue for an hour, as behind another build's


class Indices:
    def __init__(self, cluster: Cluster, names: Names) -> None:
        self.cluster = cluster
        self.names = names

    def behind(self, name: str) -> list[Stamp]:
        """The indices that a name of ours leads to. Raises if someone else has taken the name."""
        stamps = self._stamps(name)
        if foreign := [index for index, stamp in stamps.items() if stamp is None]:
            raise StoreError(
                f"On {self.cluster.address} the name {name!r} is taken by the index {foreign[0]!r}, which "
                "hybrid did not create under it and leaves alone: choose another name with --index."
            )
        return [stamp for stamp in stamps.values() if stamp]

    def ours(self) -> list[Stamp]:
        return [stamp for stamp in self._stamps(self.names.everything).values() if stamp]

    def is_live(self, index: str) -> bool:
        """Any node answers this by itself, even while the cluster elects a master."""
        with self.cluster.translating():
            try:
                return list(self.cluster.client.indices.get_alias(index=self.names.alias).body) == [index]
            except NotFoundError:
                return False

    def create(self, index: str, definition: dict[str, Any], **facts: Any) -> None:
        """Finding it made, by a rival or by a retry of this request, will do as well."""
        meta = self.names.stamp(index, format=bundle.FORMAT_VERSION, **facts)
        with self.cluster.translating():
            try:
                made = self.cluster.writer.indices.create(
                    index=index,
                    settings=definition["settings"],
                    mappings=definition["mappings"] | {"_meta": meta},
                    aliases={inlet(index): {}},
                    timeout=_ALLOCATION_TIME,
                )
            except BadRequestError:
                if not self.behind(index):
                    raise
                return
        if not made["shards_acknowledged"]:
            raise UnavailableError(
                f"Elasticsearch at {self.cluster.address} found no node for the new index {index}: "
                "check the cluster's free disk space and health."
            )

    def finish(self, index: str, documents: int, fields: dict[str, Any]) -> None:
        """Make a filled index as quick to search as it can be, and see that nothing is missing from it.

        The merge writes `fields` anew in these mappings.
        """
        indices = self.cluster.writer.indices
        with self.cluster.translating():
            # Once flushed, the server's spare copy of the search fields can be dropped in the merge.
            self._on_every_shard(indices.flush(index=index), "flush")
            if fields:
                indices.put_mapping(index=index, properties=fields)
            self._set_known(index, NO_SHORTCUTS)
            self._merge(index)
            found = self.cluster.writer.count(index=index)["count"]
        if found != documents:
            raise self.cluster.incomplete(f"{found} of the {documents} films that were written can be found")

    def refresh(self, index: str) -> None:
        with self.cluster.translating():
            self._on_every_shard(self.cluster.writer.indices.refresh(index=index), "refresh")

    def delete(self, stamp: Stamp) -> None:
        with self.cluster.translating():
            self.cluster.writer.indices.delete(index=stamp["index"], ignore_unavailable=True)

    def change_aliases(self, actions: Sequence[dict[str, Any]]) -> None:
        """All of them or none, and known to every node when this returns."""
        with self.cluster.translating():
            answer = self.cluster.writer.indices.update_aliases(actions=actions)
        if not answer["acknowledged"]:
            raise self.cluster.incomplete("not every node confirmed a change of aliases")

    def _merge(self, index: str) -> None:
        """Into one segment a shard. A proxy would cut off a request that waited for that.

        Following the server's task takes a cluster privilege, so the segments are watched instead. A task
        is lost if its node restarts, so when nothing happens for a while the merge is asked for again.
        """
        started, ask_at, requests = time.monotonic(), 0.0, 0
        while unmerged := self._unmerged(index):
            now = time.monotonic()
            if requests and any(copy["merges"]["current"] for copy in unmerged):
                ask_at = now + _IDLE_SECONDS
            elif now >= ask_at:
                if requests == _MERGE_REQUESTS:
                    raise self.cluster.incomplete(f"it does not start to merge {index}")
                self.cluster.writer.indices.forcemerge(
                    index=index, max_num_segments=1, wait_for_completion=False
                )
                ask_at, requests = now + _IDLE_SECONDS, requests + 1
            time.sleep(min(0.02 + (now - started) / 20, _LONGEST_POLL))

    def _unmerged(self, index: str) -> list[dict[str, Any]]:
        """The statistics of each copy of a shard whose searches see several segments."""
        self.refresh(index)
        stats = self.cluster.writer.indices.stats(index=index, metric=["segments", "merge"], level="shards")
        self._on_every_shard(stats, "report")
        shards = (copies for each in stats["indices"].values() for copies in each["shards"].values())
        return [copy for copies in shards for copy in copies if copy["segments"]["count"] > 1]

    def _on_every_shard(self, answer: Any, verb: str) -> None:
        """These requests are answered with HTTP 200 even if they failed on a shard."""
        if failed := answer["_shards"]["failed"]:
            cause = (answer["_shards"].get("failures") or [{}])[0].get("reason")
            raise self.cluster.incomplete(f"{failed} of its shards failed to {verb}; {reason_of(cause)}")

    def _set_known(self, index: str, settings: dict[str, Any]) -> None:
        """Only those that this server has. Asking for its version would take a cluster privilege."""
        indices = self.cluster.writer.indices
        found = indices.get_settings(
            index=index, name=list(settings), include_defaults=True, flat_settings=True
        )
        described = found.body.get(index, {})
        if known := described.get("defaults", {}) | described.get("settings", {}):
            indices.put_settings(index=index, settings={name: settings[name] for name in known})

    def _stamps(self, name: str) -> dict[str, Stamp | None]:
        with self.cluster.translating():
            try:
                # With `ignore_unavailable`, an index that the account may not see would pass for missing.
                found = self.cluster.client.indices.get_mapping(index=name, expand_wildcards="all")
            except NotFoundError as error:
                if error.message == "index_not_found_exception":
                    return {}
                raise
        return {index: self.names.stamp_of(index, body["mappings"]) for index, body in found.body.items()}
