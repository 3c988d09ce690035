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
    """A write of one film, with and without 10,000 earlier changes; and what those do to a query."""
    for store, es in workspace.stores.items():
        fresh, changed = (_new_index(workspace, label, es) for label in ("unwritten", "written"))
        films, goal = changed.searcher().reader.all_movies()[::-1], _GOALS[store]
        # The embedded store is quick enough to take them singly, which is its hardest case.
        count, step = round(_EARLIER * workspace.scale), 100 if es else 1
        for start in range(0, count, step):
            changed.upsert([_change(films[at % len(films)], at) for at in range(start, start + step)])

        queries = workspace.queries()
        times = race(
            {"changed": searching(changed, queries), "not": searching(fresh, queries)}, workspace.timed
        )
        ours, before = map(np.median, times.values())
        yield within(f"a query after {count:,} changes, {store}, p50", ours, "none", before, 1.25)

        turns = [
            [_write(index, film, number) for index in (fresh, changed)]
            for number, film in enumerate(films[:_TIMED], 1)
        ]
        first, later = np.median(turns, axis=0)
        wanted = f"under {duration(goal)}"
        yield Row(f"a write of one film, {store}, p50", duration(first), "", "", wanted, bool(first < goal))
        yield within(f"the same after {count:,} changes", later, "none", first, 1.25)


def _new_index(workspace: Workspace, label: str, es: str | None) -> Index:
    workspace.build(label, workspace.catalogue("msrd"), es=es)
    return hybrid.open(workspace.name(label, es), es)


def _change(film: Movie, number: int) -> dict[str, object]:
    return {"id": film.id, "rating": 1 + number % 90 / 10}


def _write(index: Index, film: Movie, number: int) -> float:
    started = perf_counter()
    index.upsert([_change(film, number)])
    return perf_counter() - started
