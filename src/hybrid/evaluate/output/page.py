"""The HTML report: one file, with no script and nothing to fetch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from hybrid.evaluate.output.summary import ratings_tables, systems_table
from hybrid.evaluate.output.table import Table, spell
from hybrid.evaluate.report import JudgedReport, Report, System
from hybrid.evaluate.runs import BASELINE

_MAX_STEPS = 500  # in the plot of each query's gain


class Bar(NamedTuple):
    label: str
    value: float
    text: str


def render(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("hybrid.evaluate.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = [spell, systems_table, ratings_tables, column_bars, ndcg_bars, leg_bars, gains, reach]
    templates.filters.update({helper.__name__: helper for helper in helpers})
    return templates.get_template("report.html").render(report=report)


def column_bars(table: Table, column: int) -> list[Bar]:
    cells = [(spell(row[0]), row[column]) for row in table.rows]
    return [Bar(label, value, spell(value)) for label, value in cells if isinstance(value, float)]


def ndcg_bars(systems: Sequence[System]) -> list[Bar]:
    return [Bar(system.name, system.ndcg, spell(system.ndcg)) for system in systems]


def leg_bars(report: JudgedReport) -> list[Bar]:
    legs = report.legs
    counts = {
        "both": legs.both,
        "only bm25": legs.only_bm25,
        "only knn": legs.only_knn,
        "neither": legs.neither,
    }
    total = sum(counts.values())
    return [Bar(label, count, f"{count:,} ({count / total:.0%})") for label, count in counts.items()]


def gains(report: JudgedReport) -> list[float]:
    """Each query's gain over the baseline, largest first; of many queries, evenly spaced ones."""
    ordered = sorted(
        (scores["ranked"] - scores[BASELINE] for scores in report.per_query.values()), reverse=True
    )
    steps = np.linspace(0, len(ordered) - 1, min(len(ordered), _MAX_STEPS))
    return [ordered[round(step)] for step in steps]


def reach(systems: Sequence[System]) -> tuple[float, float]:
    """The ends of an axis that holds 0 and every interval."""
    lifts = [system.lift for system in systems if system.lift]
    ends = [0.0, *(end for lift in lifts for end in lift.interval or [lift.difference])]
    return min(ends), max(max(ends), min(ends) + 0.01)
