"""Counts the matches of several segments as one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hybrid.schema.aggregations import (
    Aggregated,
    Aggregation,
    Aggregations,
    Buckets,
    Count,
    Counted,
    Histogram,
    Stats,
    Summary,
    Terms,
)
from hybrid.schema.arrays import Longs
from hybrid.store.buckets import histogram_buckets, leading
from hybrid.store.embedded.columns.doc_values import DocValues, tally
from hybrid.store.embedded.columns.filters import Filters
from hybrid.store.embedded.columns.table import Table

type _Parts = Sequence[tuple[DocValues, Longs]]  # the column in each segment that has it, and the matches


class Matches(NamedTuple):
    table: Table
    filters: Filters
    rows: Longs


def aggregate(wanted: Aggregations, matches: Sequence[Matches]) -> Aggregated:
    return {name: _answer(aggregation, matches) for name, aggregation in wanted.items()}


def _answer(wanted: Aggregation, matches: Sequence[Matches]) -> Buckets | Summary | Counted:
    if isinstance(wanted, Count):
        passing = [
            each._replace(rows=each.rows[each.filters.passing(wanted.filter, each.rows)]) for each in matches
        ]
        return Counted(sum(len(each.rows) for each in passing), aggregate(wanted.aggregations, passing))
    parts = [(values, each.rows) for each in matches if (values := each.table.values(wanted.column))]
    if isinstance(wanted, Stats):
        return _stats(parts)
    return _terms(wanted, parts) if isinstance(wanted, Terms) else _histogram(wanted, parts)


def _films_by_ordinal(values: DocValues, rows: Longs) -> tuple[Longs, Longs]:
    ordinals, _, sizes, films = values.entries(rows)
    return tally(ordinals, values.size, films.repeat(sizes))


def _terms(wanted: Terms, parts: _Parts) -> Buckets:
    """Of the first segment, which is the large one, only the values that can lead are ever decoded."""
    if not parts:
        return Buckets({})
    (build, rows), *later = parts
    counts, shown = Counter[Any](), dict[Any, Any]()
    for values, own_rows in later[::-1]:
        own, films = (each.tolist() for each in _films_by_ordinal(values, own_rows))
        keys = values.values(own)
        counts.update(dict(zip(keys, films, strict=True)))
        shown.update(zip(keys, values.shown(own), strict=True))

    ordinals, in_build = _films_by_ordinal(build, rows)
    total = int(in_build.sum()) + counts.total()
    ranks = in_build if wanted.order == "count" else ordinals
    chosen = (-ranks if wanted.descending else ranks).argsort(kind="stable")[: wanted.size + len(counts)]
    if not counts:
        first = dict(zip(build.shown(ordinals[chosen].tolist()), in_build[chosen].tolist(), strict=True))
        return Buckets(first, total - sum(first.values()))

    shared = [start for start, stop in map(build.span, counts) if start < stop]
    shown.update(zip(build.values(shared), build.shown(shared), strict=True))
    chosen = np.union1d(chosen, np.isin(ordinals, shared).nonzero()[0])
    keys = build.values(own := ordinals[chosen].tolist())
    counts.update(dict(zip(keys, in_build[chosen].tolist(), strict=True)))
    shown.update(zip(keys, build.shown(own), strict=True))
    return leading(wanted, counts, shown, total)


def _histogram(wanted: Histogram, parts: _Parts) -> Buckets:
    counts = Counter[float]()
    for values, rows in parts:
        assert values.numbers is not None
        ordinals, _, sizes, films = values.entries(rows)
        steps = np.floor((values.numbers[ordinals] - wanted.offset) / wanted.interval)
        groups = np.arange(len(sizes)).repeat(sizes)
        is_first = np.ones(len(steps), np.bool_)  # of a film's values in its bucket
        is_first[1:] = (steps[1:] != steps[:-1]) | (groups[1:] != groups[:-1])
        for step, count in zip(steps[is_first].tolist(), films[groups[is_first]].tolist(), strict=True):
            counts[step] += count
    return histogram_buckets({step * wanted.interval + wanted.offset: n for step, n in counts.items()})


def _stats(parts: _Parts) -> Summary:
    count, total, ends = 0, 0.0, []
    for values, rows in parts:
        assert values.numbers is not None
        ordinals, times, sizes, films = values.entries(rows)
        if len(ordinals):
            numbers, weights = values.numbers[ordinals], films.repeat(sizes) * times
            count += int(weights.sum())
            total += float((numbers * weights).sum())
            ends += [float(numbers.min()), float(numbers.max())]
    return Summary(count, min(ends, default=None), max(ends, default=None), total)
