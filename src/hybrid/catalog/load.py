"""Reads a catalogue and its training files into a `Dataset`."""

import csv
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import xxhash

from hybrid.catalog.dataset import Dataset, FileReport, Impression, Judged, Ratings
from hybrid.catalog.genres import genre_name
from hybrid.catalog.movie import Movie
from hybrid.catalog.titles import unpack

_NAMES = {
    "movieId": "id", "movie_id": "id", "overview": "plot", "summary": "plot", "director": "directors",
    "screenwriters": "writers", "total_ratings": "votes", "release_date": "year",
}  # fmt: skip


def _rows(path: str | Path) -> list[dict[str, Any]]:
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8-sig") as file:
        if ".jsonl" in str(path):
            return [msgspec.json.decode(line) for line in file if line.strip()]
        return list(csv.DictReader(file, delimiter="\t" if ".tsv" in str(path) else ","))


def _list(cell: Any) -> tuple[str, ...]:
    items = cell if isinstance(cell, list) else re.split(r"\||, | / ", cell or "")
    return tuple(dict.fromkeys(item.strip() for item in items if item.strip()))


def _movie(row: dict[str, Any]) -> Movie:
    row = {_NAMES.get(name, name): cell for name, cell in row.items()}
    movie = Movie(str(row.pop("id")), row.pop("title").strip(), plot=row.pop("plot", "") or "")
    if "year" in row:
        movie.year = int(str(row.pop("year") or 0)[:4]) or None
    else:
        movie.title, movie.aliases, movie.year = unpack(movie.title)
    for name in ("directors", "actors", "writers", "characters", "tags"):
        setattr(movie, name, _list(row.pop(name, "")))
    movie.genres = tuple(genre_name(g) for g in _list(row.pop("genres", "")) if g != "(no genres listed)")
    movie.votes = int(row.pop("votes", 0) or 0) or None
    movie.rating = float(row.pop("rating", 0) or 0) or None
    movie.extra = row
    return movie


def _positions(movies: Sequence[Movie]) -> dict[str, int]:
    return {movie.id: position for position, movie in enumerate(movies)}


def load_movies(path: str | Path, fields: Mapping[str, str] = {}) -> tuple[list[Movie], FileReport]:
    movies = list({movie.id: movie for movie in map(_movie, _rows(path))}.values())
    return movies, FileReport("catalogue", Path(path).name, len(movies))


def load_ratings(path: str | Path, movies: Sequence[Movie]) -> tuple[Ratings, FileReport]:
    positions = _positions(movies)
    rows = [row for row in _rows(path) if row["movieId"] in positions]
    user_ids, users = np.unique([row["userId"] for row in rows], return_inverse=True)
    films = np.array([positions[row["movieId"]] for row in rows], np.int32)
    stars = np.array([row["rating"] for row in rows], np.float32)
    times = np.array([row["timestamp"] for row in rows], np.int64)
    order = np.lexsort((times, users))
    ratings = Ratings(
        user_ids.tolist(), users[order].astype(np.int32), films[order], stars[order], times[order]
    )
    return ratings, FileReport("ratings", Path(path).name, len(rows))


def load_judgments(path: str | Path, movies: Sequence[Movie]) -> tuple[list[Judged], FileReport]:
    positions, rows = _positions(movies), _rows(path)
    grades: dict[str, dict[int, float]] = defaultdict(dict)
    for row in rows:
        if row["doc_id"] in positions:
            grades[row["query"]][positions[row["doc_id"]]] = float(row["grade"])
    return [Judged(*item) for item in grades.items()], FileReport("judgments", Path(path).name, len(rows))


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
    if (folder := Path(catalog)).is_dir():
        catalog = folder / "movies.csv"
        ratings = ratings or next(folder.glob("ratings.csv"), None)
        tags = tags or next(folder.glob("tags.csv"), None)
    movies, report = load_movies(catalog, fields)
    prints = {movie.id: xxhash.xxh3_64_intdigest(msgspec.json.encode(movie)) for movie in movies}
    if tags:
        used: dict[str, Counter[str]] = defaultdict(Counter)
        for row in _rows(tags):
            used[row["movieId"]][row["tag"]] += 1
        for movie in movies:
            movie.tags += tuple(tag for tag, _ in used[movie.id].most_common(50))
    if ratings:
        given = load_ratings(ratings, movies)[0]
        counts, sums = (np.bincount(given.films, weights, len(movies)) for weights in (None, given.stars))
        for movie, count, total in zip(movies, counts.tolist(), sums.tolist(), strict=True):
            if count:
                movie.votes, movie.rating = movie.votes or count, movie.rating or round(total / count, 4)
    movies.sort(key=lambda movie: (-(movie.votes or 0), movie.id))
    dataset = Dataset(movies, np.array([prints[movie.id] for movie in movies], np.uint64), files=[report])
    if ratings:
        dataset.ratings = load_ratings(ratings, movies)[0]
    if judgments:
        dataset.judgments = load_judgments(judgments, movies)[0]
    at = _positions(movies)
    for row in _rows(clicks) if clicks else []:
        shown, clicked = (
            tuple(at.get(i, -1) for i in row["shown"]),
            tuple(at[i] for i in row["clicked"] if i in at),
        )
        dataset.clicks.append(Impression(row["query"], shown, clicked, row.get("user")))
    return dataset
