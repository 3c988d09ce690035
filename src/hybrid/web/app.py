"""One worker's ASGI application."""

from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.datastructures import State

from hybrid.api.index import Index
from hybrid.index.events import EventLog
from hybrid.web import es, pages, reference
from hybrid.web.backend import Backend
from hybrid.web.binding import MAX_BODY_BYTES, Call
from hybrid.web.failures import report
from hybrid.web.guard import Guard
from hybrid.web.routes import ROUTERS
from hybrid.web.settings import Settings


def create_app(index: Index, settings: Settings) -> Litestar:
    """Only the guard is given the index. A handler reaches it through its request's `Caller`."""
    backend = Backend(index, remote=settings.es is not None)
    return Litestar(
        [*ROUTERS, es.router, reference.router, pages.router],
        before_request=Guard(backend, settings).check,  # among `guards` it would copy the handler each time
        state=State(
            {
                "log": EventLog(settings.events),
                "logging": settings.logging,
                "live": lambda: backend.generation,
            }
        ),
        lifespan=[backend.running()],
        request_class=Call,
        request_max_body_size=MAX_BODY_BYTES,
        exception_handlers={Exception: report},
        cors_config=_cors(settings.origins) if settings.origins else None,
        openapi_config=None,  # `reference` serves it
        logging_config=None,
    )


def _cors(origins: tuple[str, ...]) -> CORSConfig:
    cors = CORSConfig(allow_origins=list(origins), expose_headers=["Retry-After", "X-Elastic-Product"])
    cors.preflight_headers["Access-Control-Allow-Private-Network"] = "true"
    return cors
