"""Each film's vector in every space of the store, for a build and for live updates alike."""

from collections.abc import Sequence

from hybrid.personal.similar import PRIOR_LENGTH
from hybrid.schema.arrays import Floats, Ints
from hybrid.schema.movie import Movie
from hybrid.search.model import Model
from hybrid.store.documents import Space
from hybrid.training import records
from hybrid.training.embeddings import embed_films


def film_vectors(model: Model, movies: Sequence[Movie], doc_ids: Ints, text: Floats) -> dict[Space, Floats]:
    """A space is left out if nothing was learned for it."""
    vectors: dict[Space, Floats] = {"text": text}
    if model.encoder:
        vectors["embedding"] = embed_films(model.encoder, movies)
    if model.taste_ranker:
        vectors["taste"] = model.taste.vectors(doc_ids)
    if model.similar:
        known = PRIOR_LENGTH * records.priors(movies, model.norms)
        vectors["similar"] = model.similar.join(model.similar.session_vectors(movies, doc_ids), text, known)
    return vectors
