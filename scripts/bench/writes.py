"""The section on live changes."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

import hybrid
from bench.measure import race
from bench.report import Row, duration, within
from bench.workspace import Workspace, searching
from hybrid.api.index import Index
from hybrid.schema.movie import Movie

_TIMED, _EARLIER = 100, 10_000
_GOALS = {"embedded": 0.02, "Elasticsearch": 0.1}  # seconds


def writes(workspace: Workspace) -> Iterator[Row]:
    """A write of one film, before and after 10,000 changes; and what those do to a query."""
    catalogue = [workspace.catalogue("msrd")]
    for store, es in workspace.stores.items():
        untouched = workspace.index("msrd", es)
        workspace.build("written", *catalogue, es=es)
        index = hybrid.open(workspace.name("written", es), es)
        films, goal = index.searcher().reader.all_movies()[::-1], _GOALS[store]
        first = _one_by_one(index, films[:_TIMED])
        yield Row(
            f"a write of one film, {store}, p50",
            duration(first),
            "",
            "",
            f"under {duration(goal)}",
            first < goal,
        )

        # The embedded store is quick enough to take them singly, which is its hardest case.
        count, step = round(_EARLIER * workspace.scale), 100 if es else 1
        for start in range(0, count, step):
            index.upsert([_change(films[at % len(films)], at) for at in range(start, start + step)])
        later = _one_by_one(index, films[_TIMED : 2 * _TIMED])
        yield within(f"the same after {count:,} changes", later, "the first", first, 1.25)
        queries = workspace.queries()
        times = race(
            {"changed": searching(index, queries), "not": searching(untouched, queries)}, workspace.timed
        )
        yield within(
            f"a query after them, {store}, p50",
            np.median(times["changed"]),
            "none",
            np.median(times["not"]),
            1.25,
        )


def _change(film: Movie, number: int) -> dict[str, object]:
    return {"id": film.id, "rating": 1 + number % 90 / 10}


def _one_by_one(index: Index, films: list[Movie]) -> float:
    seconds = []
    for number, film in enumerate(films):
        started = perf_counter()
        index.upsert([_change(film, number + 1)])
        seconds.append(perf_counter() - started)
    return float(np.median(seconds))
