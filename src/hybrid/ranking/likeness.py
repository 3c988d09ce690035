"""How alike are two films? By who watches them and by their text; with no sessions, by their text alone."""

import numpy as np

from hybrid.personal.similar import PRIOR_LENGTH
from hybrid.ranking.ranker import Scored, named
from hybrid.search.model import Model
from hybrid.store.candidates import Candidates
from hybrid.store.retrieval import VectorRetriever

PRIOR_WEIGHT = 0.1  # among films that are equally alike, people want the better known
_SCALE = 10.0  # brings a likeness to the scale of the ranker's scores


class Likeness:
    """To the film at one place of a pool."""

    def __init__(self, model: Model, pool: Candidates, film: int) -> None:
        self._similar = model.similar
        self._text = pool.vectors[film]
        self._session = pool.session_vectors[film]

    def leg(self, size: int) -> VectorRetriever | None:
        """None for a film of which nothing is known but its id."""
        if self._similar and (self._text.any() or self._session.any()):
            last = np.array([PRIOR_WEIGHT / PRIOR_LENGTH], np.float32)
            vector = self._similar.join(self._session[None], self._text[None], last)[0]
            return VectorRetriever("similar", vector, size, floor=None)
        return VectorRetriever("text", self._text, size, floor=None) if self._text.any() else None

    def score(self, pool: Candidates) -> Scored:
        share = self._similar.text_share if self._similar else 1.0
        scored = named("similar meaning", pool.vectors @ (_SCALE * share * self._text))
        if self._similar:
            audience = pool.session_vectors @ (_SCALE * (1 - share) * self._session)
            scored = scored.plus(named("same audience", audience))
        return scored.plus(named("popularity", _SCALE * PRIOR_WEIGHT * pool.priors))
