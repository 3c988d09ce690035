"""The API. A handler's docstring is its line in the reference."""

from hybrid.web.routes import events, search, status

ROUTERS = [search.router, events.router, status.router]
