"""What a build or an update read and did, for stderr."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hybrid.cli.terminal import counted, say

if TYPE_CHECKING:
    from hybrid.index.build import Summary
    from hybrid.schema.dataset import FileReport


def say_read(files: Iterable[FileReport]) -> None:
    for file in files:
        say(f"Read {file.name} ({file.role}): {counted(file.rows, 'row')}.")
        if file.columns:
            say("  " + ", ".join(f"{field} <- {column}" for field, column in file.columns.items()))
        if file.types:
            say("  Columns: " + ", ".join(f"{column} ({kind})" for column, kind in file.types.items()))
        say(*(f"  Warning: {warning}" for warning in file.warnings))


def say_built(name: str, summary: Summary) -> None:
    say(*summary.notes)
    if summary.updates_discarded:
        say(f"Live updates: {summary.updates_discarded:,} discarded.")
    if summary.updates_kept or summary.updates_overridden:
        say(
            f"Live updates: {summary.updates_kept:,} kept, "
            f"{summary.updates_overridden:,} overridden by changed rows."
        )
    say(f'Indexed {counted(summary.films, "film")} as "{name}", generation {summary.generation}.')
