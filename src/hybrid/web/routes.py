"""The API. One table drives both the router and the OpenAPI document."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec
from anyio import to_thread
from msgspec import Meta, Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.exceptions import HTTPException
from starlette.responses import Response as HttpResponse

from hybrid.index.events import Event, EventLog
from hybrid.schema.messages import Options, Request, Response, Text
from hybrid.schema.movie import Movie
from hybrid.web import metrics
from hybrid.web.backend import Backend

MAX_SUGGESTIONS = 50


class SearchQuery(Request, kw_only=True):
    query: Text = msgspec.field(default="", name="q")


class SuggestQuery(Struct, forbid_unknown_fields=True):
    q: Text
    k: Annotated[int, Meta(ge=1, le=MAX_SUGGESTIONS)] = 8


class Users(Struct):
    users: list[str]


class Health(Struct):
    status: Literal["ok"]
    generation: str


@dataclass
class Handlers:
    backend: Backend
    log: EventLog

    async def search(self, request: Request) -> Response:
        response = await self.backend.call(self.backend.index.answer, request)
        if not response.total:
            metrics.empty_searches.inc()
        return response

    async def suggest(self, typed: SuggestQuery) -> Response:
        return await self.backend.call(self.backend.index.suggest, typed.q, typed.k)

    async def movie(self, id: str) -> Movie:
        return await self.backend.call(self.backend.index.movie, id)

    async def similar(self, options: Options, id: str) -> Response:
        def by_id() -> Response:
            self.backend.index.movie(id)  # `similar` would take an unknown id for a title
            return self.backend.index.similar(id, **msgspec.structs.asdict(options))

        return await self.backend.call(by_id)

    async def users(self) -> Users:
        return Users(await self.backend.call(self.backend.index.users))

    async def record(self, event: Event) -> None:
        await to_thread.run_sync(self.log.append, event)
        metrics.events.inc()

    async def health(self) -> Health:
        if self.backend.generation is None:
            # Anyone may ask, so the cause goes only to the log and to callers of the other routes.
            raise HTTPException(503, "The index cannot be reached.", {"Retry-After": "1"})
        return Health("ok", self.backend.generation)

    async def scrape(self) -> HttpResponse:
        metrics.index_up.set(self.backend.generation is not None)
        return HttpResponse(metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class Operation:
    method: Literal["GET", "POST"]
    path: str
    name: str
    summary: str
    handler: Callable[..., Awaitable[Any]]
    takes: type[Struct] | None = None  # the body of a POST, the query string of a GET
    gives: type | None = None  # str: plain text. None: no content
    example: dict[str, Any] | None = None
    public: bool = False


# A path that begins with another comes first, since an id may hold slashes.
OPERATIONS = [
    Operation(
        "POST", "/search", "search", "Search, or browse with an empty query",
        Handlers.search, Request, Response, {"query": "space comedy", "k": 3, "facets": True},
    ),
    Operation(
        "GET", "/search", "searchByUrl", "The same search, with its fields in the query string",
        Handlers.search, SearchQuery, Response, {"q": "heist", "k": 3},
    ),
    Operation(
        "GET", "/suggest", "suggest", "Titles for what has been typed so far",
        Handlers.suggest, SuggestQuery, Response, {"q": "toy st"},
    ),
    Operation(
        "GET", "/movies/{id}/similar", "similar", "Films like this one",
        Handlers.similar, Options, Response, {"k": 3},
    ),
    Operation("GET", "/movies/{id}", "movie", "Everything known about one film", Handlers.movie, gives=Movie),
    Operation("GET", "/users", "users", "A few ids to try as `user`", Handlers.users, gives=Users),
    Operation(
        "POST", "/events", "record", "Log what was shown and clicked, for `hybrid index --clicks`",
        Handlers.record, Event, None, {"query": "heist", "shown": ["1", "2", "3"], "clicked": ["2"]},
    ),
    Operation(
        "GET", "/health", "health", "Whether the index can be reached",
        Handlers.health, gives=Health, public=True,
    ),
    Operation("GET", "/metrics", "metrics", "Prometheus metrics of all workers", Handlers.scrape, gives=str),
]  # fmt: skip
