"""`hybrid serve`."""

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
    no_events: Annotated[bool, typer.Option("--no-events", help="Log no searches or clicks.")] = False,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Let this site's pages call the API. Repeatable."),
    ] = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Serve the HTTP API and the search page."""
    from hybrid.index.events import default_log
    from hybrid.web import server
    from hybrid.web.settings import Settings, parse_origin, read_key

    settings = Settings(
        index=name,
        es=es or None,
        events=(events or default_log(name)).absolute(),
        logging=not no_events,
        host=host,
        port=port,
        workers=workers,
        origins=tuple(map(parse_origin, allow_origin or ())),
        api_key=read_key("HYBRID_API_KEY"),
        admin_key=read_key("HYBRID_ADMIN_KEY"),
    )

    def announce(url: str) -> None:
        say(f"Serving {name} at {url} (API reference: {url}/docs). Stop with Ctrl+C.")
        if settings.logging:
            say(f"Clicks are logged to {settings.events}; `hybrid index --clicks` learns from that file.")
        else:
            say("Clicks are not logged.")

    server.serve(settings, announce)
