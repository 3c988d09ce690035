"""How alike are two films? By who watches them and by their text; with no sessions, by their text alone."""

import numpy as np

from hybrid.personal.similar import PRIOR_LENGTH, Similar
from hybrid.ranking.scored import Scored, named
from hybrid.schema.arrays import Floats, unit
from hybrid.store.candidates import Candidates
from hybrid.store.retrieval import VectorRetriever

PRIOR_WEIGHT = 0.1  # among films that are equally alike, people want the better known
_SCALE = 10.0  # brings a likeness to the scale of the ranker's scores


class Likeness:
    """To these films, taken together."""

    def __init__(self, similar: Similar | None, films: Candidates) -> None:
        self._similar = similar
        self._text, self._session = unit(films.vectors.sum(axis=0)), unit(films.session_vectors.sum(axis=0))

    def retriever(self, size: int) -> VectorRetriever | None:
        """None for a film of which nothing is known but its id."""
        if self._similar and (self._text.any() or self._session.any()):
            last = np.array([PRIOR_WEIGHT / PRIOR_LENGTH], np.float32)
            vector = self._similar.join(self._session[None], self._text[None], last)[0]
            return VectorRetriever("similar", vector, size, floor=None)
        return VectorRetriever("text", self._text, size, floor=None) if self._text.any() else None

    def score(self, films: Candidates, twist: Floats | None = None) -> Scored:
        """`twist` is the vector of what else was asked for, as in "like Heat but in space"."""
        share = self._similar.text_share if self._similar else 1.0
        scored = named("similar meaning", films.vectors @ (_SCALE * share * self._text))
        if self._similar:
            audience = films.session_vectors @ (_SCALE * (1 - share) * self._session)
            scored = scored.plus(named("same audience", audience))
        if twist is not None:
            scored = scored.plus(named("the other words", films.vectors @ (_SCALE * twist)))
        return scored.plus(named("popularity", _SCALE * PRIOR_WEIGHT * films.priors))
