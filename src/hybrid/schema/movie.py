"""One film, as every part of the product sees it."""

from typing import Any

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
    extra: dict[str, Any] = {}  # the columns that are none of the above, as JSON values

    @property
    def people(self) -> tuple[str, ...]:
        return self.directors + self.actors + self.writers
