"""The one generation that is evaluated, with all its films."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from hybrid.api.index import Index
from hybrid.errors import StoreError
from hybrid.schema.dataset import Dataset, Judged, Ratings
from hybrid.schema.movie import Movie
from hybrid.search.searcher import Searcher
from hybrid.store.embedded.segment import Segment
from hybrid.store.protocol import Generation
from hybrid.training.train import train


@dataclass
class Snapshot:
    generation: Generation
    searcher: Searcher
    movies: list[Movie]  # live updates included; best known first, as in a `Dataset`

    @classmethod
    def of(cls, index: Index) -> Snapshot:
        generation, searcher = index.store.live(fresh=True), index.searcher()
        movies = sorted(searcher.reader.all_movies(), key=lambda movie: (-(movie.votes or 0), movie.id))
        if not movies:
            raise StoreError("Every film of this index was deleted: add some with `hybrid upsert`.")
        return cls(generation, searcher, movies)

    @property
    def seed(self) -> int:
        return int(self.generation.about["seed"])

    @property
    def vectors(self) -> str:
        return str(self.generation.about["vectors"])

    def was_built_with(self, role: str) -> bool:
        return any(file["role"] == role for file in self.generation.about["files"])

    def retrained(self, judgments: list[Judged], progress: Callable[[str], None]) -> Searcher:
        """The same films, options and synonyms in memory, having learned from these judgments alone."""
        dataset = Dataset(self.movies, judgments=judgments)
        trained = train(dataset, vectors=self.vectors, seed=self.seed, progress=progress)
        trained.model.synonyms = self.searcher.model.synonyms
        return Searcher(trained.model, Segment.of(trained.films.whole()))

    def with_ratings(self, ratings: Ratings) -> Dataset:
        """Without votes, mean ratings and people's tags: they sum up all time, the held-out part too."""
        keeps_tags = not self.was_built_with("tags")
        movies = [
            replace(movie, votes=None, rating=None, tags=movie.tags if keeps_tags else ())
            for movie in self.movies
        ]
        return Dataset(movies, ratings=ratings)
