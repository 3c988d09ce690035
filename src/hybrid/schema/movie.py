"""One film, as every part of the product sees it."""

from typing import Any, Literal

import msgspec


class Movie(msgspec.Struct, omit_defaults=True, gc=False):
    """A year, rating or vote count that the files leave out or give as zero is None."""

    id: str
    title: str
    aliases: tuple[str, ...] = ()
    year: int | None = None
    genres: tuple[str, ...] = ()
    plot: str = ""
    directors: tuple[str, ...] = ()
    actors: tuple[str, ...] = ()
    writers: tuple[str, ...] = ()
    characters: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    votes: int | None = None
    rating: float | None = None
    released: str | None = None  # as 1999-03-31, where the catalogue has dates
    runtime: int | None = None  # minutes
    countries: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    certificate: str | None = None
    kind: Literal["movie", "series"] | None = None
    poster: str | None = None
    extra: dict[str, Any] = {}  # the other columns, and those of the last seven fields, as JSON values
    source: dict[str, Any] = {}  # the cells that the fields cannot give back; stored, but never shown

    @property
    def people(self) -> tuple[str, ...]:
        return self.directors + self.actors + self.writers
