"""Live updates to films: small segments over a build, each hiding the films that it replaces or deletes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hybrid.schema.arrays import Blobs, Bools, Floats, Hashes, Rows, hash_texts
from hybrid.schema.columns import Columns
from hybrid.store import bundle
from hybrid.store.documents import Documents, Space
from hybrid.store.embedded.postings import incidence
from hybrid.store.embedded.segment import Segment


@dataclass
class _Changes:
    films: Documents | None
    deleted: list[str]

    @property
    def ids(self) -> list[str]:
        return [movie.id for movie in self.films.movies] + self.deleted if self.films else self.deleted


@dataclass
class Layer:
    """One level of the tree of changed films."""

    hidden: Hashes  # of the ids whose older versions no longer count
    segment: Segment | None
    packed: NDArray[np.uint8]  # a bundle of what the segment was made from, which only a merge reads

    @classmethod
    def of(cls, films: Documents | None, deleted: Sequence[str]) -> Self:
        """Fit only to be merged."""
        changes = _Changes(films, list(deleted))
        layer = cls(hash_texts(changes.ids), None, np.zeros(0, np.uint8))
        layer.changes = changes
        return layer

    @classmethod
    def merged(cls, layers: Sequence[Layer], mean_length: float) -> Self:
        """`mean_length` is the build's, so that BM25 scores on its scale."""
        places: dict[str, _Place | None] = {}
        for changes in (layer.changes for layer in layers):
            if films := changes.films:
                places |= {movie.id: (films, row) for row, movie in enumerate(films.movies)}
            places |= dict.fromkeys(changes.deleted)
        kept = sorted(filter(None, places.values()), key=lambda at: at[0].doc_ids[at[1]])
        films = _gather(kept) if kept else None
        changes = _Changes(films, [movie_id for movie_id, place in places.items() if place is None])
        return cls(
            hash_texts(places),
            Segment.of(films, mean_length=mean_length) if films else None,
            np.frombuffer(b"".join(bundle.pieces(changes)), np.uint8),
        )

    @property
    def size(self) -> int:
        return len(self.hidden)

    @cached_property
    def changes(self) -> _Changes:
        return bundle.decode(_Changes, self.packed.data, "A live update", verify=False)


@dataclass(frozen=True)
class Overlay:
    """What a query reads."""

    segments: list[Segment]  # oldest first
    current: list[Bools | None]  # the rows of each that still count; None if all do
    columns: Columns

    def under(self, layer: Layer) -> Overlay:
        current = []
        for segment, rows in zip(self.segments, self.current, strict=True):
            hidden = segment.attributes.mask(segment.attributes.ids.find_hashes(layer.hidden))
            current.append(rows if not hidden.any() else ~hidden if rows is None else rows & ~hidden)
        if layer.segment is None:
            return Overlay(self.segments, current, self.columns)
        # As in Lucene, a segment whose films were all replaced is searched no more.
        kept = [at for at, rows in enumerate(current) if rows is None or rows.any()]
        # Live updates only add columns, so the segment with the most has all.
        has_more = self.columns.typed and len(layer.segment.schema.source) > len(self.columns.source)
        return Overlay(
            [*(self.segments[at] for at in kept), layer.segment],
            [*(current[at] for at in kept), None],
            layer.segment.schema if has_more else self.columns,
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
