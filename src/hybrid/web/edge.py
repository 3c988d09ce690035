"""What is done to every request before it is routed, and to every answer."""

import re
import time
from dataclasses import dataclass
from typing import Any

from litestar.types import ASGIApp, Message, Receive, Send

from hybrid.web import metrics

# An answer may show a person's taste and holds users' text: it is neither to be kept nor taken for a page.
HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
_FILM = re.compile(r"/movies/(.+?)(/similar)?")


@dataclass
class Edge:
    """Outside the application, unlike Litestar's middleware, so it sees refusals and precedes routing."""

    app: ASGIApp

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        # The server keeps its own scope, and so leaves out the body of a HEAD.
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        scope = scope | {"method": method, "path": _routed(scope["raw_path"].decode("latin-1"))}
        started, status = time.perf_counter(), 500

        async def answer(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *HEADERS]
            await send(message)

        try:
            await self.app(scope, receive, answer)
        finally:
            if (handler := scope.get("route_handler")) and handler.opt.get("measured", True):
                route = scope["path_template"]
                metrics.durations(method, route, status).observe(time.perf_counter() - started)


def _routed(path: str) -> str:
    """The path, still percent-encoded: the router would split an id at its slashes, and drop double ones."""
    if film := _FILM.fullmatch(path):
        return f"/movies/{film[1].replace('/', '%2F')}{film[2] or ''}"
    return path
