"""The recalled films, unpacked from their records into arrays."""

from itertools import accumulate

import numpy as np

from hybrid.analysis.fields import FIELDS
from hybrid.query.parsed import Query
from hybrid.schema.arrays import Floats, Ints
from hybrid.schema.record import ENTRY, HEADER, IMPACT_STEP, NUMBERS, TERM_SHIFT

_START = np.dtype(f"S{HEADER.itemsize}")  # numpy cuts each record to this as it copies it
_SHIFT, _LOW_BITS = np.array(TERM_SHIFT, ENTRY), np.array((1 << TERM_SHIFT) - 1, ENTRY)
# By an entry's low bits.
_FIELD_OF = np.arange(1 << TERM_SHIFT) >> 3
_IMPACT_OF = ((np.arange(1 << TERM_SHIFT) & 7) * IMPACT_STEP).astype(np.float32)


class Candidates:
    def __init__(self, records: list[bytes]) -> None:
        self.records = records
        self._headers = headers = np.frombuffer(np.array(records, _START), HEADER)
        self.doc_ids: Ints = headers["doc_id"]
        self.titles: list[bytes] = headers["title"].tolist()
        self._numbers = numbers = headers["numbers"].T.copy()
        self.title_idfs: Floats = numbers[4]
        self.title_norms: Floats = numbers[5]
        self.standing: Floats = numbers[7:]  # from the prior on, the numbers are features as they stand
        self.priors: Floats = numbers[7]
        self.vectors: Floats = headers["vector"].astype(np.float32)
        self.vectors *= numbers[6, :, None]

    def __len__(self) -> int:
        return len(self.records)

    def number(self, name: str) -> Floats:
        """One of `record.NUMBERS`, for each film."""
        row: Floats = self._numbers[NUMBERS.index(name)]
        return row

    @property
    def session_vectors(self) -> Floats:
        vectors: Floats = self._headers["session"] * np.float32(1 / 127)
        return vectors

    def impacts(self, query: Query) -> Floats:
        """slots x fields x films: how strongly each film has the query's terms in each field."""
        impacts = np.zeros((len(query.shares), FIELDS, len(self.records)), np.float32)
        starts = self._headers["terms_at"].tolist()
        tails = [record[start:] for record, start in zip(self.records, starts, strict=True)]
        entries = np.frombuffer(b"".join(tails), ENTRY)
        found = (entries >> _SHIFT == np.array(query.numbers, ENTRY)[:, None]).ravel().nonzero()[0]
        if len(found):
            which, at = np.divmod(found, len(entries))
            ends = np.fromiter(accumulate(map(len, tails)), np.intp, len(tails))
            low = (entries.take(at) & _LOW_BITS).astype(np.intp)
            slots, films = np.array(query.slots)[which], ends.searchsorted(at * ENTRY.itemsize, "right")
            impacts[slots, _FIELD_OF[low], films] = _IMPACT_OF[low]
        return impacts
