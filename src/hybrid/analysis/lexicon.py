"""A list of spellings that can be searched by prefix and by edit distance, straight from the model file."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from hybrid.schema.arrays import Blobs, Floats, Hashes, Ints

_HEAD = 8  # bytes
_LETTERS = [bytes([letter]) for letter in b"abcdefghijklmnopqrstuvwxyz"]
_SPARE = np.array(
    [(1 << 8 * (_HEAD - size)) - 1 for size in range(_HEAD + 1)], np.uint64
)  # a head's unused bits
_LIKELIEST = 40  # of the spellings with one head, those that are compared
_MAX_SCAN = 3000  # spellings compared on each side, which bounds the cost of a short word


def prefix_distance(text: str, whole: str, most: int) -> int:
    """The fewest edits that make the text a start of the whole, if they are at most so many."""
    return min(OSA.distance(text, whole[: len(text) + more]) for more in range(-most, most + 1))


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
        if len(start) > _HEAD and stop > first:
            first = bisect_left(self.lines, start, first, stop)
            stop = bisect_left(self.lines, start + b"\xff", first, stop)
        return range(first, stop)

    def starting_near(self, text: str) -> list[range]:
        """The lines whose first bytes are within one edit of the text's."""
        start = text.encode()[: _HEAD + 1]
        cuts = [(start[:at], start[at:]) for at in range(min(len(start), _HEAD))]
        edited = [a + b[1:] for a, b in cuts] + [a + b[1:2] + b[:1] + b[2:] for a, b in cuts]
        edited += [a + letter + rest for a, b in cuts for rest in (b, b[1:]) for letter in _LETTERS]
        lows = np.array(edited, f"S{_HEAD}").view(">u8").astype(np.uint64)
        spare = _SPARE.take(np.fromiter(map(len, edited), np.intp), mode="clip")
        firsts, stops = self.heads.searchsorted(lows), self.heads.searchsorted(lows | spare, "right")
        found = (stops > firsts).nonzero()[0]
        return list(
            {range(*ends) for ends in zip(firsts[found].tolist(), stops[found].tolist(), strict=True)}
        )

    def near(self, text: str, prefix: str, edits: int) -> list[tuple[int, int]]:
        """The place and distance of each line that starts with `prefix` and is within so many edits."""
        if not (span := self.starting(prefix)[:_MAX_SCAN]):
            return []
        lines = self.lines.joined(span.start, span.stop).decode().split("\n")[:-1]
        matches = extract(text, lines, scorer=OSA.distance, score_cutoff=edits, limit=None)
        return [(span[at], distance) for _, distance, at in matches]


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

    def find(self, text: str) -> int | None:
        span = self.forwards.starting(text)
        return span[0] if span and self[span[0]] == text else None

    def complete(self, prefix: str, k: int) -> list[int]:
        """The positions of the likeliest spellings that start with `prefix`."""
        return self._likeliest(self.forwards.starting(prefix), k)

    def complete_near(self, text: str, edits: int) -> list[int]:
        """The likely spellings that start within so many edits of the text, at most one in its head."""
        found = {at for span in self.forwards.starting_near(text) for at in self._likeliest(span, _LIKELIEST)}
        return [at for at in sorted(found) if prefix_distance(text, self[at], edits) <= edits]

    def _likeliest(self, span: range, k: int) -> list[int]:
        if len(span) < 2 or not k:
            return list(span[:k])
        costs = -self.weights[span.start : span.stop]
        cheap = (costs <= np.partition(costs, min(k, len(span)) - 1)[min(k, len(span)) - 1]).nonzero()[0]
        return [span[at] for at in cheap[costs[cheap].argsort(kind="stable")[:k]].tolist()]

    def near(self, text: str, edits: int) -> list[int]:
        """The positions of the spellings within so many edits: the closest, then the likeliest, first.

        One edit leaves either half of a text intact, unless it swaps the two letters where they meet. So
        only spellings that share a half are compared. Two edits are found unless they spoil both the first
        third and the last.
        """
        head = len(text) // 2 if edits == 1 else (len(text) - 1) // 3
        tail = len(text) - head if edits == 1 else head
        found = dict(self.forwards.near(text, text[:head], edits))
        for place, distance in self.backwards.near(text[::-1], text[::-1][:tail], edits):
            found[self.positions.item(place)] = distance
        if edits == 1 and head:
            swapped = text[: head - 1] + text[head] + text[head - 1] + text[head + 1 :]
            found.update(self.forwards.near(text, swapped, edits))
        return sorted(found, key=lambda position: (found[position], -self.weights.item(position), position))
