"""What tells a segment's films apart: their ids, and the cells of their own columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hybrid.analysis.labels import cell_labels
from hybrid.schema.arrays import Bools, Ints, Longs, Lookup
from hybrid.store.documents import Documents
from hybrid.store.embedded.postings import Postings


@dataclass
class Attributes:
    doc_ids: Ints
    ids: Lookup
    labels: Postings

    @classmethod
    def of(cls, films: Documents) -> Self:
        return cls(
            doc_ids=films.doc_ids.astype(np.int32),
            ids=Lookup.of(movie.id for movie in films.movies),
            labels=Postings.of(map(cell_labels, films.movies)),
        )

    def mask(self, rows: Ints | Longs) -> Bools:
        """True at these rows. A row of -1 is ignored."""
        mask = np.zeros(len(self.doc_ids) + 1, np.bool_)
        mask[rows.astype(np.intp, copy=False)] = True
        return mask[:-1]

    def rows_of(self, doc_ids: Ints) -> Longs:
        """The row of each, or -1."""
        if not len(self.doc_ids):
            return np.full(len(doc_ids), -1)
        rows = self.doc_ids.searchsorted(doc_ids.astype(np.int32))
        return np.where(self.doc_ids.take(rows, mode="clip") == doc_ids, rows, -1)
