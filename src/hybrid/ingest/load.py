"""Reads a catalogue and its training files. Each is a path, a DataFrame, an Arrow table or some dicts."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid.errors import RequestError
from hybrid.ingest import databases
from hybrid.ingest.catalog import patches
from hybrid.ingest.catalog.movies import made_id, read_movies
from hybrid.ingest.catalog.names import MOVIES
from hybrid.ingest.catalog.patches import Patch, extend_columns
from hybrid.ingest.feedback.clicks import read_clicks
from hybrid.ingest.feedback.judgments import read_judgments
from hybrid.ingest.feedback.names import CLICKS, JUDGMENTS, RATINGS, TAGS
from hybrid.ingest.feedback.ratings import Rated, RatingRow, rating_rows, read_ratings
from hybrid.ingest.feedback.synonyms import parse_synonyms, read_synonyms
from hybrid.ingest.feedback.tags import fold_tags, read_tags
from hybrid.ingest.folders import Files, find_files
from hybrid.ingest.source import Rows, Source, listed, only_source, sources
from hybrid.schema.columns import Column
from hybrid.schema.dataset import Dataset, FileReport, Impression, Judged, Ratings
from hybrid.schema.movie import Movie

__all__ = ["Patch", "Rated", "RatingRow", "extend_columns", "fold_tags", "made_id", "parse_synonyms"]

type Input = str | os.PathLike[str] | Iterable[Mapping[str, Any]] | Any

_MOVIELENS = "movielens:"
_ADDRESS = re.compile(r"movielens:|elasticsearch:|[\w+]{2,}://")


class Catalog(NamedTuple):
    movies: list[Movie]  # in the source's order, with nothing folded in
    columns: list[Column]
    files: list[FileReport]
    ratings: Source | None  # found beside it
    tags: Source | None


def load_dataset(
    catalog: Input,
    *,
    ratings: Input | None = None,
    tags: Input | None = None,
    judgments: Input | None = None,
    clicks: Input | None = None,
    synonyms: Input | None = None,
    fields: Mapping[str, str] = {},
    types: Mapping[str, str] = {},
    encoding: str | None = None,
    sql: str | None = None,
) -> Dataset:
    """All of the steps below, in order."""
    check_inputs(ratings, tags, judgments, clicks, synonyms)
    found = read_catalog(catalog, fields=fields, types=types, encoding=encoding, sql=sql)
    dataset = Dataset(found.movies, files=found.files, columns=found.columns)
    if (tags := found.tags if tags is None else tags) is not None:
        tagged, report = load_tags(tags, dataset.movies, fields, encoding)
        fold_tags(dataset.movies, tagged)
        dataset.files.append(report)
    if (ratings := found.ratings if ratings is None else ratings) is not None:
        rated = load_rated(ratings, dataset.movies, fields, encoding)
        fold_ratings(dataset.movies, rated.ratings, rated.means)
        dataset.ratings = rated.ratings
        dataset.files.append(rated.report)
    best_known_first(dataset)
    if judgments is not None:
        dataset.judgments, report = load_judgments(judgments, dataset.movies, fields, encoding)
        dataset.files.append(report)
    if clicks is not None:
        dataset.clicks, report = load_clicks(clicks, dataset.movies, fields, encoding)
        dataset.files.append(report)
    if synonyms is not None:
        text, report = load_synonyms(synonyms, encoding)
        dataset.synonyms = parse_synonyms(text)
        dataset.files.append(report)
    return dataset


def check_inputs(*inputs: Input | None) -> None:
    """A mistyped path should fail now, not after a large catalogue has been read."""
    for each in inputs:
        if isinstance(each, os.PathLike) or (isinstance(each, str) and not _ADDRESS.match(each)):
            sources(Path(each), None)


def read_catalog(
    catalog: Input,
    *,
    fields: Mapping[str, str] = {},
    types: Mapping[str, str] = {},
    encoding: str | None = None,
    sql: str | None = None,
    request: databases.Request | None = None,
    kept_fields: Mapping[str, str] = {},
    kept_types: Mapping[str, str] = {},
) -> Catalog:
    """`catalog` may also be a folder, a zip, `movielens:NAME`, `elasticsearch:INDEX` or a database's URL.

    `fields` maps fields to columns, and `types` columns to types. The `kept_` ones apply where they fit.
    """
    schema = MOVIES.choosing(fields, kept_fields)
    files = _files(catalog, encoding, sql, request)
    movies, columns, reports = read_movies(files.movies, schema, files.joined, types, kept_types)
    if files.unread:
        reports[0].warnings.append(f"not read, though beside it: {listed(files.unread)}")
    return Catalog(movies, columns, reports, files.ratings, files.tags)


def load_movies(data: Input, fields: Mapping[str, str] = {}) -> tuple[list[Movie], FileReport]:
    catalog = read_catalog(_source(data, "films", None), fields=fields)
    return catalog.movies, catalog.files[0]


def read_patches(
    data: Input,
    columns: Sequence[Column] = (),
    fields: Mapping[str, str] = {},
    encoding: str | None = None,
    *,
    strict: bool = True,
) -> tuple[list[Patch], FileReport]:
    """Rows to upsert into an index with these columns. If `strict`, a bad row is an error that names it."""
    return patches.read_patches(
        _source(data, "films", encoding), columns, MOVIES.choosing(fields), strict=strict
    )


def read_rating_rows(
    data: Input, fields: Mapping[str, str] = {}, encoding: str | None = None, *, strict: bool = True
) -> list[RatingRow]:
    return rating_rows(_source(data, "ratings", encoding), RATINGS.choosing(fields), strict=strict)


def load_rated(
    data: Input,
    movies: Sequence[Movie],
    fields: Mapping[str, str] = {},
    encoding: str | None = None,
    kept_fields: Mapping[str, str] = {},
) -> Rated:
    return read_ratings(_source(data, "ratings", encoding), RATINGS.choosing(fields, kept_fields), movies)


def load_ratings(
    data: Input, movies: Sequence[Movie], fields: Mapping[str, str] = {}
) -> tuple[Ratings, FileReport]:
    rated = load_rated(data, movies, fields)
    return rated.ratings, rated.report


def load_tags(
    data: Input,
    movies: Sequence[Movie],
    fields: Mapping[str, str] = {},
    encoding: str | None = None,
    kept_fields: Mapping[str, str] = {},
) -> tuple[dict[int, list[str]], FileReport]:
    return read_tags(_source(data, "tags", encoding), TAGS.choosing(fields, kept_fields), movies)


def load_judgments(
    data: Input,
    movies: Sequence[Movie],
    fields: Mapping[str, str] = {},
    encoding: str | None = None,
    kept_fields: Mapping[str, str] = {},
) -> tuple[list[Judged], FileReport]:
    return read_judgments(
        _source(data, "judgments", encoding), JUDGMENTS.choosing(fields, kept_fields), movies
    )


def load_clicks(
    data: Input,
    movies: Sequence[Movie],
    fields: Mapping[str, str] = {},
    encoding: str | None = None,
    kept_fields: Mapping[str, str] = {},
) -> tuple[list[Impression], FileReport]:
    return read_clicks(_source(data, "clicks", encoding), CLICKS.choosing(fields, kept_fields), movies)


def load_synonyms(data: Input, encoding: str | None = None) -> tuple[str, FileReport]:
    """The text of a file, or of some lines, for `parse_synonyms`."""
    return read_synonyms(_source(data, "synonyms", encoding))


def fold_ratings(movies: Sequence[Movie], ratings: Ratings, means: NDArray[np.float64]) -> None:
    """For all films or for none: the catalogue's votes and ratings are not on the scale of these."""
    if not any(movie.votes for movie in movies):
        counts = np.bincount(ratings.films, minlength=len(movies))
        for movie, count in zip(movies, counts.tolist(), strict=True):
            movie.votes = count or None
    if not any(movie.rating for movie in movies):
        for movie, mean in zip(movies, means.round(6).tolist(), strict=True):
            movie.rating = mean or None


