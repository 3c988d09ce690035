"""What can be asked of an index."""

from collections.abc import Callable
from typing import Any

from hybrid.api.live import Live
from hybrid.errors import NotFoundError
from hybrid.schema.columns import Column
from hybrid.schema.messages import Request, Response, parse_filter, parse_id, parse_options, parse_request
from hybrid.schema.movie import Movie
from hybrid.search.searcher import Searcher


class IndexReader:
    def __init__(self, live: Live, view: Callable[[Searcher], Searcher] = lambda searcher: searcher) -> None:
        self._live, self._view = live, view

    def within(self, filter: str | None) -> IndexReader:
        """A view that knows only the films that pass this KQL filter, and none of the hidden columns."""
        kql = parse_filter(filter)
        return IndexReader(self._live, lambda searcher: self._view(searcher).within(kql))

    def search(self, query: str, **fields: Any) -> Response:
        """Takes the fields of a request: `search("heist", k=5, genres=["Crime"])`."""
        return self.answer(parse_request({"query": query, **fields}))

    def answer(self, request: Request) -> Response:
        return self.ask(lambda searcher: searcher.search(request))

    def similar(self, id_or_title: str, **options: Any) -> Response:
        """Films like this one. Takes the filters and output options of a request."""
        checked = parse_options(id_or_title, options)
        return self.ask(lambda searcher: searcher.similar(id_or_title, checked))

    def suggest(self, text: str, k: int = 8, filter: str | None = None) -> Response:
        """The films that someone who has typed this much may be after."""
        request = parse_request({"query": text, "k": k, "filter": filter, "highlight": True})
        return self.ask(lambda searcher: searcher.suggest(request))

    def movie(self, movie_id: str, filter: str | None = None) -> Movie:
        movie_id, kql = parse_id(movie_id), parse_filter(filter)
        if movie := self.ask(lambda searcher: searcher.movies([movie_id], kql).get(movie_id)):
            return movie
        raise NotFoundError(f"No film has the id {movie_id!r}: search for its title to find the id.")

    def columns(self) -> list[Column]:
        """The catalogue's columns, but for the hidden ones."""
        columns = self.ask(lambda searcher: searcher.reader.columns()).public
        return [column for column in columns.source if columns.column(column.name)]

    def names(self) -> list[str]:
        """Its own, then that of the Elasticsearch index that its films were read from, if any."""
        store = self._live.store
        return [store.name, *filter(None, [store.live().about.get("source_index")])]

    def searcher(self) -> Searcher:
        """The live generation's model and films."""
        return self.ask(lambda searcher: searcher)

    def ask[T](self, question: Callable[[Searcher], T]) -> T:
        """The question is answered wholly from one generation."""
        return self._live.ask(lambda searcher: question(self._view(searcher)))
