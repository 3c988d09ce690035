"""The search page. It holds no data, so it needs no key."""

from collections.abc import Mapping
from pathlib import Path

from litestar import Router, get
from litestar.handlers import HTTPRouteHandler

from hybrid.web.caller import Role

STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`: on Windows it asks the registry, and browsers refuse a module served as text/plain.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src * data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def serve_files(files: Mapping[str, Path], policy: str = POLICY) -> Router:
    """Each file at its path, as it is when the server starts."""
    # A poster's host must not learn the address, which holds the search.
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"}
    return Router(
        "/",
        route_handlers=[_serve(path, file) for path, file in files.items()],
        response_headers=headers,
        opt={"needs": Role.ANYONE, "measured": False},
        include_in_schema=False,
    )


def _serve(path: str, file: Path) -> HTTPRouteHandler:
    content = file.read_bytes()

    @get(path, media_type=MEDIA_TYPES[file.suffix])
    async def handler() -> bytes:
        return content

    return handler


_files = {
    f"/static/{file.relative_to(STATIC).as_posix()}": file
    for file in STATIC.rglob("*")
    if file.suffix in MEDIA_TYPES
}
_files["/"] = _files.pop("/static/index.html")
router = serve_files(_files, f"{POLICY}; require-trusted-types-for 'script'")