def best_known_first(dataset: Dataset) -> None:
    """Renumbers the ratings' films too, but not those of judgments or clicks."""
    movies = dataset.movies
    order = sorted(
        range(len(movies)), key=lambda position: (-(movies[position].votes or 0), movies[position].id)
    )
    dataset.movies = [movies[position] for position in order]
    if dataset.ratings:
        positions = np.argsort(order).astype(np.int32)
        dataset.ratings = replace(dataset.ratings, films=positions[dataset.ratings.films])


def _source(data: Input, name: str, encoding: str | None) -> Source | Rows:
    if isinstance(data, str) and "://" in data:  # which is not repeated, as it may hold a password
        raise RequestError(f"The {name} cannot be read from a URL: give a file.")
    if isinstance(data, str | os.PathLike):
        return only_source(Path(data), encoding)
    return data if isinstance(data, Source | Rows) else Rows(f"the {name}", data, from_program=True)


def _files(catalog: Input, encoding: str | None, sql: str | None, request: databases.Request | None) -> Files:
    if isinstance(catalog, str) and (rows := databases.rows(catalog, sql, request)):
        return Files(rows)
    if sql is not None:
        raise RequestError("--sql needs a database's URL as the catalogue, such as sqlite:///films.db.")
    if not isinstance(catalog, str | os.PathLike):
        return Files(_source(catalog, "films", encoding))
    if str(catalog).startswith(_MOVIELENS):
        from hybrid.ingest.download import download

        catalog = download(str(catalog).removeprefix(_MOVIELENS))
    return find_files(Path(catalog), encoding)
