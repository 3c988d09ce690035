"""A short way to the handlers that are marked `shortcut`, since Litestar's own adds a sixth to a search.

The guard, the binding, the handler and the report of a failure are those of the long way.
"""

from functools import lru_cache
from typing import Any

import msgspec
from litestar import Litestar
from litestar.exceptions import HTTPException
from litestar.response.base import ASGIResponse
from litestar.types import Receive, Send

from hybrid.web.binding import Call


class Shortcut:
    """Such a handler takes `request`, and maybe `data` or `query`. It returns a response, or its JSON."""

    def __init__(self, app: Litestar) -> None:
        self._app, self._route = app, lru_cache(256)(self._find)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        route = scope["type"] == "http" and self._route(scope["path"], scope["method"])
        if not route or (self._app.cors_config and b"origin" in dict(scope["headers"])):
            await self._app(scope, receive, send)
            return
        scope |= route
        handler, request = scope["route_handler"], Call(scope, receive, send)
        try:
            await handler.resolve_before_request()(request)
            takes, given = handler.parsed_fn_signature.parameters, {}
            if "data" in takes:
                given["data"] = await request.json()
            if "query" in takes:
                given["query"] = request.query_params
            answer = await handler.fn(request, **given)
            body = None if isinstance(answer, ASGIResponse) else msgspec.json.encode(answer)
        except Exception as error:
            failure = handler.resolve_exception_handlers()[Exception](request, error)
            await failure.to_asgi_response(None, request)(scope, receive, send)
        else:
            if body is None:
                await answer(scope, receive, send)
                return
            headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            await send({"type": "http.response.body", "body": body, "more_body": False})

    def _find(self, path: str, method: Any) -> dict[str, Any] | None:
        try:
            _, handler, _, parameters, template = self._app.asgi_router.handle_routing(path, method)
        except HTTPException:
            return None
        if not handler.opt.get("shortcut"):
            return None
        return {
            "litestar_app": self._app,
            "route_handler": handler,
            "path_params": parameters,
            "path_template": template,
        }
