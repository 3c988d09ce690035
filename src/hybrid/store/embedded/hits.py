"""Puts the best rows of several segments in one order: by score, or by columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hybrid.schema.arrays import Ints, Longs
from hybrid.store.embedded.columns.doc_values import UNKNOWN
from hybrid.store.embedded.columns.table import Table
from hybrid.store.embedded.ranking import Ranking
from hybrid.store.retrieval import SortKey, SortValues


class Hits(NamedTuple):
    """The rows taken from each segment, and their order once they are put end to end, unless that is it."""

    rows: Sequence[Longs]
    order: list[int] | None = None

    def arrange[T](self, items: list[T]) -> list[T]:
        """`items` has one for each of `rows`."""
        return items if self.order is None else list(map(items.__getitem__, self.order))


def winners(rankings: Sequence[Ranking], doc_ids: Sequence[Ints], size: int) -> Sequence[Ranking]:
    """Of each ranking, what is among the `size` best of all."""
    sizes = [len(ranking.rows) for ranking in rankings]
    if sum(sizes) <= size:
        return rankings
    owners = np.arange(len(sizes)).repeat(sizes)[_order(rankings, doc_ids)[:size]]
    kept = np.bincount(owners, minlength=len(sizes)).tolist()
    return [Ranking(each.rows[:n], each.scores[:n]) for each, n in zip(rankings, kept, strict=True)]


def by_score(rankings: Sequence[Ranking], doc_ids: Sequence[Ints]) -> Hits:
    rows = [ranking.rows for ranking in rankings]
    return Hits(rows, _order(rankings, doc_ids).tolist() if sum(len(own) > 0 for own in rows) > 1 else None)


def _order(rankings: Sequence[Ranking], doc_ids: Sequence[Ints]) -> Longs:
    ids = np.concatenate([own[ranking.rows] for own, ranking in zip(doc_ids, rankings, strict=True)])
    return np.lexsort((ids, -np.concatenate([ranking.scores for ranking in rankings])))


def by_columns(
    keys: Sequence[SortKey],
    size: int,
    tables: Sequence[Table],
    matches: Sequence[Longs],
    doc_ids: Sequence[Ints],
) -> tuple[Hits, list[SortValues]]:
    firsts = [_first(keys, size, table, rows) for table, rows in zip(tables, matches, strict=True)]
    rows = [own for own, _ in firsts]
    values = [each for _, own in firsts for each in own]
    if sum(len(own) > 0 for own in rows) <= 1:
        return Hits(rows), values
    order = np.concatenate([ids[own] for ids, own in zip(doc_ids, rows, strict=True)]).argsort().tolist()
    for place, key in reversed(list(enumerate(keys))):
        column: list[Any] = [each[place] for each in values]
        known = sorted(
            (at for at in order if column[at] is not None), key=column.__getitem__, reverse=key.descending
        )
        order = known + [at for at in order if column[at] is None]
    hits = Hits(rows, order[:size])
    return hits, hits.arrange(values)


def _first(keys: Sequence[SortKey], size: int, table: Table, rows: Longs) -> tuple[Longs, list[SortValues]]:
    """The first `size` of one segment's rows, which rise, and the values that they were sorted by."""
    columns = [table.values(key.column) for key in keys]

    def ranks(place: int) -> Ints:
        values = columns[place]
        return values.ranks(rows, keys[place].descending) if values else np.full(len(rows), UNKNOWN, np.int32)

    if 0 < size < len(rows) // 2:
        leading = ranks(0)
        rows = rows[leading <= np.partition(leading, size - 1)[size - 1]]
    all_ranks = [ranks(place) for place in range(len(keys))]
    order = np.lexsort(all_ranks[::-1])[:size]
    shown = []
    for values, own in zip(columns, all_ranks, strict=True):
        ordinals = np.abs(own[order]).tolist()
        known = iter(values.values([at for at in ordinals if at != UNKNOWN]) if values else ())
        shown.append([None if at == UNKNOWN else next(known) for at in ordinals])
    return rows[order], list(zip(*shown, strict=True))
