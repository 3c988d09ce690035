"""What can be asked of an index."""

from typing import Any

from hybrid.api.live import Live
from hybrid.errors import NotFoundError
from hybrid.personal.person import meet
from hybrid.schema.messages import Request, Response, parse_id, parse_options, parse_request
from hybrid.schema.movie import Movie
from hybrid.search.searcher import Searcher
from hybrid.search.similar import similar
from hybrid.search.suggest import suggest
from hybrid.store.retrieval import Retrieval


class IndexReader:
    def __init__(self, live: Live) -> None:
        self._live = live

    def search(self, query: str, **fields: Any) -> Response:
        """Takes the fields of a request: `search("heist", k=5, genres=["Crime"])`."""
        return self.answer(parse_request({"query": query, **fields}))

    def answer(self, request: Request) -> Response:
        return self._live.ask(lambda searcher: searcher.search(request))

    def similar(self, id_or_title: str, **options: Any) -> Response:
        """Films like this one. Takes the filters and output options of a request."""
        checked = parse_options(id_or_title, options)
        return self._live.ask(lambda searcher: similar(searcher, id_or_title, checked))

    def suggest(self, text: str, k: int = 8) -> Response:
        """The films that someone who has typed this much may be after."""
        request = parse_request({"query": text, "k": k})
        return self._live.ask(lambda searcher: suggest(searcher, request))

    def movie(self, movie_id: str) -> Movie:
        movie_id = parse_id(movie_id)
        if movie := self._live.ask(lambda searcher: searcher.reader.movies([movie_id]).get(movie_id)):
            return movie
        raise NotFoundError(f"No film has the id {movie_id!r}: search for its title to find the id.")

    def recall_request(self, request: Request) -> Retrieval:
        """What the store would be asked."""

        def plan(searcher: Searcher) -> Retrieval:
            person = meet(searcher.model, searcher.reader, request)
            return searcher.plan(searcher.understand(request), request, person)

        return self._live.ask(plan)

    def searcher(self) -> Searcher:
        """The live generation's model and films."""
        return self._live.ask(lambda searcher: searcher)
