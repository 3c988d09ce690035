"""The file format: a dataclass of arrays and plain values, read back without copying.

    b"HYBRID\\0\\0" | format version, uint32 | header size, uint32 | JSON header | arrays | trailer

In the header an array stands as [dtype, shape, offset from the first array]. Each is 64-byte aligned.
The trailer holds a checksum of what precedes the arrays, one of all that precedes itself, and b"CHECKSUM".
"""

import math
import mmap
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from xxhash import xxh3_64, xxh3_64_digest

from hybrid.errors import DamagedError, StoreError
from hybrid.store import format1

FORMAT_VERSION = 2
TRAILER = struct.Struct("8s8s8s")
_MAGIC, _END = b"HYBRID\0\0", b"CHECKSUM"
_PREFIX = struct.Struct("<8sII")
_ALIGN = 64
_ALWAYS_VERIFIED = 4 << 20  # bytes; reading more would slow a cold query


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
    yield (start := _PREFIX.pack(_MAGIC, FORMAT_VERSION, len(header)) + header)
    checksum = xxh3_64(start)
    for array in arrays:
        for piece in array.reshape(-1).view(np.uint8).data, bytes(-array.nbytes % _ALIGN):
            checksum.update(piece)
            yield piece
    yield TRAILER.pack(xxh3_64_digest(start), checksum.digest(), _END)


def save(value: object, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(pieces(value))


def load[T](kind: type[T], path: Path, *, verify: bool = False) -> T:
    """Map the file into memory. Its pages are read when first touched, and the arrays are read-only.

    The arrays of a large file are checked only with `verify`.
    """
    data = _mapped(path)
    return decode(kind, data, str(path), verify=verify or len(data) <= _ALWAYS_VERIFIED)


def verify(path: Path) -> None:
    _check(_mapped(path), str(path), whole=True)


def decode[T](kind: type[T], data: memoryview, name: str, *, verify: bool = True) -> T:
    def attach(_: type, description: list[Any]) -> np.ndarray:
        dtype, shape, offset = description
        return np.frombuffer(data, dtype, math.prod(shape), start + offset).reshape(shape)

    version, start = _check(data, name, whole=verify)
    header = data[_PREFIX.size : start]
    with _reporting_damage(name):
        if version == format1.VERSION:
            tree = msgspec.json.decode(header)
            format1.check_size(tree, len(data) - start)
    try:
        if version == format1.VERSION:
            return msgspec.convert(format1.upgrade(tree), kind, dec_hook=attach, str_keys=True)
        return msgspec.json.decode(header, type=kind, dec_hook=attach)
    except msgspec.ValidationError as error:
        raise StoreError(
            f"{name} is intact, but this release cannot read what another wrote there ({error}): "
            "rebuild the index with `hybrid index`."
        ) from error


def damaged(name: object, cause: object) -> DamagedError:
    return DamagedError(f"{name} is damaged ({cause}): run `hybrid index` again.")


def _mapped(path: Path) -> memoryview:
    with path.open("rb") as file, _reporting_damage(str(path)):
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _check(data: memoryview, name: str, *, whole: bool) -> tuple[int, int]:
    """The format version, and where the arrays start."""
    with _reporting_damage(name):
        magic, version, size = _PREFIX.unpack_from(data)
        start, body = _PREFIX.size + size, data[: -TRAILER.size]
        of_header, of_body, end = TRAILER.unpack(data[-TRAILER.size :])
        if magic != _MAGIC:
            raise ValueError("not a hybrid file")
        if end != _END:
            check_format(version)
            if version != format1.VERSION:
                raise ValueError("its end is missing")
        elif xxh3_64_digest(data[:start]) != of_header or (whole and xxh3_64_digest(body) != of_body):
            raise ValueError("its checksum differs")
    check_format(version)
    return version, start


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, struct.error, msgspec.DecodeError) as error:
        raise damaged(name, error) from error
