"""The options that every command takes."""

from collections.abc import Iterable
from typing import Annotated

import typer

DEFAULT_INDEX = "movies"

IndexName = Annotated[
    str, typer.Option("--index", metavar="NAME", help="The index; on Elasticsearch, its alias.")
]
EsUrl = Annotated[
    str | None,
    typer.Option(
        "--es",
        metavar="URL",
        envvar="HYBRID_ES_URL",
        help="Use the Elasticsearch at this URL or Cloud ID, not the embedded store.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Fields = Annotated[
    list[str] | None,
    typer.Option("--field", metavar="NAME=COLUMN", help="Read this field from that column. Repeatable."),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The files' text encoding, where it cannot be told.")
]


def pairs(values: Iterable[str] | None, option: str) -> dict[str, str]:
    """Read a repeated NAME=VALUE option."""
    found: dict[str, str] = {}
    for text in values or ():
        name, equals, value = (part.strip() for part in text.partition("="))
        if not name or not equals:
            raise typer.BadParameter(f"{text!r} needs a name, then '=', then a value.", param_hint=option)
        if found.setdefault(name, value) != value:
            raise typer.BadParameter(f"{name!r} is given twice; it takes one value.", param_hint=option)
    return found
