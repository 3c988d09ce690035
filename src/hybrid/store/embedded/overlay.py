"""Live updates: a small second segment over a build, which hides the films that it replaces or deletes.

Each change writes a whole new overlay, at a cost in proportion to the updates since the build.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hybrid.schema.arrays import Blobs, Bools, Floats, Rows
from hybrid.store.documents import Documents, Space
from hybrid.store.embedded.postings import incidence
from hybrid.store.embedded.segment import Segment
from hybrid.store.protocol import Update


@dataclass
class Overlay:
    """What a query reads."""

    current: Bools | None  # the build's rows that still count; None if all do
    segment: Segment | None


@dataclass
class Changes(Overlay):
    """An overlay with what it was made from. Its file can be loaded as a plain `Overlay`, skipping that."""

    films: Documents | None
    deleted: list[str]

    @classmethod
    def none(cls) -> Self:
        return cls(None, None, None, [])

    def updates(self) -> list[Update]:
        upserts = [Update(movie.id, movie) for movie in self.films.movies] if self.films else []
        return upserts + [Update(movie_id, None) for movie_id in self.deleted]

    def then(self, films: Documents | None, deleted: Sequence[str], build: Segment) -> Changes:
        """These changes, followed by adding or replacing `films`, followed by deleting."""
        batches = [batch for batch in (self.films, films) if batch]
        places = {movie.id: (batch, row) for batch in batches for row, movie in enumerate(batch.movies)}
        for movie_id in deleted:
            places.pop(movie_id, None)
        gone = [movie_id for movie_id in dict.fromkeys([*self.deleted, *deleted]) if movie_id not in places]
        hidden = build.attributes.mask(build.attributes.ids.find([*places, *gone]))
        kept = _gather(sorted(places.values(), key=lambda at: at[0].doc_ids[at[1]])) if places else None
        return Changes(
            current=~hidden if hidden.any() else None,
            segment=Segment.of(kept, mean_length=build.text.mean_length) if kept else None,
            films=kept,
            deleted=gone,
        )


_Place = tuple[Documents, int]  # a batch of films, and a row in it


def _gather(places: Sequence[_Place]) -> Documents:
    terms, counts = _gather_counts(places)
    return Documents(
        movies=[batch.movies[row] for batch, row in places],
        doc_ids=np.array([batch.doc_ids[row] for batch, row in places], np.int32),
        priors=np.array([batch.priors[row] for batch, row in places], np.float32),
        terms=terms,
        counts=counts,
        columns=max((batch.columns for batch, _ in places), key=lambda columns: len(columns.source)),
        records=Blobs.of([batch.records[row] for batch, row in places]),
        vectors=_gather_vectors(places),
    )


def _gather_counts(places: Sequence[_Place]) -> tuple[list[str], Rows]:
    """Each batch numbers its terms in its own way, so they are numbered anew."""
    terms, values = [], []
    for batch, row in places:
        span = slice(*batch.counts.ends[row : row + 2])
        terms.append([batch.terms[term] for term in batch.counts.columns[span].tolist()])
        values.append(batch.counts.values[span])
    names, counts = incidence(terms)
    return names, Rows(counts.ends, counts.columns, np.concatenate(values))


def _gather_vectors(places: Sequence[_Place]) -> dict[Space, Floats]:
    gathered: dict[Space, Floats] = {}
    for at, (batch, row) in enumerate(places):
        for space, vectors in batch.vectors.items():
            if space not in gathered:
                gathered[space] = np.zeros((len(places), vectors.shape[1]), np.float32)
            gathered[space][at] = vectors[row]
    return gathered
