"""One column of a segment, laid out to filter, sort and count by.

Distinct values are numbered in rising order, and so are not compared again. Rows with the same values
share one group, so a million films' genres are a few thousand groups, and most work is done on those.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hybrid.analysis.labels import keyword_key
from hybrid.schema.arrays import Blobs, Bools, Ints, Longs, Rows
from hybrid.schema.columns import Field
from hybrid.store.embedded.postings import row_of_each_entry, transpose
from hybrid.store.values import Value, Values

type Span = tuple[int, int]  # of ordinals

UNKNOWN = np.iinfo(np.int32).max  # the rank of a row without a value
_KEPT_SPELLINGS = 50_000


@dataclass
class DocValues:
    groups: Ints  # by row
    members: Rows  # group x ordinal: how often the group has that value. Ordinals rise within a group
    holder_ends: Longs  # by ordinal, into `holders`
    holders: Ints  # the groups that have each value
    numbers: NDArray[np.float64] | None  # by ordinal, unless the values are keywords
    keys: Blobs  # by ordinal
    spellings: Blobs  # each key's commonest; empty where it is the key itself

    @classmethod
    def of(cls, field: Field, rows: Iterable[Values]) -> Self:
        distinct: dict[Values, int] = {}
        groups = np.fromiter((distinct.setdefault(row, len(distinct)) for row in rows), np.int32)
        owners = np.arange(len(distinct)).repeat(np.fromiter(map(len, distinct), np.intp))
        values: Iterable[Any] = chain.from_iterable(distinct)
        numbers, keys, spellings = None, list[str](), list[str]()
        if field.type in ("keyword", "boolean"):
            keys, spellings, ordinals = _number_keywords(field.path, values, np.bincount(groups)[owners])
        else:
            numbers, ordinals = np.unique(np.fromiter(values, np.float64), return_inverse=True)
        pairs, times = np.unique((owners << 32 | ordinals)[ordinals >= 0], return_counts=True)
        ends = (pairs >> 32).searchsorted(np.arange(len(distinct) + 1))
        members = Rows(ends, pairs.astype(np.int32), times.astype(np.float32))
        by_value = transpose(members, len(keys if numbers is None else numbers))
        own = (b"" if shown == key else shown.encode() for key, shown in zip(keys, spellings, strict=True))
        blobs = Blobs.of(map(str.encode, keys)), Blobs.of(own)
        return cls(groups, members, by_value.ends, by_value.columns, numbers, *blobs)

    @property
    def size(self) -> int:
        """How many distinct values there are."""
        return len(self.holder_ends) - 1

    def values(self, ordinals: Sequence[int]) -> list[Any]:
        """Numbers, or keys."""
        if self.numbers is None:
            return [key.decode() for key in self.keys.take(ordinals)]
        return list(map(self._sorted.__getitem__, ordinals))

    def shown(self, ordinals: Sequence[int]) -> list[Any]:
        """Numbers, or spellings."""
        return list(map(self._spelling, ordinals)) if self.numbers is None else self.values(ordinals)

    @cached_property
    def _spelling(self) -> Callable[[int], str]:
        keys, spellings = self.keys, self.spellings  # not `self`, which would make a cycle
        return lru_cache(_KEPT_SPELLINGS)(lambda ordinal: (spellings[ordinal] or keys[ordinal]).decode())

    @cached_property
    def _sorted(self) -> Any:
        return self.keys if self.numbers is None else self.numbers.data

    def span(self, value: Value) -> Span:
        """The value's ordinal and the next, or twice where it would stand."""
        target = value.encode() if isinstance(value, str) else value
        start = bisect_left(self._sorted, target)
        return start, bisect_right(self._sorted, target, start, min(start + 1, self.size))

    def holding(self, spans: Sequence[Span]) -> Bools:
        """By group, whether it has a value in any of the spans."""
        found, ends = np.zeros(len(self.members), np.bool_), self.holder_ends.data
        for start, stop in spans:
            found[self.holders[ends[start] : ends[stop]]] = True
        return found

    def entries(self, rows: Longs) -> tuple[Ints, NDArray[np.float32], Longs, Longs]:
        """For the groups of these rows: their ordinals, how often each, how many each has, and its rows."""
        groups, films = tally(self.groups.take(rows), len(self.members))
        return *self.members.gather(groups), films

    def ranks(self, rows: Longs, descending: bool) -> Ints:
        """The lowest sorts first: a row's least ordinal, or its greatest negated, or UNKNOWN."""
        return (self._greatest if descending else self._least).take(self.groups.take(rows))

    @cached_property
    def _least(self) -> Ints:
        return self._ranks_by_group(self.members.columns)

    @cached_property
    def _greatest(self) -> Ints:
        return self._ranks_by_group(-self.members.columns)

    def _ranks_by_group(self, ranks: Ints) -> Ints:
        least = np.full(len(self.members), UNKNOWN, np.int32)
        np.minimum.at(least, row_of_each_entry(self.members.ends), ranks)
        return least


def tally(numbers: Ints | Longs, limit: int, weights: Longs | None = None) -> tuple[Longs, Longs]:
    """The distinct numbers, all below `limit`, and the count or total weight of each."""
    if limit > 16 * len(numbers) + 4096:
        distinct, places = np.unique(numbers, return_inverse=True)
        return distinct.astype(np.int64), np.bincount(places, weights).astype(np.int64)
    counts = np.bincount(numbers, weights)
    found = (counts > 0).nonzero()[0]
    return found, counts[found].astype(np.int64, copy=False)


def _number_keywords(column: str, values: Iterable[str], films: Longs) -> tuple[list[str], list[str], Longs]:
    """The sorted keys, the spelling of each that most `films` have, and each value's ordinal or -1."""
    seen: dict[str, int] = {}
    places = np.fromiter((seen.setdefault(value, len(seen)) for value in values), np.intp)
    own_keys = [keyword_key(column, spelling) for spelling in seen]
    best: dict[str, tuple[float, str]] = {}
    for key, claim in zip(
        own_keys, zip((-np.bincount(places, films)).tolist(), seen, strict=True), strict=True
    ):
        if key and claim < best.setdefault(key, claim):
            best[key] = claim
    keys = sorted(best)
    ordinal_of = {key: ordinal for ordinal, key in enumerate(keys)} | {"": -1}
    ordinals = np.fromiter(map(ordinal_of.__getitem__, own_keys), np.int64)
    return keys, [best[key][1] for key in keys], ordinals[places]
