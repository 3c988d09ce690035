"""The routes that read films."""

from typing import Annotated

import msgspec
from litestar import Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from hybrid.api.reader import IndexReader
from hybrid.schema.columns import Column
from hybrid.schema.messages import Kql, Options, Query, Request, Response
from hybrid.schema.movie import Movie
from hybrid.web import metrics
from hybrid.web.binding import Call
from hybrid.web.caller import Role

MAX_SUGGESTIONS = 50


class SearchQuery(Request, kw_only=True):
    query: Query = msgspec.field(default="", name="q")


class MovieQuery(Struct, kw_only=True, forbid_unknown_fields=True):
    filter: Kql | None = None


class SuggestQuery(MovieQuery, kw_only=True):
    q: Query
    k: Annotated[int, Meta(ge=1, le=MAX_SUGGESTIONS)] = 8


class Columns(Struct):
    columns: list[Column]


class Users(Struct):
    users: list[str]


@post("/search", status_code=200, shortcut=True)
async def search(request: Call, data: JSONBody[Request]) -> Response:
    """Search, or browse with an empty query"""
    return _counted(await request.caller.ask(IndexReader.answer, data))


@get("/search", shortcut=True)
async def search_by_url(request: Call, query: SearchQuery) -> Response:
    """The same search, with its fields in the query string"""
    return _counted(await request.caller.ask(IndexReader.answer, query))


@get("/suggest", shortcut=True)
async def suggest(request: Call, query: SuggestQuery) -> Response:
    """Titles for what has been typed so far"""
    return await request.caller.read(lambda reader: reader.suggest(query.q, query.k, filter=query.filter))


@get("/movies/{id:str}")
async def movie(request: Call, id: FromPath[str], query: MovieQuery) -> Movie:
    """Everything known about one film"""
    return await request.caller.read(lambda reader: reader.movie(id, filter=query.filter))


@get("/movies/{id:str}/similar")
async def similar(request: Call, id: FromPath[str], query: Options) -> Response:
    """Films like this one"""

    def by_id(reader: IndexReader, options: Options) -> Response:
        reader.movie(id)  # `similar` would take an unknown id for a title
        return reader.similar(id, **msgspec.structs.asdict(options))

    return await request.caller.ask(by_id, query)


@get("/columns")
async def columns(request: Call) -> Columns:
    """The columns to filter, sort and facet on"""
    return Columns(await request.caller.read(IndexReader.columns))


@get("/users")
async def users(request: Call) -> Users:
    """The demo's synthetic users, to try as `user`"""
    return Users(await request.caller.example_users())


def _counted(response: Response) -> Response:
    if not response.total:
        metrics.empty_searches.inc()
    return response


router = Router(
    "/",
    route_handlers=[search, search_by_url, suggest, movie, similar, columns, users],
    opt={"needs": Role.TOKEN},
    tags=["Search"],
)
