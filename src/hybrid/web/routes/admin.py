"""The routes that change the index. Each answers once its change is durable."""

from typing import Any

from litestar import Router, delete, get, patch, post, put
from litestar.datastructures import State
from litestar.params import FromPath, JSONBody
from msgspec import Struct

from hybrid.api.index import Index
from hybrid.errors import NotFoundError, RequestError
from hybrid.index.live.outcomes import Deleted, Forgotten, Upserted
from hybrid.schema.rules import Rule
from hybrid.web.binding import Call
from hybrid.web.caller import Role

MAX_BATCH_BYTES = 16 << 20

Rows = list[dict[str, Any]]


class Stored(Struct):
    stored: int


@patch("/movies")
async def upsert(request: Call, data: JSONBody[Rows]) -> Upserted:
    """Add films, or change only the fields given; null clears a field"""
    return await request.caller.manage(lambda index: index.upsert(data))


@put("/movies")
async def replace(request: Call, data: JSONBody[Rows]) -> Upserted:
    """Add films, or replace them whole"""
    return await request.caller.manage(lambda index: index.upsert(data, replace=True))


# In no router: its path is in the search routes, and Litestar cannot share a path between two routers.
@delete("/movies/{id:str}", status_code=200, needs=Role.ADMIN, tags=["Changes"])
async def delete_movie(request: Call, id: FromPath[str]) -> Deleted:
    """Delete a film"""
    deleted = await request.caller.manage(lambda index: index.delete([id]))
    if deleted.unknown:
        raise NotFoundError(f"No film has the id {id!r}.")
    return deleted


@post("/ratings", status_code=200)
async def rate(request: Call, data: JSONBody[Rows]) -> Stored:
    """Add ratings: rows of user, film and optionally stars and time"""
    return Stored(await request.caller.manage(lambda index: index.rate(data)))


@delete("/users/{id:str}", status_code=200)
async def forget(request: Call, state: State, id: FromPath[str]) -> Forgotten:
    """Erase a person's profile, ratings and events"""
    return await request.caller.manage(lambda index: index.forget(id, events=state.log.path))


@get("/synonyms")
async def synonyms(request: Call) -> str:
    """The synonyms, as text"""
    return await request.caller.manage(Index.synonyms)


@put("/synonyms", takes_text=True)
async def set_synonyms(request: Call) -> Stored:
    """Replace the synonyms"""
    try:
        text = (await request.body()).decode("utf-8-sig")
    except UnicodeError:
        raise RequestError("Bad request: send the synonyms as UTF-8.") from None
    return Stored(await request.caller.manage(lambda index: index.set_synonyms(text)))


@get("/rules")
async def rules(request: Call) -> list[Rule]:
    """The rules that pin, bury and hide films"""
    return await request.caller.manage(Index.rules)


@put("/rules")
async def set_rules(request: Call, data: JSONBody[list[Rule]]) -> Stored:
    """Replace the rules"""
    return Stored(await request.caller.manage(lambda index: index.set_rules(data)))


router = Router(
    "/",
    route_handlers=[upsert, replace, rate, forget, synonyms, set_synonyms, rules, set_rules],
    opt={"needs": Role.ADMIN},
    request_max_body_size=MAX_BATCH_BYTES,
    tags=["Changes"],
)
