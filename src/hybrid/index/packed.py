"""Films in compressed blocks, which take an eighth of the memory of their objects."""

from collections.abc import Callable, Iterator, Sequence
from compression import zstd
from functools import lru_cache
from itertools import batched
from tempfile import TemporaryFile
from typing import overload

import msgspec
import numpy as np

from hybrid.schema.arrays import Blobs
from hybrid.schema.movie import Movie

_BLOCK = 256  # films
_LARGE = 150_000_000  # bytes of JSON; below it, memory is no reason to unpack the films at every pass
_SAMPLED = 100  # one film in so many
_decode = msgspec.json.Decoder(list[Movie]).decode


def pack(movies: Sequence[Movie]) -> Blobs:
    """A large catalogue goes to a temporary file, since its objects take most of the memory just then."""
    texts = map(msgspec.json.encode, batched(movies, _BLOCK, strict=False))
    blocks = (zstd.compress(text, level=1) for text in texts)
    if not is_large(movies):
        return Blobs.of(blocks)
    with TemporaryFile() as file:
        ends = np.cumsum([0, *map(file.write, blocks)])
        file.flush()
        return Blobs(np.memmap(file, mode="r"), ends)


def unpack(block: bytes) -> list[Movie]:
    return _decode(zstd.decompress(block))


def packed(movies: Sequence[Movie]) -> Sequence[Movie]:
    blocks = pack(movies)
    return _Packed(lru_cache(16)(lambda block: unpack(blocks[block])), range(len(movies)))


def is_large(movies: Sequence[Movie]) -> bool:
    return _SAMPLED * len(msgspec.json.encode(movies[_SAMPLED::_SAMPLED])) >= _LARGE


class _Packed(Sequence[Movie]):
    """Quick to read in order. A film is a copy, so a change to it is lost."""

    def __init__(self, block: Callable[[int], list[Movie]], rows: range) -> None:
        self._block, self._rows = block, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Movie]:
        return map(self._film, self._rows)

    @overload
    def __getitem__(self, at: int) -> Movie: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Movie]: ...
    def __getitem__(self, at: int | slice) -> Movie | Sequence[Movie]:
        return _Packed(self._block, self._rows[at]) if isinstance(at, slice) else self._film(self._rows[at])

    def _film(self, row: int) -> Movie:
        return self._block(row // _BLOCK)[row % _BLOCK]
