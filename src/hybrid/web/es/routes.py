"""One handler for all of /es, so that a path which is not supported is refused in Elasticsearch's shape."""

from collections.abc import Callable
from urllib.parse import parse_qsl, unquote

import msgspec
from litestar import Router, route
from litestar.response.base import ASGIResponse

from hybrid.errors import RequestError
from hybrid.web.binding import Call
from hybrid.web.caller import Role
from hybrid.web.es.api import Api, Document
from hybrid.web.es.dsl import Json, unsupported
from hybrid.web.es.failures import HEADERS, report

_SEARCHES = {"_search": Api.search, "_msearch": Api.msearch, "_count": Api.count, "_mget": Api.mget}


@route(["/", "/{path:path}"], http_method=["GET", "POST", "PUT", "DELETE"], shortcut=True)
async def elasticsearch(request: Call) -> ASGIResponse:
    """Elasticsearch's search API"""
    scope = request.scope
    try:
        path = [unquote(part, errors="strict") for part in scope["raw_path"].decode().split("/") if part][1:]
        query = scope["query_string"].decode()
        parameters = (
            dict(parse_qsl(query, keep_blank_values=True, errors="strict", max_num_fields=100))
            if query
            else {}
        )
    except ValueError as error:
        raise RequestError(f"The URL is malformed: {error}.") from error
    target, endpoint, scope["path_template"] = _endpoint(request.method, path)
    caller, body = request.caller, await request.body()
    answer = await caller.read(lambda reader: endpoint(Api(reader, caller, target, parameters, body)))
    return ASGIResponse(
        body=msgspec.json.encode(answer),
        status_code=200 if answer.get("found") is not False else 404,
        media_type="application/json",
        headers=HEADERS,
    )


def _endpoint(method: str, path: list[str]) -> tuple[str, Callable[[Api], Json], str]:
    """The index that is named, what answers, and the route as the metrics call it."""
    match method, path:
        case "GET" | "POST", [*index, name] if name in _SEARCHES and len(index) <= 1:
            return index[0] if index else "_all", _SEARCHES[name], f"/es/{{index}}/{name}"
        case "GET", [target, "_doc", film]:
            return target, lambda api: api.documents([Document(id=film)])[0], "/es/{index}/_doc/{id}"
        case "GET", [target] if not target.startswith("_"):
            return target, Api.index, "/es/{index}"
        case "GET", []:
            return "_all", Api.info, "/es"
    raise unsupported(
        f"{method} /{'/'.join(path)}", "only _search, _msearch, _count, _mget and reading a _doc are"
    )


router = Router(
    "/es",
    route_handlers=[elasticsearch],
    opt={"needs": Role.TOKEN},
    exception_handlers={Exception: report},
    include_in_schema=False,
)
