"""The OpenAPI document: Litestar's, completed with what `Call`, `Guard` and `report` add to every route."""

import re
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.routes import HTTPRoute

from hybrid.web.caller import Role
from hybrid.web.failures import Failure
from hybrid.web.reference.fields import FIELDS
from hybrid.web.routes import ROUTERS

type Schema = dict[str, Any]

REFERENCE = "#/components/schemas/{name}"
TEXT = {"text/plain": {"schema": {"type": "string"}}}
FAILURE = {"application/json": {"schema": {"$ref": REFERENCE.format(name=Failure.__name__)}}}
FAILURES = {
    # A URL that is too long is refused while it is still arriving, in plain text.
    "400": {"description": "The request is malformed or past a limit.", "content": FAILURE | TEXT},
    "4XX": {"description": "401 or 403: not allowed. 404: not found. 413: too large.", "content": FAILURE},
    "503": {"description": "The index or the click log cannot be reached now.", "content": FAILURE},
}
KEY = {"type": "http", "scheme": "bearer", "description": "The admin key, the API key or a token."}


@cache
def document() -> Schema:
    app = Litestar(ROUTERS, openapi_config=OpenAPIConfig("hybrid", version("hybrid")), logging_config=None)
    described, shapes = app.openapi_schema.to_schema(), [Failure]
    for route in app.routes:
        for method, operation in described["paths"].get(route.path_format, {}).items():
            assert isinstance(route, HTTPRoute)
            handler, _ = route.route_handler_map[method.upper()]
            _complete(operation, handler)
            signature = handler.parsed_fn_signature
            shapes += [
                field.annotation
                for field in (signature.return_type, signature.parameters.get("data"))
                if field
            ]
    # Litestar's own schemas leave out some limits, and that unknown fields are refused.
    _, schemas = msgspec.json.schema_components(shapes, ref_template=REFERENCE)
    for schema in schemas.values():
        for name, field in schema["properties"].items():
            field |= _description(name)
    return described | {"components": {"schemas": schemas, "securitySchemes": {"key": KEY}}}


def _complete(operation: Schema, handler: HTTPRouteHandler) -> None:
    operation["operationId"] = re.sub("_(.)", lambda match: match[1].upper(), handler.handler_name)
    operation["summary"] = handler.fn.__doc__
    operation["responses"] |= FAILURES
    if (needs := handler.opt["needs"]) > Role.ANYONE:
        # A server on loopback may have no API key.
        operation["security"] = [{"key": []}] if needs is Role.ADMIN else [{"key": []}, {}]
    if handler.opt.get("takes_text"):
        operation["requestBody"] = {"content": TEXT}
    if query := handler.parsed_fn_signature.parameters.get("query"):
        operation["parameters"] = operation.get("parameters", []) + _parameters(query.annotation)


def _parameters(shape: type) -> list[Schema]:
    schema = msgspec.json.schema_components([shape])[1][shape.__name__]
    parameters = []
    for name, field in schema["properties"].items():
        # A query string has no null: the parameter is left out. `facets=true` reads as a list of one.
        *_, field = (option for option in field.get("anyOf", [field]) if option.get("type") != "null")
        style = {"style": "deepObject", "explode": True} if field.get("type") == "object" else {}
        parameter = {"name": name, "in": "query", "required": name in schema["required"], "schema": field}
        parameters.append(parameter | style | _description(name))
    return sorted(parameters, key=lambda parameter: parameter["name"] != "q")


def _description(name: str) -> Schema:
    return {"description": FIELDS[name]} if name in FIELDS else {}
