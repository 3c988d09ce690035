"""One worker's ASGI application."""

import time
from itertools import groupby

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from hybrid.api.index import Index
from hybrid.errors import HybridError
from hybrid.index.events import EventLog
from hybrid.web import metrics, pages
from hybrid.web.backend import Backend
from hybrid.web.guard import Guard
from hybrid.web.routes import OPERATIONS, Handlers, Operation
from hybrid.web.settings import Settings
from hybrid.web.wire import Json, read_body, read_query, report

# An answer may show a person's taste and holds users' text: it is neither to be kept nor taken for a page.
API_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]


def create_app(index: Index, settings: Settings) -> Starlette:
    backend = Backend(index, remote=settings.es is not None)
    handlers, guard = Handlers(backend, EventLog(settings.events)), Guard(settings)
    api = [
        _route(path, {operation.method: operation for operation in operations}, handlers, guard)
        for path, operations in groupby(OPERATIONS, key=lambda operation: operation.path)
    ]
    cors = Middleware(
        CORSMiddleware,
        allow_origins=settings.origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization"],
        allow_private_network=True,
    )
    app = Starlette(
        routes=[*api, *pages.routes()],
        middleware=[cors] if settings.origins else [],
        exception_handlers={HTTPException: report, Exception: report},
        lifespan=lambda _: backend.running(),
    )
    app.router.redirect_slashes = False
    return app


def _route(path: str, operations: dict[str, Operation], handlers: Handlers, guard: Guard) -> Route:
    async def endpoint(request: Request) -> Response:
        operation = operations["GET" if request.method == "HEAD" else request.method]
        started, status = time.perf_counter(), 500
        try:
            response = await _answer(operation, request, handlers, guard)
            response.raw_headers += API_HEADERS
            status = response.status_code
            return response
        finally:
            metrics.durations(operation.method, path, status).observe(time.perf_counter() - started)

    return Route(path.replace("{id}", "{id:path}"), endpoint, methods=list(operations))


async def _answer(operation: Operation, request: Request, handlers: Handlers, guard: Guard) -> Response:
    try:
        if not operation.public:
            guard.check(request.scope)
        if operation.takes is None:
            given = []
        elif operation.method == "POST":
            given = [await read_body(request, operation.takes)]
        else:
            given = [read_query(request, operation.takes)]
        answer = await operation.handler(handlers, *given, **request.path_params)
    except (HTTPException, HybridError) as error:
        return await report(request, error)
    except ClientDisconnect:
        return Response(status_code=400)
    if answer is None:
        return Response(status_code=204)
    return answer if isinstance(answer, Response) else Json(answer)
