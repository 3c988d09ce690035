"""The API. A handler's docstring is its line in the reference."""

from litestar.types import ControllerRouterHandler

from hybrid.web.routes import admin, events, search, status

ROUTERS: list[ControllerRouterHandler] = [
    search.router,
    events.router,
    admin.router,
    admin.delete_movie,
    status.router,
]
