"""`hybrid serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from hybrid.cli.options import DEFAULT_INDEX, EsUrl, IndexName
from hybrid.cli.terminal import say


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Listen here. Any but loopback needs HYBRID_API_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Processes; one a core.")] = 1,
    events: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The click log. Default: NAME.events.jsonl under HYBRID_HOME."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Let this site's pages search and post events. Repeatable."),
    ] = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Serve the HTTP API and the search page."""
    from hybrid.store.connect import home
    from hybrid.web import server
    from hybrid.web.settings import Settings, parse_origin

    settings = Settings(
        index=name,
        es=es or None,
        events=(events or home() / f"{name}.events.jsonl").absolute(),
        host=host,
        port=port,
        workers=workers,
        origins=tuple(map(parse_origin, allow_origin or ())),
        api_key=os.environ.get("HYBRID_API_KEY", "").strip() or None,
    )

    def announce(url: str) -> None:
        say(f"Serving {name} at {url} (API reference: {url}/docs). Stop with Ctrl+C.")
        say(f"Clicks are logged to {settings.events}; `hybrid index --clicks` learns from that file.")

    server.serve(settings, announce)
