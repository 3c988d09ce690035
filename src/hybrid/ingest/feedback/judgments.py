"""Judgments: how well each film answers a query."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from hybrid.ingest import cells
from hybrid.ingest.feedback.references import UNKNOWN, FilmPositions, Memo
from hybrid.ingest.headers import Schema
from hybrid.ingest.notes import UNKNOWN_FILM
from hybrid.ingest.source import Rows, Source
from hybrid.ingest.table import Table
from hybrid.schema.dataset import FileReport, Judged
from hybrid.schema.movie import Movie


def read_judgments(
    source: Source | Rows, schema: Schema, movies: Sequence[Movie]
) -> tuple[list[Judged], FileReport]:
    table = Table(source, schema)
    queries, films, grades = Memo(cells.text, ""), FilmPositions(movies, table), Memo(_grade, None)
    judged: dict[str, dict[int, float]] = defaultdict(dict)
    repeats: dict[tuple[str, int], list[float]] = {}
    for batch in table:
        for line, query, film, grade in zip(
            batch.lines,
            queries.of(table.cells(batch, "query")),
            films.of(table.cells(batch, "film")),
            grades.of(table.cells(batch, "grade")),
            strict=True,
        ):
            if not query or grade is None:
                table.notes.add(f"left out for having no readable {'grade' if query else 'query'}", line)
            elif film == UNKNOWN:
                table.notes.add(UNKNOWN_FILM, line)
            elif film in (so_far := judged[query]):
                repeats.setdefault((query, film), [so_far[film]]).append(grade)
                table.notes.add("averaged with an earlier grade for the same query and film", line)
            else:
                so_far[film] = grade
    if not judged:
        raise table.nothing_read()
    for (query, film), several in repeats.items():
        judged[query][film] = fmean(several)
    return [Judged(*entry) for entry in judged.items()], table.report(sum(map(len, judged.values())))


def _grade(cell: object) -> float | None:
    """TREC gives junk a grade below 0, which is as irrelevant as 0."""
    grade = cells.number(cell)
    return None if grade is None else max(grade, 0.0)
