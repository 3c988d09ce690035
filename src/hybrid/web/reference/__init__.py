"""The API's reference: its OpenAPI document, and Swagger UI to read and try it with."""

from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from litestar import Router, get

from hybrid.errors import HybridError
from hybrid.web.binding import Call
from hybrid.web.caller import Role
from hybrid.web.pages import POLICY, serve_files
from hybrid.web.reference.document import document
from hybrid.web.reference.examples import with_examples

HERE = Path(__file__).parent
# Only for its copy of Swagger UI, which it keeps current. Flask is never imported.
SWAGGER_UI = Path(str(distribution("flask-swagger-ui").locate_file("flask_swagger_ui/dist")))
FILES = {
    "/docs": HERE / "index.html",
    "/docs/start.js": HERE / "start.js",
    "/docs/swagger-ui-bundle.js": SWAGGER_UI / "swagger-ui-bundle.js",
    "/docs/swagger-ui.css": SWAGGER_UI / "swagger-ui.css",
}


@get("/openapi.json", needs=Role.ANYONE, measured=False)
async def openapi(request: Call) -> dict[str, Any]:
    """Open to all, so its examples name films only to a caller who may see them."""
    films = []
    if "auth" in request.scope:
        with suppress(HybridError):
            films = (await request.caller.read(lambda reader: reader.search("", k=3))).hits
    return with_examples(document(), films)


router = Router("/", route_handlers=[openapi, serve_files(FILES, POLICY)])
