"""`hybrid token`."""

from typing import Annotated

import typer

from hybrid.cli.terminal import show


def token(
    filter: Annotated[
        str | None, typer.Option(metavar="KQL", help="Its bearer sees only the films that pass.")
    ] = None,
    user: Annotated[str | None, typer.Option(metavar="ID", help="Its bearer is this user.")] = None,
    expires: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="SECONDS", help="How long it lasts.")
    ] = 3600,
) -> None:
    """Print a token, signed with HYBRID_API_KEY, with which a browser can search."""
    from hybrid.query.kql.syntax import parse
    from hybrid.web import tokens
    from hybrid.web.settings import read_key

    if filter is not None:
        parse(filter)  # an empty one too: an unset shell variable must not open the whole catalogue
    show(tokens.issue(read_key("HYBRID_API_KEY"), expires, filter, user))
