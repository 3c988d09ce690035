"""A reader that knows only some of the films. All that is built on it keeps to them, and cannot forget to."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from hybrid.schema.columns import Columns
from hybrid.schema.filters import Filter, all_of
from hybrid.schema.movie import Movie
from hybrid.schema.record import stored_fields
from hybrid.store.candidates import fetch
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieval, Retrieved


class ScopedReader(Struct, frozen=True):
    whole: Reader
    scope: Filter

    def retrieve(self, request: Retrieval) -> Retrieved:
        vectors = [
            each if each.pre_filter is None else replace(each, pre_filter=all_of(each.pre_filter, self.scope))
            for each in request.vectors
        ]
        return self.whole.retrieve(
            replace(request, filter=all_of(request.filter, self.scope), vectors=vectors)
        )

    def movies(self, ids: Sequence[str]) -> dict[str, Movie]:
        return self.whole.movies([stored_fields(record).id for record in fetch(self, ids).records])

    def columns(self) -> Columns:
        return self.whole.columns().public

    def all_movies(self) -> list[Movie]:
        return list(self.movies([movie.id for movie in self.whole.all_movies()]).values())

    def profile(self, user: str) -> bytes | None:
        return self.whole.profile(user)
