"""The indices behind one name. Nothing here changes or removes an index that lacks our stamp."""

from collections.abc import Sequence
from typing import Any

from elasticsearch import BadRequestError, NotFoundError

from hybrid.errors import StoreError, UnavailableError
from hybrid.store import bundle
from hybrid.store.elastic.cluster import Cluster
from hybrid.store.elastic.mappings import NO_SHORTCUTS
from hybrid.store.elastic.names import Names, inlet

# alias, index and format; in a generation also generation; on its films also films, shards, about and model
Stamp = dict[str, Any]

_ALLOCATION_TIME = "30s"
_MERGE_SECONDS = 6 * 3600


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
        patient = self.cluster.client.options(request_timeout=_MERGE_SECONDS)
        with self.cluster.translating():
            # Once flushed, the server's spare copy of the search fields can be dropped in the merge.
            patient.indices.flush(index=index)
            if fields:
                patient.indices.put_mapping(index=index, properties=fields)
            self._set_known(index, NO_SHORTCUTS)
            patient.indices.forcemerge(index=index, max_num_segments=1)
            patient.indices.refresh(index=index)
            found = patient.count(index=index)["count"]
        if found != documents:
            raise self.cluster.incomplete(f"{found} of the {documents} films that were written can be found")

    def delete(self, stamp: Stamp) -> None:
        with self.cluster.translating():
            self.cluster.writer.indices.delete(index=stamp["index"], ignore_unavailable=True)

    def change_aliases(self, actions: Sequence[dict[str, Any]]) -> None:
        """All of them or none, and known to every node when this returns."""
        with self.cluster.translating():
            answer = self.cluster.writer.indices.update_aliases(actions=actions)
        if not answer["acknowledged"]:
            raise self.cluster.incomplete("not every node confirmed a change of aliases")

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
