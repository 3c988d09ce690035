"""What a live write answers. They are apart from the writer, which imports training."""

from msgspec import Struct


class Upserted(Struct, frozen=True):
    added: int
    replaced: int  # or changed


class Deleted(Struct, frozen=True):
    deleted: list[str]
    unknown: list[str]  # ids that the index did not hold


class Forgotten(Struct, frozen=True):
    ratings: int
    events: int
