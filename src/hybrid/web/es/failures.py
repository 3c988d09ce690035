"""A failure in the shape that Elasticsearch's clients read."""

from typing import Any

from litestar import Request, Response

from hybrid.errors import NotFoundError
from hybrid.web.es.dsl import Json
from hybrid.web.failures import judge

HEADERS = {"X-Elastic-Product": "Elasticsearch"}  # without it the clients refuse the answer
_TYPES = {
    400: "parsing_exception",
    401: "security_exception",
    403: "security_exception",
    404: "index_not_found_exception",
    503: "no_shard_available_action_exception",
}


class NoSuchIndexError(NotFoundError):
    def __init__(self, name: str) -> None:
        super().__init__(f"no such index [{name}]")


def failure(status: int, reason: str) -> Json:
    cause = {"type": _TYPES.get(status, "exception"), "reason": reason}
    return {"error": {"root_cause": [cause], **cause}, "status": status}


def report(request: Request[Any, Any, Any], error: Exception) -> Response[Json]:
    status, message, headers = judge(request, error)
    return Response(failure(status, message), status_code=status, headers={**HEADERS, **(headers or {})})
