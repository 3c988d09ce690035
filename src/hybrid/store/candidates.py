"""The retrieved films, unpacked from their records into arrays."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from hybrid.analysis.fields import FIELDS
from hybrid.schema.arrays import Floats, Ints
from hybrid.schema.filters import ALL, Filter, Ids, all_of
from hybrid.schema.record import ENTRY, HEADER, IMPACT_STEP, NUMBERS, TERM_SHIFT, stored_fields
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieval, TextRetriever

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
        self.standing: Floats = numbers[7:12]  # from the prior on, these numbers are features as they stand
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

    def impacts(self, clauses: Sequence[Sequence[int]]) -> Floats:
        """clauses x fields x films: how strongly each film has any of a clause's term numbers."""
        numbers = [number for clause in clauses for number in clause]
        owners = [at for at, clause in enumerate(clauses) for _ in clause]
        impacts = np.zeros((len(clauses), FIELDS, len(self.records)), np.float32)
        starts = self._headers["terms_at"].tolist()
        tails = [record[start:] for record, start in zip(self.records, starts, strict=True)]
        entries = np.frombuffer(b"".join(tails), ENTRY)
        found = (entries >> _SHIFT == np.array(numbers, ENTRY)[:, None]).ravel().nonzero()[0]
        if len(found):
            which, at = np.divmod(found, len(entries))
            ends = np.fromiter(accumulate(map(len, tails)), np.intp, len(tails))
            low = (entries.take(at) & _LOW_BITS).astype(np.intp)
            films = ends.searchsorted(at * ENTRY.itemsize, "right")
            impacts[np.array(owners)[which], _FIELD_OF[low], films] = _IMPACT_OF[low]
        return impacts


def fetch(reader: Reader, ids: Sequence[str], passing: Filter = ALL) -> Candidates:
    """These films, in this order. Those that are unknown, or do not pass, are left out."""
    found = reader.retrieve(Retrieval(all_of(Ids(ids), passing), TextRetriever({}, len(ids), match_all=True)))
    by_id = {stored_fields(record).id: record for record in found.text}
    return Candidates([by_id[movie_id] for movie_id in dict.fromkeys(ids) if movie_id in by_id])
