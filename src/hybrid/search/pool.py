"""The recalled films, unpacked from their records into arrays."""

from functools import cached_property

import numpy as np

from hybrid.model.arrays import Floats, Ints
from hybrid.model.record import ENTRY, HEADER, IMPACT_STEP, TERM_SHIFT
from hybrid.search.query import Query
from hybrid.text.fields import Field

_HEADER_SIZE = HEADER.itemsize


class Pool:
    def __init__(self, records: list[bytes]) -> None:
        self.records = records
        self._headers = np.frombuffer(b"".join([record[:_HEADER_SIZE] for record in records]), HEADER)
        self.serials: Ints = self._headers["serial"]
        numbers: Floats = self._headers["numbers"].T
        self.years, self.ratings, self.votes, self.sequels = numbers[:4]
        self.title_idfs, self.title_norms, self._scales = numbers[4:7]
        self.standing = numbers[7:]  # from the prior on, the numbers are features as they stand
        self.priors, self.recency, self.unliked = numbers[7], numbers[9], numbers[10]

    def __len__(self) -> int:
        return len(self.records)

    @property
    def titles(self) -> np.ndarray:
        return self._headers["title"]

    @cached_property
    def title_list(self) -> list[bytes]:
        titles: list[bytes] = self.titles.tolist()
        return titles

    @cached_property
    def vectors(self) -> Floats:
        vectors: Floats = self._headers["vector"].astype(np.float32)
        vectors *= self._scales[:, None]
        return vectors

    @property
    def session_vectors(self) -> Floats:
        vectors: Floats = self._headers["session"] * np.float32(1 / 127)
        return vectors

    def impacts(self, query: Query) -> Floats:
        """slots x fields x films: how strongly each film has the query's terms in each field."""
        impacts = np.zeros((len(query.shares), len(Field), len(self)), np.float32)
        starts = self._headers["terms_at"].tolist()
        tails = [record[start:] for record, start in zip(self.records, starts, strict=True)]
        entries = np.frombuffer(b"".join(tails), ENTRY)
        found = (entries >> TERM_SHIFT == np.array(query.numbers, ENTRY)[:, None]).ravel().nonzero()[0]
        if len(found):
            which, at = np.divmod(found, len(entries))
            ends = np.fromiter(map(len, tails), np.int64, len(tails)).cumsum()
            hits = entries[at]
            films = ends.searchsorted(at * ENTRY.itemsize, "right")
            impacts[np.array(query.slots)[which], hits >> 3 & 7, films] = (hits & 7) * IMPACT_STEP
        return impacts
