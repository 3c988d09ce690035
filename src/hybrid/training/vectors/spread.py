"""Measures where the films' embeddings lie, and where each tag's films lie among them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from heapq import nlargest

import numpy as np

from hybrid.analysis.analyzer import whole
from hybrid.analysis.normalize import runs
from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.encoders.pretrained.spread import Spread
from hybrid.schema.arrays import Floats
from hybrid.schema.movie import Movie
from hybrid.training.embeddings import embed_films

_MOST_TAGS, _LEAST_TAGGED = 5000, 3
_SAMPLE = 50_000
# Measured with the catalogue, so that one of a few films has a spread too.
_STOCK_FILMS = [
    Movie(title, title, genres=(genre,), plot=plot)
    for title, genre, plot in [
        ("The Long Way Round", "Drama", "A man goes back to his home town and makes peace with his past."),
        ("Two Left Feet", "Comedy", "Three friends get into trouble when a simple plan goes wrong."),
        ("Last Summer", "Romance", "Two strangers meet by chance and fall in love."),
        ("No Way Out", "Action", "An agent must stop a dangerous enemy before time runs out."),
        ("The Visitor", "Horror", "Strange things begin to happen to a family in their new house."),
        ("Cold Case", "Crime", "A detective investigates a death and uncovers a secret."),
        ("Far Horizon", "Science Fiction", "In the future, a crew sets out to save the world."),
        ("Little Hero", "Animation", "A young girl and her companion go on a magical adventure."),
        ("The Front", "War", "Soldiers fight to survive a decisive battle."),
        ("In Her Words", "Documentary", "A look at the life and work of an artist."),
        ("Second Half", "Drama", "A teenager struggles with school, parents and growing up."),
        ("Paper Trail", "Thriller", "A woman finds that she can trust nobody around her."),
    ]
]


def measure_spread(encoder: Encoder, movies: Sequence[Movie], vectors: Floats) -> Spread:
    sample = np.vstack([vectors[:: len(vectors) // _SAMPLE + 1], embed_films(encoder, _STOCK_FILMS)])
    films: dict[str, list[int]] = defaultdict(list)
    term_of = cache(lambda tag: whole(runs(tag)))
    for film, movie in enumerate(movies):
        for tag in movie.tags:
            films[term_of(tag)].append(film)
    has_tags = np.array([bool(movie.tags) for movie in movies], np.float32)
    tagged = int(has_tags.sum())
    usual = has_tags @ vectors / max(tagged, 1)
    telling = [tag for tag, own in films.items() if _LEAST_TAGGED <= len(own) < tagged]
    tags = nlargest(_MOST_TAGS, telling, key=lambda tag: len(films[tag]))
    return Spread.of(sample, {tag: vectors[films[tag]].mean(axis=0) - usual for tag in tags})
