"""How a handler's `data` and `query` are read: as strictly as a request is in Python and `--batch`."""

from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote

import msgspec
from litestar import Request
from litestar.datastructures import State
from msgspec import Struct, inspect

from hybrid.errors import RequestError
from hybrid.web.caller import Caller

MAX_BODY_BYTES = 1 << 20
MAX_PARAMETERS = 4000  # more than every list of a request at its longest


class Call(Request[None, Caller, State]):
    """Litestar alone would take `"k": "3"`, and pass over a misspelt parameter, which may be a filter."""

    @property
    def caller(self) -> Caller:
        return self.auth

    @property
    def path_params(self) -> dict[str, Any]:
        given = self.scope["path_params"]  # `Edge` left them encoded
        return {name: unquote(value) if isinstance(value, str) else value for name, value in given.items()}

    @property
    def query_params(self) -> Any:
        if shape := self._annotation("query"):
            return read_query(self.scope["query_string"], shape)
        return super().query_params

    async def body(self) -> bytes:
        body = await super().body()
        if not body and self._annotation("data"):
            raise RequestError("Bad request: the body is empty, and JSON is expected.")
        return body

    async def json(self) -> Any:
        return read_json(await self.body(), self._annotation("data") or Any)

    def _annotation(self, argument: str) -> Any:
        found = self.route_handler.parsed_fn_signature.parameters.get(argument)
        return found and found.annotation


def read_json[T](body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.convert(_decoder.decode(body), shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RequestError(f"Bad request: {error}.") from error
    except RecursionError:
        raise RequestError("Bad request: the JSON is nested too deeply.") from None


def _number(text: str) -> float:
    """To JSON Schema, and to clients with one type of number, 1990.0 is an integer."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_decoder = msgspec.json.Decoder(float_hook=_number)


def read_query[S: Struct](text: bytes, shape: type[S]) -> S:
    """A list is a repeated parameter, and a mapping is written `where[country]=France`."""
    try:
        pairs = parse_qsl(
            text.decode(), keep_blank_values=True, errors="strict", max_num_fields=MAX_PARAMETERS
        )
        fields = _gather(pairs, _containers(shape))
        match fields.get("facets"):
            case [flag] if flag.lower() in ("true", "false", "1", "0"):
                fields["facets"] = flag  # and not a column of that name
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
