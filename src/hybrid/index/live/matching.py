"""Which film does a row without an id mean?"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import batched

from hybrid.errors import InputError
from hybrid.schema.filters import Equals
from hybrid.schema.messages import MAX_TOTAL
from hybrid.schema.movie import Movie
from hybrid.schema.record import stored_fields
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieval, TextRetriever

_TITLES = 100  # looked up at a time


class Namesakes:
    """The index's films that have any of these titles, in any letter case."""

    def __init__(self, reader: Reader, titles: Iterable[str]) -> None:
        self._years: dict[str, dict[str, int | None]] = defaultdict(dict)  # by title, then by id
        everything = TextRetriever({}, MAX_TOTAL, match_all=True)
        for batch in batched(set(titles), _TITLES, strict=False):
            for film in map(
                stored_fields, reader.retrieve(Retrieval(Equals("title", batch), everything)).text
            ):
                self._years[film.title.casefold()][film.id] = film.year

    def add(self, movie_id: str, movie: Movie) -> None:
        self._years[movie.title.casefold()][movie_id] = movie.year

    def find(self, movie: Movie, where: str) -> str | None:
        """The id of the film of that title and year, if any. A year that either lacks matches every year."""
        years = self._years[movie.title.casefold()]
        ids = [key for key, year in years.items() if year and year == movie.year] or [
            key for key, year in years.items() if not (year and movie.year)
        ]
        if len(ids) > 1:
            raise InputError(
                f"{where}: {movie.title!r} could be any of the films {', '.join(sorted(ids)[:5])}: "
                "give its id."
            )
        return ids[0] if ids else None
