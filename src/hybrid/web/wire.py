"""Between HTTP and Structs: query strings and bodies in, JSON and statuses out."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct, inspect
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from hybrid.errors import HybridError, NotFoundError, RequestError

MAX_BODY_BYTES = 1 << 20
MAX_PARAMETERS = 4000  # more than every list of a request at its longest

S = TypeVar("S", bound=Struct)


class Failure(Struct):
    """The body of every answer that is not a success."""

    error: str


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return msgspec.json.encode(content)


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote a request, and a request may hold half a surrogate pair.
    return Json(Failure(message.encode(errors="replace").decode()), status, headers)


async def report(_: Request, error: Exception) -> Response:
    """Answer with what went wrong, where that is the caller's business."""
    match error:
        case HTTPException():
            return failure(error.status_code, error.detail, error.headers)
        case RequestError():
            return failure(400, str(error))
        case NotFoundError():
            return failure(404, str(error))
        case HybridError():
            return failure(503, str(error), {"Retry-After": "1"})
    return failure(500, "The server failed; its log says why.")


async def read_body[S: Struct](request: Request, shape: type[S]) -> S:
    too_large = int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES
    body = bytearray()
    if not too_large:
        async for chunk in request.stream():
            body += chunk
            if too_large := len(body) > MAX_BODY_BYTES:
                break
    if too_large:
        raise HTTPException(413, f"The body is larger than {MAX_BODY_BYTES:,} bytes.")
    try:
        return msgspec.convert(_decoder.decode(body), shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RequestError(f"Bad request: {error}.") from error
    except RecursionError:
        raise RequestError("Bad request: the JSON is nested too deeply.") from None


def _number(text: str) -> float:
    """To JSON Schema, and to clients with one type of number, 1990.0 is an integer."""
    number = float(text)
    return int(number) if number.is_integer() else number


_decoder = msgspec.json.Decoder(float_hook=_number)


def read_query[S: Struct](request: Request, shape: type[S]) -> S:
    """A list is a repeated parameter, and a mapping is written `where[country]=France`."""
    try:
        text = request.scope["query_string"].decode()
        pairs = parse_qsl(text, keep_blank_values=True, errors="strict", max_num_fields=MAX_PARAMETERS)
        fields = _gather(pairs, _containers(shape))
        given = msgspec.convert(fields, shape, strict=False)
    except (msgspec.ValidationError, ValueError) as error:
        raise RequestError(f"Bad request: {error}.") from error
    for name in fields:
        if getattr(given, name, "") is None:
            raise RequestError(f"Bad request: leave `{name}` out, since a URL has no null.")
    return given


def _gather(pairs: list[tuple[str, str]], containers: Mapping[str, type]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for parameter, value in pairs:
        name, _, key = parameter.partition("[")
        if containers.get(parameter) is list:
            fields.setdefault(parameter, []).append(value)
            continue
        if containers.get(parameter) is dict:
            raise RequestError(f"Bad request: write `{name}[COLUMN]=VALUE`.")
        if containers.get(name) is dict and key.endswith("]"):
            holder, key = fields.setdefault(name, {}), key[:-1]
        else:
            holder, key = fields, parameter
        if key in holder:
            raise RequestError(f"Bad request: `{parameter}` is given twice.")
        holder[key] = value
    return fields


@cache
def _containers(shape: type[Struct]) -> dict[str, type]:
    """Which parameters are lists and which are mappings."""
    info = inspect.type_info(shape)
    assert isinstance(info, inspect.StructType)
    kinds: dict[type, type] = {inspect.ListType: list, inspect.DictType: dict}
    return {
        field.encode_name: kinds[type(option)]
        for field in info.fields
        for option in getattr(field.type, "types", [field.type])
        if type(option) in kinds
    }
