"""The click log. A server appends to it, so it may be empty or end in half a line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import IO, Any

from hybrid.ingest import cells
from hybrid.ingest.feedback.references import UNKNOWN, FilmPositions
from hybrid.ingest.feedback.times import Times
from hybrid.ingest.formats import records
from hybrid.ingest.formats.grid import Batch
from hybrid.ingest.formats.text import Text
from hybrid.ingest.headers import Schema
from hybrid.ingest.notes import Notes
from hybrid.ingest.source import Rows, Source, peek
from hybrid.ingest.table import Table
from hybrid.schema.dataset import FileReport, Impression
from hybrid.schema.movie import Movie

_FIELDS = ("search_id", "query", "shown", "clicked", "user", "watched", "visitor", "variant")


class _Log(Table):
    def _batches(self, file: IO[bytes], source: Source) -> Iterator[Batch]:
        # A line torn in mid-character must not cast doubt on the format or the encoding of the rest.
        if re.match(rb"\{(?!\r?\n\s)", peek(file, 4)):
            with closing(Text(file, self.notes, "utf-8")) as text:
                yield from records.from_lines(text, self.notes)
        else:
            yield from super()._batches(file, source)


def read_clicks(
    source: Source | Rows, schema: Schema, movies: Sequence[Movie]
) -> tuple[list[Impression], FileReport]:
    table = _Log(source, schema)
    films, times = FilmPositions(movies, table), Times(table.notes)
    # A page is logged again after each click, under the same search_id: its last line stands.
    pages: dict[str | int, tuple[int, Impression]] = {}
    row = 0
    for batch in table:
        times.extend(table.cells(batch, "time"), batch.lines)
        for line, search_id, *event in zip(
            batch.lines, *(table.cells(batch, field) for field in _FIELDS), strict=True
        ):
            try:
                if impression := _impression(event, films, line, table.notes):
                    pages[cells.identifier(search_id) or row] = row, impression
            except ValueError:
                table.notes.add("left out for an unreadable query or id", line)
            row += 1
    seconds = times.seconds().tolist()
    clicks = [impression._replace(time=seconds[row]) for row, impression in pages.values()]
    return clicks, table.report(len(clicks))


def _impression(event: list[Any], films: FilmPositions, line: int, notes: Notes) -> Impression | None:
    query, shown, clicked, user, watched, visitor, variant = event
    if shown is not None and not cells.items(shown):  # a search that found nothing
        return None
    shown, clicked = films.of(cells.items(shown)), films.of(cells.items(clicked))
    watched = None if watched in (None, "") else films.of([watched])[0]
    if max(shown, default=UNKNOWN) == UNKNOWN:
        notes.add("left out for showing no known film", line)
        return None
    if UNKNOWN in shown or UNKNOWN in clicked or watched == UNKNOWN:
        notes.add("kept without the unknown films named there", line)
    clicked = [film for film in dict.fromkeys(clicked) if film != UNKNOWN]
    if not (on_page := set(shown)).issuperset(clicked):
        notes.add("kept without the clicks on films that were not shown", line)
        clicked = [film for film in clicked if film in on_page]
    return Impression(
        cells.text(query),
        tuple(shown),
        tuple(clicked),
        cells.identifier(user) or None,
        None if watched == UNKNOWN else watched,
        visitor=cells.identifier(visitor) or None,
        variant=cells.identifier(variant) or None,
    )
