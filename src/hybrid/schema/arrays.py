"""Containers of flat arrays, which can be used straight from a memory-mapped file."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Hashes = NDArray[np.uint64]
Bools = NDArray[np.bool_]

_ONE_THREAD = 260_000  # multiplications


def hash_text(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def hash_texts(texts: Iterable[str]) -> Hashes:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, texts)), np.uint64)


def product(rows: Floats, other: Floats) -> Floats:
    """`rows @ other`, in blocks so small that BLAS does not wake its threads, which can take milliseconds."""
    step = max(_ONE_THREAD // other.size, 1)
    blocks: list[Floats] = [rows[start : start + step].dot(other) for start in range(0, len(rows) or 1, step)]
    return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)


def unit(vectors: Floats) -> Floats:
    """Scale each row to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-12)[..., None]
    return scaled


@dataclass
class Blobs:
    """A list of byte strings, end to end."""

    data: NDArray[np.uint8]
    ends: Longs  # starts with 0, so item i is data[ends[i] : ends[i + 1]]

    @classmethod
    def of(cls, items: Iterable[bytes]) -> Self:
        """Given an iterator, it never holds the items twice."""
        data, ends = bytearray(), array("q", [0])
        for item in items:
            data += item
            ends.append(len(data))
        return cls(np.frombuffer(data, np.uint8), np.array(ends, np.int64))

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        # Indexing a memoryview is several times quicker than indexing an array.
        return self.data.data, self.ends.data

    def __len__(self) -> int:
        return len(self.ends) - 1

    def __getitem__(self, position: int) -> bytes:
        data, ends = self._views
        return data[ends[position] : ends[position + 1]].tobytes()

    def joined(self, start: int, stop: int) -> bytes:
        data, ends = self._views
        return data[ends[start] : ends[stop]].tobytes()

    def take(self, positions: Iterable[int]) -> list[bytes]:
        data, ends = self._views
        return [data[ends[at] : ends[at + 1]].tobytes() for at in positions]


@dataclass
class Lookup:
    """Finds a string's position in a list of distinct strings, by its 64-bit hash."""

    hashes: Hashes  # sorted
    positions: Ints
    buckets: Ints | None = None  # where each value of the hashes' leading bits starts; None is one bucket

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        hashes = hash_texts(texts)
        order = np.argsort(hashes).astype(np.int32)
        bits = max(len(hashes).bit_length() - 3, 1)  # so that a bucket is about one cache line
        sizes = np.bincount((hashes >> 64 - bits).astype(np.intp), minlength=1 << bits)
        return cls(hashes[order], order, np.append(0, sizes.cumsum()).astype(np.int32))

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview, memoryview, int]:
        buckets = np.array([0, len(self)], np.int32) if self.buckets is None else self.buckets
        return self.hashes.data, self.positions.data, buckets.data, 65 - (len(buckets) - 1).bit_length()

    def probe(self, texts: Iterable[str]) -> list[int]:
        """As `find`, for the few texts of a query: each costs two cache misses, and no call to numpy."""
        hashes, positions, buckets, shift = self._views
        found = []
        for text in texts:
            key = xxh3_64_intdigest(text.encode())
            bucket = key >> shift
            stop = buckets[bucket + 1]
            at = bisect_left(hashes, key, buckets[bucket], stop)
            found.append(positions[at] if at < stop and hashes[at] == key else -1)
        return found

    def find(self, texts: Iterable[str]) -> Ints:
        """The position of each text, or -1."""
        return self.find_hashes(hash_texts(texts))

    def find_hashes(self, hashes: Hashes) -> Ints:
        if not len(self.hashes):
            return np.full(len(hashes), -1, np.int32)
        at = self.hashes.searchsorted(hashes)
        found = self.positions.take(at, mode="clip")
        found[self.hashes.take(at, mode="clip") != hashes] = -1
        return found


@dataclass
class Rows:
    """A sparse matrix in CSR layout, without the cost of importing scipy."""

    ends: Longs  # starts with 0
    columns: Ints
    values: Floats

    def __len__(self) -> int:
        return len(self.ends) - 1

    def gather(self, rows: Ints | Longs) -> tuple[Ints, Floats, Longs]:
        """The columns and values of these rows, end to end, and how many each row has."""
        starts = self.ends[rows]
        stops = self.ends[1:][rows]
        counts = stops - starts
        at = (stops - np.add.accumulate(counts)).repeat(counts)
        at += np.arange(len(at))
        return self.columns[at], self.values[at], counts
