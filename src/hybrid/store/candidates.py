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
_SHIFT = np.array(TERM_SHIFT, ENTRY)
# By an entry's lowest byte.
_FIELD_OF = np.arange(256) >> 3 & 7
_IMPACT_OF = ((np.arange(256) & 7) * IMPACT_STEP).astype(np.float32)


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
        size = len(self.records)
        numbers = [number for clause in clauses for number in clause]
        starts = self._headers["terms_at"].tolist()
        tails = [record[start:] for record, start in zip(self.records, starts, strict=True)]
        entries = np.frombuffer(b"".join(tails), ENTRY)
        which, at = np.divmod(
            (entries >> _SHIFT == np.array(numbers, ENTRY)[:, None]).ravel().nonzero()[0], len(entries) or 1
        )
        low = entries.take(at).astype(np.uint8)
        places = np.array([at * FIELDS for at, clause in enumerate(clauses) for _ in clause], np.intp).take(
            which
        )
        places += _FIELD_OF.take(low)
        places *= size
        places += np.fromiter(accumulate(map(len, tails)), np.intp, size).searchsorted(
            at * ENTRY.itemsize, "right"
        )
        impacts = np.zeros((len(clauses), FIELDS, size), np.float32)
        impacts.put(places, _IMPACT_OF.take(low))
        return impacts


def fetch(reader: Reader, ids: Sequence[str], passing: Filter = ALL) -> Candidates:
    """These films, in this order. Those that are unknown, or do not pass, are left out."""
    found = reader.retrieve(Retrieval(all_of(Ids(ids), passing), TextRetriever({}, len(ids), match_all=True)))
    by_id = {stored_fields(record).id: record for record in found.text}
    return Candidates([by_id[movie_id] for movie_id in dict.fromkeys(ids) if movie_id in by_id])
