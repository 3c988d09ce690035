"""Which file of a folder or zip is the catalogue, and which others belong with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hybrid.errors import InputError
from hybrid.ingest.source import Rows, Source, listed, sources


class _Release(NamedTuple):
    """File names, with or without their suffix."""

    movies: str
    joined: tuple[str, ...] = ()
    ratings: str = ""
    tags: str = ""


_RELEASES = (
    _Release("movies", ("links",), "ratings", "tags"),
    _Release("movie", ("link",), "rating", "tag"),  # MovieLens 20M, as Kaggle has it
    _Release("u.item", ratings="u.data"),
    _Release("tmdb_5000_movies", ("tmdb_5000_credits",)),
    # The ratings beside this one name films by MovieLens's ids, which are other films' ids here.
    _Release("movies_metadata", ("credits", "keywords")),
    _Release("title.basics", ("title.ratings",)),
    _Release("titles"),
    _Release("films", ratings="ratings", tags="tags"),
    _Release("watched"),  # Letterboxd's export
)


class Files(NamedTuple):
    movies: Source | Rows
    joined: Sequence[Source] = ()  # more columns for the same films
    ratings: Source | None = None
    tags: Source | None = None
    unread: Sequence[Source] = ()


def find_files(path: Path, encoding: str | None) -> Files:
    found = sources(path, encoding)
    if len(found) == 1:
        return Files(found[0])
    for release in _RELEASES:
        if movies := _called(release.movies, found):
            joined = [source for name in release.joined if (source := _called(name, found))]
            ratings, tags = _called(release.ratings, found), _called(release.tags, found)
            unread = [source for source in found if source not in (movies, ratings, tags, *joined)]
            return Files(movies, joined, ratings, tags, unread)
    raise InputError(
        f"{path} holds several files ({listed(found)}) and none is called movies: name the catalogue."
    )


def _called(name: str, found: list[Source]) -> Source | None:
    fitting = [source for source in found if name in (source.plain_name.name, source.plain_name.stem)]
    if len(fitting) > 1:
        names = " and ".join(source.name for source in fitting[:2])
        raise InputError(f"Both {names} could be meant: remove one, or name each file by itself.")
    return next(iter(fitting), None)
