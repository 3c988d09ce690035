"""Users' profiles: found by pseudonym, and extended by live ratings."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from hybrid.index.pseudonyms import pseudonym
from hybrid.personal.taste import BPR, Profile
from hybrid.schema.arrays import Ints
from hybrid.store import format1
from hybrid.store.protocol import Generation, Reader

_NEWCOMER = Profile(np.eye(1, BPR.stop, dtype=np.float32)[0], np.zeros(0, np.int32), np.zeros(0, np.uint8))


def extended(stored: bytes | None, doc_ids: Ints, half_stars: NDArray[np.uint8]) -> bytes:
    """With these ratings as the latest, each replacing any earlier one of the same film."""
    profile = Profile.decode(stored) if stored else _NEWCOMER
    kept = ~np.isin(profile.doc_ids, doc_ids)
    return profile._replace(
        doc_ids=np.append(profile.doc_ids[kept], doc_ids),
        half_stars=np.append(profile.half_stars[kept], half_stars),
    ).encode()


def by_user_id(reader: Reader, generation: Generation) -> Reader:
    """The same reader, whose `profile` takes a user's own id."""
    return cast(Reader, _ByUserId(reader, generation.format == format1.VERSION))


class _ByUserId:
    def __init__(self, reader: Reader, built_with_ids: bool) -> None:
        self._reader, self._built_with_ids = reader, built_with_ids
        self.retrieve = reader.retrieve

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reader, name)

    def profile(self, user: str) -> bytes | None:
        stored = self._reader.profile(pseudonym(user))
        if not self._built_with_ids or (built := self._reader.profile(user)) is None:
            return stored
        live = Profile.decode(stored) if stored else _NEWCOMER
        return extended(built, live.doc_ids, live.half_stars)
