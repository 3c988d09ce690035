"""The file format: a dataclass of arrays and plain values, read back without copying.

    b"HYBRID\\0\\0" | format version, uint32 | header size, uint32 | JSON header | arrays

In the header an array stands as [dtype, shape, offset from the first array]. Each is 64-byte aligned.
"""

import math
import mmap
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from hybrid.errors import DamagedError, StoreError
from hybrid.store import format1

FORMAT_VERSION = 2
_MAGIC = b"HYBRID\0\0"
_PREFIX = struct.Struct("<8sII")
_ALIGN = 64

T = TypeVar("T")


def check_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"This index has format {version} and this release reads up to {FORMAT_VERSION}: upgrade hybrid."
        )


def pieces(value: object) -> Iterator[bytes | memoryview]:
    """The bytes of the file, in order."""
    arrays: list[np.ndarray] = []
    size = 0

    def describe(array: np.ndarray) -> list[Any]:
        nonlocal size
        arrays.append(np.ascontiguousarray(array))
        offset, size = size, size + array.nbytes + -array.nbytes % _ALIGN
        return [array.dtype.str, array.shape, offset]

    header = msgspec.json.encode(value, enc_hook=describe)
    header += b" " * (-(_PREFIX.size + len(header)) % _ALIGN)
    yield _PREFIX.pack(_MAGIC, FORMAT_VERSION, len(header)) + header
    for array in arrays:
        yield array.reshape(-1).view(np.uint8).data
        yield bytes(-array.nbytes % _ALIGN)


def save(value: object, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(pieces(value))


def load[T](kind: type[T], path: Path) -> T:
    """Map the file into memory. Its pages are read when first touched, and the arrays are read-only."""

    def attach(_: type, description: list[Any]) -> np.ndarray:
        dtype, shape, offset = description
        return np.frombuffer(buffer, dtype, math.prod(shape), start + offset).reshape(shape)

    try:
        with path.open("rb") as file:
            buffer = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        magic, version, size = _PREFIX.unpack_from(buffer)
        if magic != _MAGIC:
            raise ValueError("not a hybrid file")
        check_format(version)
        start = _PREFIX.size + size
        header = buffer[_PREFIX.size : start]
        if version == 1:
            header = msgspec.json.encode(format1.upgrade(msgspec.json.decode(header)))
        return msgspec.json.decode(header, type=kind, dec_hook=attach)
    except (ValueError, struct.error, msgspec.DecodeError) as error:
        raise DamagedError(f"{path} is damaged ({error}): run `hybrid index` again.") from error
