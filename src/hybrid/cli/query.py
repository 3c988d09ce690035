"""`hybrid query` and `hybrid similar`."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import hybrid
from hybrid.cli.options import DEFAULT_INDEX, AsJson, EsUrl, IndexName
from hybrid.cli.results import show_response
from hybrid.cli.search_options import with_search_options
from hybrid.cli.terminal import say, show, show_json

if TYPE_CHECKING:
    from hybrid.schema.messages import Response


@with_search_options
def query(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help='What to look for; "" browses.')
    ] = None,
    *,
    fields: dict[str, Any],
    mode: Annotated[
        Literal["ranked", "fused", "bm25", "knn"] | None,
        typer.Option(help="One retriever, both fused, or both re-ranked (the default)."),
    ] = None,
    literal: Annotated[
        bool, typer.Option("--literal", help="Read no constraints: words are only words.")
    ] = False,
    as_json: AsJson = False,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="Answer one JSON request a line; - is stdin.")
    ] = None,
    show_request: Annotated[
        bool, typer.Option("--show-request", help="Print the Elasticsearch request, for Kibana's Dev Tools.")
    ] = False,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Search for films."""
    if mode:
        fields["mode"] = mode
    if literal:
        fields["literal"] = True
    if batch is not None:
        if words or show_request:
            raise typer.BadParameter("it goes with neither TEXT nor --show-request.", param_hint="--batch")
        from hybrid.cli.batch import answer_batch

        raise typer.Exit(0 if answer_batch(hybrid.open(name, es=es), batch, fields) else 1)
    if not words:
        raise typer.BadParameter('say what to look for, or "" to browse.', param_hint="TEXT")
    if show_request:
        _show_request(name, es, {"query": " ".join(words), **fields})
    else:
        _show(hybrid.open(name, es=es).search(" ".join(words), **fields), fields, as_json)


@with_search_options
def similar(
    words: Annotated[list[str], typer.Argument(metavar="ID_OR_TITLE", help="The film to start from.")],
    *,
    fields: dict[str, Any],
    as_json: AsJson = False,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Find films like a given one."""
    _show(hybrid.open(name, es=es).similar(" ".join(words), **fields), fields, as_json)


def _show(response: Response, fields: dict[str, Any], as_json: bool) -> None:
    if as_json:
        show_json(response)
    else:
        show_response(response, fields.get("offset", 0))


def _show_request(name: str, es: str | None, fields: dict[str, Any]) -> None:
    from hybrid.schema.messages import parse_request
    from hybrid.store.elastic.layout import Layout
    from hybrid.store.elastic.requests import Shape, dev_tools

    index = hybrid.open(name, es=es)
    searcher = index.searcher()
    recall = searcher.plan(parse_request(fields)).retrieval
    if not es:
        say("This index is embedded. On Elasticsearch, built from the same files, the request would be:")
    shape = getattr(searcher.reader, "shape", None) or Shape(
        index.store.live().about["films"], 1, Layout(searcher.reader.columns())
    )
    show(*dev_tools(name, recall, shape).rstrip("\n").split("\n"))
