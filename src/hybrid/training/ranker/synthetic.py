"""Makes up queries from the catalogue, each with the film it was made from."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from hybrid.analysis.normalize import has_han
from hybrid.analysis.titles import parts
from hybrid.schema.arrays import Floats
from hybrid.schema.movie import Movie
from hybrid.training.ranker.labelled import Labelled


def synthetic_queries(
    movies: Sequence[Movie], priors: Floats, size: int, random: Generator
) -> list[Labelled]:
    """Better-known films are asked for more often, as they are in life."""

    def one(values: Sequence[str]) -> str:
        return values[int(random.integers(len(values)))] if values else ""

    def piece(text: str, length: int) -> str:
        words, gap, length = (list(text), "", 2 * length) if has_han(text) else (text.split(), " ", length)
        start = random.integers(max(len(words) - length, 0) + 1)
        return gap.join(words[start : start + length])

    recipes: list[Callable[[Movie], list[str]]] = [
        lambda movie: [movie.title, piece(movies[int(random.integers(len(movies)))].plot, 1)],
        lambda movie: [piece(movie.title, 3)],
        lambda movie: [one([movie.title, *parts(movie.title)]), str(movie.year or "")],
        lambda movie: [one(movie.people[:4]), piece(movie.title, 2)],
        lambda movie: [one(movie.characters[:4]), piece(movie.title, 2)],
        lambda movie: [piece(movie.title, 2), piece(movie.plot, 2)],
        lambda movie: [one(movie.people[:4]) or piece(movie.title, 2), one(movie.genres)],
    ]
    chances = np.exp(5 * priors.astype(float))
    films = random.choice(len(priors), size, p=chances / chances.sum()).tolist()
    return [
        Labelled(" ".join(recipes[at % len(recipes)](movies[film])), {film: 1.0})
        for at, film in enumerate(films)
    ]
