"""A report as tables, for the terminal and the HTML report alike."""

from hybrid.evaluate.lift import CONFIDENCE, Lift
from hybrid.evaluate.output.table import Cell, Table
from hybrid.evaluate.ratings.evaluation import RatingsReport
from hybrid.evaluate.report import JudgedReport, System
from hybrid.evaluate.runs import DEPTH

_COLUMNS = ["system", "nDCG@10", "MRR", "pool recall", "only here", "position"]
_LIFT_COLUMNS = ["over", "lift", f"{CONFIDENCE:.0%} interval", "won", "lost"]


def systems_table(report: JudgedReport) -> Table:
    only = {"bm25": report.legs.only_bm25, "knn": report.legs.only_knn}
    rows: list[list[Cell]] = [
        [
            system.name,
            system.ndcg,
            system.mrr,
            system.recall,
            only.get(system.name),
            f"{system.mean_position:.1f}",
            system.baseline,
            *_lift_cells(system.lift),
        ]
        for system in report.systems
    ]
    title = f"Judged queries: {report.queries.scored:,} scored"
    return Table(title, _legend(report.systems), _COLUMNS + _LIFT_COLUMNS, rows)


def ratings_tables(report: RatingsReport) -> list[Table]:
    ranking, similar = report.ranking, report.similar
    order = "time" if report.timed else "line order, as the file has no times"
    return [
        Table(
            "Personal ranking: nDCG@10 of the films that people went on to like",
            f"Split by {order}: a model in memory learned from {report.trained_on:,} ratings, and "
            f"{report.held_out:,} were held out. Searches: {ranking.user_searches:,} by users, and "
            f"{ranking.visitor_searches:,} by visitors, of whom only a few recent likes are known.",
            ["system", "users", "visitors"],
            [[row.name, row.users, row.visitors] for row in ranking.rows],
        ),
        Table(
            "Similar films: mean position of the next liked film (lower is better)",
            f"Among {similar.films:,} films. Held-out pairs: {similar.rated_pairs:,} that start from a rated "
            f"film, and {similar.unrated_pairs:,} from one that nobody had rated.",
            ["model", "rated films", "unrated films"],
            [[row.name, row.rated, row.unrated] for row in similar.rows],
        ),
    ]


def _lift_cells(lift: Lift | None) -> list[Cell]:
    if lift is None:
        return [None] * 4
    share = "" if lift.relative is None else f" ({lift.relative:+.0%})"
    interval = lift.interval and "{:+.3f} to {:+.3f}".format(*lift.interval)
    return [f"{lift.difference:+.3f}{share}", interval, lift.won, lift.lost]


def _legend(systems: list[System]) -> str:
    legend = (
        "Only here: relevant films that this retriever found and the other did not. "
        f"Position: the mean for the relevant films; one outside the top {DEPTH} counts as {DEPTH + 1}."
    )
    if first := next((system.name for system in systems if system.recall is None), None):
        legend += (
            f" The rows from {first} down order only each query's judged films, by cosine: "
            "compare them with each other, and not with the rows above."
        )
    return legend
