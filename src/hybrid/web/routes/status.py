"""The routes that a monitor calls."""

from typing import Literal

from litestar import Router, get
from litestar.datastructures import State
from litestar.exceptions import ServiceUnavailableException
from msgspec import Struct

from hybrid.web.caller import Role
from hybrid.web.failures import RETRY
from hybrid.web.metrics import exposition, index_up


class Health(Struct):
    status: Literal["ok"]
    generation: str


@get("/health", needs=Role.ANYONE)
async def health(state: State) -> Health:
    """Whether the index can be reached"""
    if (generation := state.live()) is None:
        # Anyone may ask, so the cause goes only to the log and to callers of the other routes.
        raise ServiceUnavailableException("The index cannot be reached.", headers=RETRY)
    return Health("ok", generation)


@get("/metrics", needs=Role.KEY, media_type="text/plain; version=0.0.4")
async def metrics(state: State) -> str:
    """Prometheus metrics of all workers"""
    index_up.set(state.live() is not None)
    return exposition().decode()


router = Router("/", route_handlers=[health, metrics], tags=["Status"])
