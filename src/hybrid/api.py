"""The Python API: an index that follows its live generation."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from hybrid.errors import NotFoundError
from hybrid.personal.person import meet
from hybrid.schema.messages import Request, Response, parse_id, parse_options, parse_request
from hybrid.schema.movie import Movie
from hybrid.search.model import Model
from hybrid.search.searcher import Searcher
from hybrid.search.similar import similar
from hybrid.search.suggest import suggest
from hybrid.store import bundle
from hybrid.store.protocol import GenerationGoneError, Store
from hybrid.store.retrieval import Retrieval

T = TypeVar("T")


class Index:
    """Safe to share between threads. A request is answered wholly from one generation."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._opened: tuple[str, Searcher] | None = None
        self._opening = Lock()

    def search(self, query: str, **fields: Any) -> Response:
        """Takes the fields of a request: `search("heist", k=5, genres=["Crime"])`."""
        return self.answer(parse_request({"query": query, **fields}))

    def answer(self, request: Request) -> Response:
        return self._ask(lambda _, searcher: searcher.search(request))

    def similar(self, id_or_title: str, **options: Any) -> Response:
        """Films like this one. Takes the filters and output options of a request."""
        checked = parse_options(id_or_title, options)
        return self._ask(lambda _, searcher: similar(searcher, id_or_title, checked))

    def suggest(self, text: str, k: int = 8) -> Response:
        """The films that someone who has typed this much may be after."""
        request = parse_request({"query": text, "k": k})
        return self._ask(lambda _, searcher: suggest(searcher, request))

    def users(self) -> list[str]:
        """A few ids from the ratings, to try personal ranking with."""
        return list(self.searcher().model.taste.example_users)

    def movie(self, movie_id: str) -> Movie:
        movie_id = parse_id(movie_id)
        if movie := self._ask(lambda _, searcher: searcher.reader.movies([movie_id]).get(movie_id)):
            return movie
        raise NotFoundError(f"No film has the id {movie_id!r}: search for its title to find the id.")

    def recall_request(self, request: Request) -> tuple[str, Retrieval]:
        """The live generation's name, and what its store would be asked."""

        def plan(name: str, searcher: Searcher) -> tuple[str, Retrieval]:
            person = meet(searcher.model, searcher.reader, request)
            return name, searcher.plan(searcher.understand(request), request, person)

        return self._ask(plan)

    def searcher(self) -> Searcher:
        """The live generation's model and films."""
        return self._ask(lambda _, searcher: searcher)

    def _ask(self, question: Callable[[str, Searcher], T]) -> T:
        try:
            return question(*self._live(fresh=False))
        except GenerationGoneError:
            return question(*self._live(fresh=True))

    def _live(self, fresh: bool) -> tuple[str, Searcher]:
        generation = self.store.live(fresh=fresh)
        if (opened := self._opened) and opened[0] == generation.name:
            return opened
        with self._opening:
            if not self._opened or self._opened[0] != generation.name:
                bundle.check_format(generation.format)
                model = bundle.load(Model, self.store.model_file(generation.name))
                self._opened = generation.name, Searcher(model, self.store.reader(generation.name))
            return self._opened
