"""Films in their final order, at least as far as the page that was asked for."""

from collections.abc import Callable, Container, Iterable

import numpy as np
from msgspec import Struct

from hybrid.ranking.scored import Scored
from hybrid.schema.record import KEY_BYTES, all_stored_fields
from hybrid.store.candidates import Candidates


class Listing(Struct, frozen=True):
    records: list[bytes]
    scores: list[float]
    parts: Callable[[int], list[tuple[str, float]]]  # by place in the list

    @classmethod
    def by_score(cls, films: Candidates, scored: Scored) -> Listing:
        """A film scored minus infinity is left out."""
        order = np.lexsort((films.doc_ids, -scored.scores))
        scores = scored.scores[order].tolist()
        places = order.tolist()[: len(scores) - scores.count(-np.inf)]
        records = list(map(films.records.__getitem__, places))
        return cls(records, scores[: len(places)], lambda place: scored.parts(places[place]))

    @classmethod
    def in_order(cls, records: list[bytes], scores: list[float], name: str) -> Listing:
        return cls(records, scores, lambda place: [(name, scores[place])])

    def lifted(self, name: str, lift: float) -> Listing:
        scores = [score + lift for score in self.scores]
        return Listing(self.records, scores, lambda place: [*self.parts(place), (name, lift)])

    def then(self, other: Listing) -> Listing:
        """Followed by the other's films that are not among these."""
        listed, size = {record[:KEY_BYTES] for record in self.records}, len(self.records)
        rest = other._only(at for at, record in enumerate(other.records) if record[:KEY_BYTES] not in listed)
        return Listing(
            self.records + rest.records,
            self.scores + rest.scores,
            lambda place: self.parts(place) if place < size else rest.parts(place - size),
        )

    def top(self, size: int) -> Listing:
        return Listing(self.records[:size], self.scores[:size], self.parts)

    def split(self, ids: Container[str]) -> tuple[Listing, Listing]:
        """The films with these ids, and the others."""
        named = [film.id in ids for film in all_stored_fields(self.records)]
        return self._only(np.flatnonzero(named).tolist()), self._only(
            at for at, it in enumerate(named) if not it
        )

    def _only(self, places: Iterable[int]) -> Listing:
        kept = list(places)
        records, scores = [self.records[at] for at in kept], [self.scores[at] for at in kept]
        return Listing(records, scores, lambda place: self.parts(kept[place]))
