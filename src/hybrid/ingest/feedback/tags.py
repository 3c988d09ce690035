"""People's tags, folded into the films."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from hybrid.ingest import cells
from hybrid.ingest.feedback.references import UNKNOWN, FilmPositions, Memo
from hybrid.ingest.headers import Schema, squeeze
from hybrid.ingest.notes import UNKNOWN_FILM
from hybrid.ingest.source import Rows, Source
from hybrid.ingest.table import Table
from hybrid.schema.dataset import FileReport
from hybrid.schema.movie import Movie

# A famous film collects thousands of tags, most of them one person's note to self.
MAX_TAGS = 50


def read_tags(
    source: Source | Rows, schema: Schema, movies: Sequence[Movie]
) -> tuple[dict[int, list[str]], FileReport]:
    """Each film's most used tags that are not its own already, by its position."""
    table = Table(source, schema)
    uses = _count(table, movies)
    rows = sum(counts.total() for counts in uses.values())
    if not rows and table.notes.problems():
        raise table.nothing_read()
    tags = {position: _others(movies[position], _most_used(counts)) for position, counts in uses.items()}
    if capped := sum(len(some) > MAX_TAGS for some in tags.values()):
        table.notes.remarks.append(
            f"only the {MAX_TAGS} most used tags were kept for {capped:,} of the films"
        )
    return {position: some[:MAX_TAGS] for position, some in tags.items()}, table.report(rows)


def fold_tags(movies: Sequence[Movie], tags: Mapping[int, Sequence[str]]) -> None:
    """Adds people's tags after each film's own."""
    for position, some in tags.items():
        movies[position].tags += tuple(_others(movies[position], some))


def _others(movie: Movie, tags: Sequence[str]) -> list[str]:
    own = {tag.casefold() for tag in movie.tags}
    return [tag for tag in tags if tag.casefold() not in own]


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
