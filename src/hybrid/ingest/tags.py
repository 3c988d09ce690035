"""People's tags, folded into the films."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from hybrid.ingest import cells
from hybrid.ingest.columns import Schema, squeeze
from hybrid.ingest.references import UNKNOWN, UNKNOWN_FILM, FilmPositions, Memo
from hybrid.ingest.source import Source
from hybrid.ingest.table import Table
from hybrid.schema.dataset import FileReport
from hybrid.schema.movie import Movie

# A famous film collects thousands of tags, most of them one person's note to self.
MAX_TAGS = 50


def fold_tags(source: Source, schema: Schema, movies: Sequence[Movie]) -> FileReport:
    """Adds each film's most used tags after its own."""
    table = Table(source, schema)
    uses = _count(table, movies)
    rows = sum(counts.total() for counts in uses.values())
    if not rows and table.notes.problems():
        raise table.nothing_read()
    capped = 0
    for position, counts in uses.items():
        movie = movies[position]
        own = {tag.casefold() for tag in movie.tags}
        tags = [tag for tag in _most_used(counts) if tag.casefold() not in own]
        movie.tags += tuple(tags[:MAX_TAGS])
        capped += len(tags) > MAX_TAGS
    if capped:
        table.notes.remarks.append(
            f"only the {MAX_TAGS} most used tags were kept for {capped:,} of the films"
        )
    return table.report(rows)


def _count(table: Table, movies: Sequence[Movie]) -> dict[int, Counter[str]]:
    def read(cell: object) -> tuple[str, ...]:
        # A comma is part of one person's tag; only a column called "tags" holds lists.
        several = squeeze(table.column("tag") or "") in ("tags", "keywords") or isinstance(cell, list)
        return cells.names(cell if several else [cell])

    films, tags = FilmPositions(movies, table), Memo[tuple[str, ...]](read, ())
    uses: dict[int, Counter[str]] = defaultdict(Counter)
    for batch in table:
        rows = zip(
            batch.lines, films.of(table.cells(batch, "film")), tags.of(table.cells(batch, "tag")), strict=True
        )
        for line, film, given in rows:
            if film == UNKNOWN or not given:
                table.notes.add(UNKNOWN_FILM if given else "left out for having no readable tag", line)
                continue
            for tag in given:
                uses[film][tag] += 1
    return uses


def _most_used(counts: Counter[str]) -> list[str]:
    """Tags that differ only in case are one, under its commonest spelling. Ties go by the alphabet."""
    totals: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        totals[tag.casefold()] += counts[tag]
        spellings.setdefault(tag.casefold(), tag)
    return [spellings[key] for key in sorted(totals, key=lambda key: (-totals[key], key))]
