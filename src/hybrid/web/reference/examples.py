"""Examples that work on the catalogue being served."""

from collections.abc import Sequence
from copy import deepcopy

from hybrid.schema.messages import Hit
from hybrid.web.reference.document import Schema


def with_examples(document: Schema, films: Sequence[Hit]) -> Schema:
    document, ids = deepcopy(document), [film.id for film in films]
    title = films[0].title[:100] if films else "heist"
    examples: dict[str, Schema] = {
        "search": {"query": title, "k": 3, "facets": True},
        "searchByUrl": {"q": title, "k": 3},
        "suggest": {"q": title[:6]},
        "record": {"query": title, "shown": ids, "clicked": ids[:1], "dry_run": True},
    }
    if ids:
        examples |= {"movie": {"id": ids[0]}, "similar": {"id": ids[0], "k": 3}}
    for operations in document["paths"].values():
        for operation in operations.values():
            example = examples.get(operation["operationId"], {})
            if example and "requestBody" in operation:
                operation["requestBody"]["content"]["application/json"]["example"] = example
            for parameter in operation.get("parameters", []):
                if parameter["name"] in example:
                    parameter["example"] = example[parameter["name"]]
    return document
