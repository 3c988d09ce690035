"""`hybrid insights`."""

from pathlib import Path
from typing import Annotated

import typer

from hybrid.cli.options import DEFAULT_INDEX, AsJson, EsUrl, IndexName
from hybrid.cli.terminal import say, shorten, show, show_json, table
from hybrid.errors import InputError
from hybrid.evaluate.insights import Insights, Interval, Usage, read_insights
from hybrid.index.events import default_log

FIGURES = ["searches", "click-through", "mean click position"]


def insights(
    events: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The click log. Default: NAME.events.jsonl under HYBRID_HOME."),
    ] = None,
    as_json: AsJson = False,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,  # as every command takes it; the log is a file on either store
) -> None:
    """Report what people searched for and clicked."""
    if events and not events.exists():
        raise InputError(f"There is no file {events}: give the click log that `hybrid serve` names.")
    log = events or default_log(name)
    found = read_insights(log)
    if found.unreadable_lines:
        say(f"Lines of {log} that are no event, and were left out: {found.unreadable_lines:,}.")
    if as_json:
        show_json(found)
    elif found.searches:
        _show(found)
    else:
        say(f"No events in {log} yet: `hybrid serve` logs them, or give --events FILE.")


def _show(found: Insights) -> None:
    show(*table([FIGURES, _figures(found)], right=range(3)))
    if found.top_queries:
        rows = [[shorten(usage.query, 60), *_figures(usage)] for usage in found.top_queries]
        show("", *table([["top queries", *FIGURES], *rows], right=range(1, 4)))
    for title, queries in ("no result", found.no_result), ("no click", found.no_click):
        if rows := [[shorten(usage.query, 60), f"{usage.searches:,}"] for usage in queries]:
            show("", *table([[title, "searches"], *rows], right=[1]))
    if found.variants:
        heads = ["variant", *FIGURES, "click-through (95%)", f"against {found.variants[0].variant} (95%)"]
        rows = [
            [
                variant.variant,
                *_figures(variant),
                _range(variant.interval),
                _range(variant.difference_interval, "+"),
            ]
            for variant in found.variants
        ]
        show("", *table([heads, *rows], right=range(1, 6)))


def _figures(usage: Usage) -> list[str]:
    position = usage.mean_click_position
    return [f"{usage.searches:,}", f"{usage.click_through:.1%}", f"{position:.1f}" if position else "-"]


def _range(interval: Interval | None, sign: str = "") -> str:
    return " to ".join(f"{end:{sign}.1%}" for end in interval or ())
