"""Each film's vector in every space of the store, for a build and for live updates alike."""

from collections.abc import Sequence

from hybrid.catalog.movie import Movie
from hybrid.learn import records
from hybrid.model.arrays import Floats, Ints
from hybrid.model.model import Model
from hybrid.model.similar import PRIOR_LENGTH
from hybrid.store.protocol import Space


def film_vectors(model: Model, movies: Sequence[Movie], serials: Ints, text: Floats) -> dict[Space, Floats]:
    """A space is left out if nothing was learned for it."""
    vectors: dict[Space, Floats] = {"text": text}
    if model.taste.example_users:
        vectors["taste"] = model.taste.vectors(serials)
    if model.similar:
        known = PRIOR_LENGTH * records.priors(movies, model.norms)
        vectors["similar"] = model.similar.join(model.similar.session_vectors(movies, serials), text, known)
    return vectors
