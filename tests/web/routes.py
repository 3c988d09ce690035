"""The application's own route table, so that a test of every route covers a new one too."""

from pathlib import Path
from types import SimpleNamespace

from hybrid.web.app import create_app
from hybrid.web.caller import Role

_SETTINGS = SimpleNamespace(es=None, events=Path(), logging=False, origins=(), api_key=None, admin_key=None)

# (method, path) -> the least role that may call it
ROUTES = {
    (method, route.path_format or "/"): handler.opt.get("needs", Role.ADMIN)
    for route in create_app(None, _SETTINGS).routes
    for method, (handler, _) in route.route_handler_map.items()
    if method != "OPTIONS"
}
