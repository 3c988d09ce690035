"""The ranker's facts about one film, packed to travel with it: header, stored fields, term entries.

So features come from the same code on every store, and an updated film is never stale.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
import numpy as np
from xxhash import xxh32_intdigest

from hybrid.schema.movie import Movie

TERM_BITS = 26
DIMENSIONS = 128
SESSION_DIMENSIONS = 32
TITLE_BYTES = 40
KEY_BYTES = 48  # a record's start tells films apart, and is far quicker to hash than the whole

# Unknown numbers are 0.
NUMBERS = (
    *("year", "rating", "votes", "sequel", "title_idf", "title_norm", "scale"),
    *("prior", "quality", "recency", "unliked", "stuffed", "length"),
)
HEADER = np.dtype(
    [
        ("doc_id", "<i4"),
        ("terms_at", "<u4"),  # where the stored fields end, in bytes
        ("numbers", "<f4", len(NUMBERS)),
        ("title", f"S{TITLE_BYTES}"),  # folded and run together, without its article
        ("vector", "i1", DIMENSIONS),  # times `scale`, the text vector
        (
            "session",
            "i1",
            SESSION_DIMENSIONS,
        ),  # 127 times the vector learned from sessions, if there were any
    ]
)

# An entry is a uint32: the term's number, its field (3 bits) and its impact there (3 bits).
ENTRY = np.dtype("<u4")
TERM_SHIFT = 32 - TERM_BITS
IMPACT_STEP = 0.25


class StoredFields(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """What a hit shows. JSON, padded with spaces to a whole number of entries."""

    id: str
    title: str
    year: int | None
    genres: list[str]
    rating: float | None
    votes: int | None
    extra: dict[str, Any]
    poster: str | None = None
    runtime: int | None = None
    countries: list[str] = []
    languages: list[str] = []
    certificate: str | None = None
    kind: str | None = None
    digest: int = 0  # not shown: it tells whether a copy of the whole film is still current


def digest_of(movie: Movie) -> int:
    return xxh32_intdigest(msgspec.json.encode(movie))


_decode = msgspec.json.Decoder(list[StoredFields]).decode


def all_stored_fields(records: Iterable[bytes]) -> list[StoredFields]:
    start = HEADER.itemsize
    texts = [record[start : int.from_bytes(record[4:8], "little")] for record in records]
    return _decode(b"[" + b",".join(texts) + b"]")


def stored_fields(record: bytes) -> StoredFields:
    return all_stored_fields([record])[0]
