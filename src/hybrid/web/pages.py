"""The search page and the API's reference. They hold no data, so they need no key."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hybrid.web.openapi import document

STATIC = Path(__file__).with_name("static")
PAGES = {"index.html": "/", "docs.html": "/docs"}
# Not from `mimetypes`: on Windows it asks the registry, and browsers refuse a module served as text/plain.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def routes() -> list[Route]:
    files = [
        Route(
            PAGES.get(file.name, f"/static/{file.name}"), _fixed(file.read_bytes(), MEDIA_TYPES[file.suffix])
        )
        for file in STATIC.iterdir()
        if file.suffix in MEDIA_TYPES
    ]
    return [*files, Route("/openapi.json", _fixed(msgspec.json.encode(document()), "application/json"))]


def _fixed(content: bytes, media_type: str) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(_: Request) -> Response:
        return Response(content, headers=HEADERS, media_type=media_type)

    return endpoint
