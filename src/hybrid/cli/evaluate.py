"""`hybrid eval`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import hybrid
from hybrid.cli.options import DEFAULT_INDEX, AsJson, EsUrl, Fields, IndexName, pairs
from hybrid.cli.steps import steps
from hybrid.cli.summary import say_read
from hybrid.cli.terminal import say, shorten, show, show_json, table
from hybrid.errors import RequestError

if TYPE_CHECKING:
    from hybrid.evaluate.output.table import Table
    from hybrid.evaluate.report import Film, Miss, Report

_WIDTH = 110


def evaluate(
    judgments: Annotated[
        Path | None, Option(metavar="FILE", help="Query, film and grade: scores the search.")
    ] = None,
    ratings: Annotated[
        Path | None,
        Option(metavar="FILE", help="User, film, stars and time: scores personal ranking and similar films."),
    ] = None,
    fields: Fields = None,
    vectors: Annotated[
        bool, Option("--vectors", help="Also learn each kind of vectors, and compare them.")
    ] = False,
    queries: Annotated[
        int, Option(min=0, metavar="N", help="Score at most this many queries, at random; 0 for no limit.")
    ] = 1000,
    worst: Annotated[int, Option(min=0, metavar="N", help="List this many of the worst queries.")] = 10,
    seed: Annotated[
        int, Option(min=0, max=2**31 - 1, metavar="N", help="Decides what is sampled and held out.")
    ] = 0,
    html: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write a report with plots.")
    ] = None,
    trec: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="Write TREC run files and their qrels.")
    ] = None,
    as_json: AsJson = False,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Measure whether each part of the search helps, on data that it was not trained on."""
    if not judgments and not ratings:
        raise RequestError(
            "Give --judgments FILE (query, film, grade), --ratings FILE, or both, to score on."
        )
    if not judgments and (vectors or trec):
        raise RequestError(
            f"{'--vectors' if vectors else '--trec'} needs queries: give --judgments FILE too."
        )
    from hybrid.evaluate.evaluation import evaluate_index
    from hybrid.evaluate.output import files

    files.prepare(html, trec, inputs=[path for path in (judgments, ratings) if path])
    with steps() as progress:
        evaluation = evaluate_index(
            hybrid.open(name, es),
            name,
            judgments=judgments,
            ratings=ratings,
            fields=pairs(fields, "--field"),
            limit=queries or None,
            vectors=vectors,
            worst=worst,
            seed=seed,
            progress=progress,
        )
    say_read(evaluation.files)
    if as_json:
        show_json(evaluation.report)
    else:
        show(*_lines(evaluation.report)[:-1])
    files.write(evaluation, html, trec)
    say(*(f"Wrote {path}." for path in (html, trec) if path))


def _lines(report: Report) -> list[str]:
    """Each block ends in an empty line."""
    from hybrid.evaluate.output.summary import ratings_tables, systems_table

    lines = []
    if judged := report.judgments:
        lines += _block(systems_table(judged), judged.notes)
        if judged.worst:
            lines += ["The worst queries", "", *_misses(judged.worst), ""]
    for figures in ratings_tables(report.ratings) if report.ratings else []:
        lines += _block(figures, [])
    return lines


def _block(figures: Table, notes: list[str]) -> list[str]:
    from hybrid.evaluate.output.table import spell

    rows = [figures.columns, *([spell(cell) for cell in row] for row in figures.rows)]
    return [
        figures.title,
        *textwrap.wrap(" ".join(notes), _WIDTH),
        "",
        *table(rows, right=range(1, len(figures.columns))),
        "",
        *textwrap.wrap(figures.note, _WIDTH),
        "",
    ]


def _misses(misses: list[Miss]) -> list[str]:
    def first(films: list[Film]) -> str:
        return shorten(str(films[0]), 32) if films else "(nothing)"

    rows = [
        [
            shorten(it.query, 24),
            f"{it.ndcg:.2f}",
            f"{it.baseline_ndcg:.2f}",
            first(it.wanted),
            first(it.found),
        ]
        for it in misses
    ]
    return table([["query", "ranked", "rank-bm25", "wanted", "found"], *rows], right=(1, 2))
