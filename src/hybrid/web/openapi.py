"""The OpenAPI document, made from the table of operations and the Structs that they take and give."""

from importlib.metadata import version
from typing import Any

import msgspec

from hybrid.web.routes import OPERATIONS, Operation
from hybrid.web.wire import MAX_BODY_BYTES, Failure

Schema = dict[str, Any]

PLAIN_TEXT = {"text/plain": {"schema": {"type": "string"}}}
FAILURES = {
    400: "The request is malformed or past a limit.",
    401: "The server has an API key, and it was not sent.",
    403: "The request comes from a page of another site, or under another host's name.",
    404: "No film has this id.",
    413: f"The body is larger than {MAX_BODY_BYTES:,} bytes.",
    503: "The index or the click log cannot be reached now. Try again.",
}

# A name means the same wherever it appears.
FIELDS = {
    "query": "What was typed. Empty means browse.",
    "q": "What was typed.",
    "k": "How many films to return.",
    "offset": "How many films to pass over first.",
    "mode": "One recall leg (bm25, knn), both blended (fused), or blended and re-ranked (ranked).",
    "genres": "In a request, only films that have all of these.",
    "year_min": "The earliest year.",
    "year_max": "The latest year.",
    "min_rating": "The lowest rating, on the catalogue's own scale.",
    "person": "Only films with this director, actor or writer.",
    "where": "Only films with these values in these columns. In a URL: where[country]=France.",
    "user": "An id from the ratings. An unknown one is an anonymous visitor.",
    "recent": "Films just liked, oldest first.",
    "skipped": "Films just passed over, oldest first.",
    "unseen": "Leave out what the user has rated and the recent films.",
    "sort": "Order by this instead of relevance, highest first.",
    "explain": "Give each score's parts.",
    "facets": "Counts by genre and decade, of the films that total counts.",
    "details": "Each film's aliases, plot, people and tags.",
    "ids": "Rank exactly these films, matching or not.",
    "highlight": "Say where the query matches each title and plot.",
    "highlights": "By field, [start, end) spans counted in Unicode code points.",
    "explanation": "Named parts that add up to the score.",
    "extra": "The catalogue's other columns.",
    "total": "How many films can be paged to.",
    "corrected": "The query as it was understood, if its spelling was corrected.",
    "similar_to": "The film that the hits are like.",
    "shown": "The ids that were shown, top first.",
    "clicked": "The ids that were clicked.",
    "watched": "The id that was finally watched.",
    "time": "Seconds since 1970. Left out, it is the time of arrival.",
    "search_id": "Any name for this list. Of events with the same one, training uses the last.",
}


def document() -> Schema:
    bodies = [operation.takes for operation in OPERATIONS if operation.method == "POST"]
    answers = [operation.gives for operation in OPERATIONS if operation.gives not in (None, str)]
    _, schemas = msgspec.json.schema_components(
        [*bodies, *answers, Failure], ref_template="#/components/schemas/{name}"
    )
    for schema in schemas.values():
        for name, field in schema["properties"].items():
            field.update(_description(name))
    paths: Schema = {}
    for operation in OPERATIONS:
        paths.setdefault(operation.path, {})[operation.method.lower()] = _operation(operation)
    return {
        "openapi": "3.1.0",
        "info": {"title": "hybrid", "version": version("hybrid"), "description": "Movie search over HTTP."},
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(operation: Operation) -> Schema:
    described: Schema = {"operationId": operation.name, "summary": operation.summary, "parameters": []}
    failures = [503]
    if not operation.public:
        described["security"] = [{"key": []}, {}]  # a server on loopback may have no key
        failures += [401, 403]
    if "{id}" in operation.path:
        text = {"type": "string", "minLength": 1}
        described["parameters"].append({"name": "id", "in": "path", "required": True, "schema": text})
        failures += [404]
    if operation.takes and operation.method == "POST":
        described["requestBody"] = {"required": True, **_json(operation.takes, example=operation.example)}
        failures += [400, 413]
    elif operation.takes:
        described["parameters"] += _parameters(operation.takes, operation.example or {})
        failures += [400]
    described["responses"] = _success(operation.gives) | {
        str(status): {"description": FAILURES[status], **_json(Failure)} for status in sorted(failures)
    }
    if operation.takes and operation.method == "GET":
        # A URL that is too long is refused while it is still arriving.
        described["responses"]["400"]["content"] |= PLAIN_TEXT
    return described


def _parameters(shape: type, example: Schema) -> list[Schema]:
    schema = msgspec.json.schema_components([shape])[1][shape.__name__]
    parameters = []
    for name, field in schema["properties"].items():
        # A query string has no null: the parameter is left out.
        field = next(option for option in field.get("anyOf", [field]) if option.get("type") != "null")
        parameter = {"name": name, "in": "query", "required": name in schema["required"], "schema": field}
        if field.get("type") == "object":
            parameter |= {"style": "deepObject", "explode": True}
        if name in example:
            parameter["example"] = example[name]
        parameters.append(parameter | _description(name))
    return sorted(parameters, key=lambda parameter: parameter["name"] != "q")


def _success(shape: type | None) -> Schema:
    if shape is None:
        return {"204": {"description": "Written to disk."}}
    if shape is str:
        return {"200": {"description": "Plain text.", "content": PLAIN_TEXT}}
    return {"200": {"description": "The answer.", **_json(shape)}}


def _json(shape: type, **more: object) -> Schema:
    reference = {"$ref": f"#/components/schemas/{shape.__name__}"}
    return {"content": {"application/json": {"schema": reference, **more}}}


def _description(name: str) -> Schema:
    return {"description": FIELDS[name]} if name in FIELDS else {}
