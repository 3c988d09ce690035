"""Reads a catalogue and its training files into a `Dataset`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hybrid.ingest.clicks import read_clicks
from hybrid.ingest.columns import CLICKS, JUDGMENTS, MOVIES, RATINGS, TAGS
from hybrid.ingest.folders import Files, find_files
from hybrid.ingest.judgments import read_judgments
from hybrid.ingest.movies import join_columns, read_movies
from hybrid.ingest.ratings import Rated, read_ratings
from hybrid.ingest.source import Source, listed, only_source
from hybrid.ingest.synonyms import read_synonyms
from hybrid.ingest.tags import fold_tags
from hybrid.schema.dataset import Dataset, FileReport, Judged, Ratings
from hybrid.schema.movie import Movie

_MOVIELENS = "movielens:"


def load_dataset(
    catalog: str | Path,
    *,
    ratings: str | Path | None = None,
    tags: str | Path | None = None,
    judgments: str | Path | None = None,
    clicks: str | Path | None = None,
    synonyms: str | Path | None = None,
    fields: Mapping[str, str] = {},
) -> Dataset:
    """`catalog` is a file, a folder, a zip or `movielens:NAME`. `fields` maps a field to its column."""
    # A mistyped path should fail now, not after a large catalogue has been read.
    rated, tagged, judged, clicked, related = map(_source, (ratings, tags, judgments, clicks, synonyms))
    files = find_files(_catalog_path(catalog))
    dataset = _read_catalog(files, fields)
    if tagged := tagged or files.tags:
        dataset.files.append(fold_tags(tagged, TAGS.choosing(fields), dataset.movies))
    if rated := rated or files.ratings:
        _fold_ratings(dataset, read_ratings(rated, RATINGS.choosing(fields), dataset.movies))
    _put_best_known_first(dataset)
    if judged:
        dataset.judgments, report = read_judgments(judged, JUDGMENTS.choosing(fields), dataset.movies)
        dataset.files.append(report)
    if clicked:
        dataset.clicks, report = read_clicks(clicked, CLICKS.choosing(fields), dataset.movies)
        dataset.files.append(report)
    if related:
        dataset.synonyms, report = read_synonyms(related)
        dataset.files.append(report)
    return dataset


def load_movies(path: str | Path, fields: Mapping[str, str] = {}) -> tuple[list[Movie], FileReport]:
    """The films of one file, in its order, with nothing folded in."""
    catalog = read_movies(only_source(Path(path)), MOVIES.choosing(fields))
    return catalog.movies, catalog.report


def load_ratings(
    path: str | Path, movies: Sequence[Movie], fields: Mapping[str, str] = {}
) -> tuple[Ratings, FileReport]:
    rated = read_ratings(only_source(Path(path)), RATINGS.choosing(fields), movies)
    return rated.ratings, rated.report


def load_judgments(
    path: str | Path, movies: Sequence[Movie], fields: Mapping[str, str] = {}
) -> tuple[list[Judged], FileReport]:
    return read_judgments(only_source(Path(path)), JUDGMENTS.choosing(fields), movies)


def _source(path: str | Path | None) -> Source | None:
    return None if path is None else only_source(Path(path))


def _catalog_path(catalog: str | Path) -> Path:
    if not str(catalog).startswith(_MOVIELENS):
        return Path(catalog)
    from hybrid.ingest.download import download

    return download(str(catalog).removeprefix(_MOVIELENS))


def _read_catalog(files: Files, fields: Mapping[str, str]) -> Dataset:
    movies, fingerprints, report = read_movies(files.movies, MOVIES.choosing(fields))
    if files.unread:
        report.warnings.append(f"not read, though beside it: {listed(files.unread)}")
    joined = [join_columns(source, movies) for source in files.joined]
    return Dataset(movies, np.array(fingerprints, np.uint64), files=[report, *joined])


def _fold_ratings(dataset: Dataset, rated: Rated) -> None:
    """For all films or for none: the catalogue's votes and ratings are not on the scale of these."""
    movies = dataset.movies
    if not any(movie.votes for movie in movies):
        counts = np.bincount(rated.ratings.films, minlength=len(movies))
        for movie, count in zip(movies, counts.tolist(), strict=True):
            movie.votes = count or None
    if not any(movie.rating for movie in movies):
        for movie, mean in zip(movies, rated.means.round(6).tolist(), strict=True):
            movie.rating = mean or None
    dataset.ratings = rated.ratings
    dataset.files.append(rated.report)


def _put_best_known_first(dataset: Dataset) -> None:
    movies = dataset.movies
    order = sorted(
        range(len(movies)), key=lambda position: (-(movies[position].votes or 0), movies[position].id)
    )
    dataset.movies = [movies[position] for position in order]
    dataset.fingerprints = dataset.fingerprints[order]
    if dataset.ratings:
        positions = np.argsort(order).astype(np.int32)
        dataset.ratings = replace(dataset.ratings, films=positions[dataset.ratings.films])
