"""A list of spellings that can be searched by prefix and by edit distance, straight from the model file."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from hybrid.model.arrays import Blobs, Floats, Hashes, Ints

_HEAD = 8  # bytes
_MAX_SCAN = 3000  # spellings compared on each side, which bounds the cost of a short word


@dataclass
class Shelf:
    """Sorted strings, each ending in a line feed, so that a range of them is one split."""

    lines: Blobs
    heads: Hashes  # each line's first bytes as a number, which is far quicker to compare

    @classmethod
    def of(cls, texts: list[str]) -> Self:
        lines = [f"{text}\n".encode() for text in texts]
        heads = np.array([line[:-1] for line in lines], f"S{_HEAD}").view(">u8").astype(np.uint64)
        return cls(Blobs.of(lines), heads)

    def starting(self, prefix: str) -> range:
        start, heads = prefix.encode(), self.heads.data
        first = bisect_left(heads, int.from_bytes(start[:_HEAD].ljust(_HEAD, b"\0")))
        stop = bisect_right(heads, int.from_bytes(start[:_HEAD].ljust(_HEAD, b"\xff")), first)
        if len(start) > _HEAD:
            first, stop = (bisect_left(self.lines, key, first, stop) for key in (start, start + b"\xff"))
        return range(first, stop)

    def texts(self, span: range) -> list[str]:
        ends = self.lines.ends
        return self.lines.data[ends[span.start] : ends[span.stop]].tobytes().decode().split("\n")[:-1]


@dataclass
class Lexicon:
    """A spelling's position is its place in sorted order."""

    forwards: Shelf
    backwards: Shelf  # each spelling reversed
    positions: Ints  # from `backwards` to `forwards`
    weights: Floats  # how likely each spelling is to be meant

    @classmethod
    def of(cls, weights: Mapping[str, float]) -> Self:
        texts = sorted(weights)
        mirrored = [text[::-1] for text in texts]
        order = sorted(range(len(texts)), key=mirrored.__getitem__)
        return cls(
            Shelf.of(texts),
            Shelf.of([mirrored[at] for at in order]),
            np.array(order, np.int32),
            np.array([weights[text] for text in texts], np.float32),
        )

    def __getitem__(self, position: int) -> str:
        return self.forwards.lines[position].decode()[:-1]

    def complete(self, prefix: str, k: int) -> list[int]:
        """The positions of the likeliest spellings that start with `prefix`."""
        span = self.forwards.starting(prefix)
        if not span or not k:
            return []
        costs = -self.weights[span.start : span.stop]
        cheap = (costs <= np.partition(costs, min(k, len(span)) - 1)[min(k, len(span)) - 1]).nonzero()[0]
        return [span[at] for at in cheap[costs[cheap].argsort(kind="stable")[:k]].tolist()]

    def near(self, text: str, edits: int) -> list[int]:
        """The positions of the spellings within so many edits: the closest, then the likeliest, first.

        One edit leaves either half of a text intact, so only spellings that share a half are compared.
        Two edits are found unless they spoil both the first third and the last.
        """
        intact = max(1, (len(text) - 1) // (edits + 1))
        found: dict[int, tuple[float, float]] = {}
        for shelf, step in (self.forwards, 1), (self.backwards, -1):
            typed = text[::step]
            span = shelf.starting(typed[:intact])[:_MAX_SCAN]
            matches = extract(typed, shelf.texts(span), scorer=OSA.distance, score_cutoff=edits, limit=None)
            for _, distance, at in matches:
                position = span[at] if step == 1 else int(self.positions[span[at]])
                found[position] = distance, -self.weights[position]
        return sorted(found, key=found.__getitem__)
