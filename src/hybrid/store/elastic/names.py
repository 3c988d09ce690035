"""What the product calls the things it makes in a cluster, and how it recognises them as its own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from hybrid.errors import RequestError

_LONGEST_NAME = 150  # bytes; Elasticsearch takes 255, and the rest is for the suffixes below
_LONGEST_KEY = 250  # bytes; under the limits on a token (255) and on an _id (512), with room for a prefix


@dataclass(frozen=True)
class Names:
    alias: str  # of the live generation's films

    def __post_init__(self) -> None:
        # To Elasticsearch, other characters mean patterns, lists, dates or remote clusters.
        plain = re.fullmatch(r"[^\W_][\w.-]*", self.alias) and self.alias == self.alias.lower()
        if not plain or len(self.alias.encode()) > _LONGEST_NAME or ".hybrid" in self.alias:
            raise RequestError(
                f"{self.alias!r} cannot name an index on Elasticsearch: use up to {_LONGEST_NAME} lower-case "
                "letters, digits, '-', '_' and '.', starting with a letter or digit and without '.hybrid'."
            )

    @property
    def everything(self) -> str:
        return f"{self.alias}.hybrid-*"

    @property
    def locks(self) -> str:
        return f"{self.alias}.hybrid-locks"

    @property
    def log(self) -> str:
        return f"{self.alias}.hybrid-changes"

    @property
    def published(self) -> str:
        """An alias of the films of every generation that is or has been live."""
        return f"{self.alias}.hybrid-published"

    def films(self, generation: str) -> str:
        return f"{self.alias}.hybrid-{generation}-films"

    def model(self, generation: str) -> str:
        return f"{self.alias}.hybrid-{generation}-model"

    def fence(self, token: str) -> str:
        return f"{self.alias}.hybrid-fence-{token}"

    def stamp(self, index: str, **facts: Any) -> dict[str, Any]:
        """The `_meta` that marks an index as ours. It names the index, so a user's copy is not ours."""
        return {"hybrid": {"alias": self.alias, "index": index, **facts}}

    def stamp_of(self, index: str, mappings: Mapping[str, Any]) -> dict[str, Any] | None:
        stamp = mappings.get("_meta", {}).get("hybrid")
        ours = isinstance(stamp, dict) and (stamp.get("alias"), stamp.get("index")) == (self.alias, index)
        return stamp if ours else None


def inlet(index: str) -> str:
    """The alias that takes an index's writes. Through it a late write cannot recreate a deleted index."""
    return f"{index}.write"


def key(text: str) -> str:
    """An id, term or label as Elasticsearch holds it: itself, or its digest if it would be too long."""
    if len(text) * 4 <= _LONGEST_KEY or len(text.encode()) <= _LONGEST_KEY:
        return text
    return f"sha256:{sha256(text.encode()).hexdigest()}"
