"""Which status a failure has, and how much of it the caller is told."""

import logging
from collections.abc import Mapping
from typing import Any, NamedTuple

from litestar import Request, Response
from litestar.exceptions import HTTPException
from msgspec import Struct

from hybrid.errors import HybridError, InputError, NotFoundError, RequestError

RETRY = {"Retry-After": "1"}
log = logging.getLogger("uvicorn.error")


class Failure(Struct):
    """The body of every answer that is not a success."""

    error: str


class Verdict(NamedTuple):
    status: int
    message: str
    headers: Mapping[str, str] | None = None


def report(request: Request[Any, Any, Any], error: Exception) -> Response[Failure]:
    status, message, headers = judge(request, error)
    return Response(Failure(message), status_code=status, headers=headers)


def judge(request: Request[Any, Any, Any], error: Exception) -> Verdict:
    # A message may quote a request, and a request may hold half a surrogate pair.
    message = str(getattr(error, "detail", error)).encode(errors="replace").decode()
    match error:
        case HTTPException(status_code=413):
            limit = request.route_handler.resolve_request_max_body_size()
            return Verdict(413, f"The body is larger than {limit:,} bytes.")
        case HTTPException(detail="client disconnected prematurely"):
            return Verdict(400, message)
        case HTTPException(status_code=status) if status != 500:
            return Verdict(status, message, error.headers)
        case RequestError() | InputError():
            return Verdict(400, message)
        case NotFoundError():
            return Verdict(404, message)
        case HybridError():
            return Verdict(503, message, RETRY)
    log.error("A request failed.", exc_info=error)
    return Verdict(500, "The server failed; its log says why.")
