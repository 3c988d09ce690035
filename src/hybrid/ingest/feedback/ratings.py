"""Ratings, as arrays: tens of millions of rows never become Python objects at once."""

import math
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid.ingest import cells
from hybrid.ingest.dates import LATEST
from hybrid.ingest.feedback.references import UNKNOWN, FilmPositions, Memo
from hybrid.ingest.feedback.times import Times
from hybrid.ingest.headers import Schema
from hybrid.ingest.notes import UNKNOWN_FILM, Notes
from hybrid.ingest.source import Rows, Source
from hybrid.ingest.table import Table
from hybrid.schema.dataset import FileReport, Ratings
from hybrid.schema.movie import Movie

_SCALES = (1, 5, 10, 100)
_FITTING = 0.95  # the share of ratings that a scale must hold: a few slips do not change it
_LOWEST = 0.5
_LIKE, _UNREADABLE, _UNRATED = math.nan, math.inf, -math.inf
_KNOWN = 0.25  # with a smaller share of rows about known films, those few are likely to be chance
_WORDS = {
    "true": 1, "yes": 1, "like": 1, "false": 0, "no": 0, "dislike": 0,
    "力荐": 5, "推荐": 4, "还行": 3, "较差": 2, "很差": 1,
}  # fmt: skip


class Rated(NamedTuple):
    ratings: Ratings
    means: NDArray[np.float64]  # of each film, on the file's own scale; 0 if it has no stars
    report: FileReport
    scale: int  # the most stars that the file can give


class RatingRow(NamedTuple):
    user: str
    film: str  # its id
    stars: float | None  # on the row's own scale; None is a like
    time: int  # seconds since 1970; 0 if the row has none
    where: str  # as "new.csv, line 3"


def rating_rows(source: Source | Rows, schema: Schema, *, strict: bool) -> list[RatingRow]:
    """A few ratings for a live index. If `strict`, a bad row is an error that names it."""
    table = Table(source, schema)
    table.notes.strict = strict
    ids, all_stars, times = Memo(cells.identifier, ""), Memo(_stars, _UNREADABLE), Times(table.notes)
    rows: list[tuple[str, str, float, int]] = []
    for batch in table:
        users, films = (ids.of(table.cells(batch, field)) for field in ("user", "film"))
        rows += zip(users, films, all_stars.of(table.cells(batch, "stars")), batch.lines, strict=True)
        times.extend(table.cells(batch, "time"), batch.lines)
    found = []
    for (user, film, stars, line), time in zip(rows, times.seconds().tolist(), strict=True):
        if not user or not film:
            table.notes.add(f"left out for naming no {'film' if user else 'user'}", line)
        elif math.isinf(stars) or stars < -1:
            table.notes.add(f"left out for stars that are not a number up to {_SCALES[-1]}", line)
        else:
            found.append(
                RatingRow(user, film, None if math.isnan(stars) else stars, time, table.notes.where(line))
            )
    if not found and (table.notes.problems() or isinstance(source, Source)):
        raise table.nothing_read()
    return found


def read_ratings(source: Source | Rows, schema: Schema, movies: Sequence[Movie]) -> Rated:
    table = Table(source, schema)
    user_ids, rows = _read(table, movies)
    scale = _scale(rows["stars"][rows["film"] != UNKNOWN])
    usable = _usable(rows, scale, table.notes)
    if not usable.any():
        raise table.nothing_read()
    _check_ids(rows, len(movies), table)
    _select(rows, usable)
    user_ids, rows["user"] = _renumber(user_ids, rows["user"])
    _select(rows, np.argsort(rows["user"].astype(np.int64) * LATEST + rows["time"], kind="stable"))
    repeated = _repeated(rows, len(movies))
    _note(table.notes, "replaced by the same user's later rating of the film", rows["line"][repeated])
    _select(rows, ~repeated)
    means = _means(rows["film"], rows["stars"], len(movies))
    stars = np.nan_to_num(rows["stars"] * np.float32(5 / scale), nan=5).clip(_LOWEST, 5)
    report = table.report(len(stars))
    if "stars" in report.columns:
        report.columns["stars"] += f" (out of {scale})"
    elif unread := [column for column in table.header if column not in table.fields]:
        report.warnings.append(
            f"every row is a like, as no column was taken for stars: {schema.option('stars')}=COLUMN "
            f"names one of {', '.join(unread[:8])}"
        )
    return Rated(
        Ratings(user_ids, rows["user"], rows["film"], stars, rows["time"]),
        means,
        report,
        scale if means.any() else 5,
    )


def _read(table: Table, movies: Sequence[Movie]) -> tuple[list[str], dict[str, NDArray[Any]]]:
    user_ids: dict[str, int] = {}

    def user(cell: Any) -> int:
        user_id = cells.identifier(cell)
        return user_ids.setdefault(user_id, len(user_ids)) if user_id else UNKNOWN

    memos: dict[str, Memo[Any]] = {
        "user": Memo(user, UNKNOWN),
        "film": FilmPositions(movies, table),
        "stars": Memo(_stars, _UNREADABLE),
    }
    # These grow in place, where a list of arrays would be held twice while it is joined.
    columns: dict[str, array[Any]] = {"user": array("i"), "film": array("i"), "stars": array("f")}
    lines, times = array("i"), Times(table.notes)
    for batch in table:
        for field, column in columns.items():
            column.frombytes(memos[field].array(table.cells(batch, field), column.typecode).tobytes())
        lines.extend(batch.lines)
        times.extend(table.cells(batch, "time"), batch.lines)
    rows = {field: np.asarray(column) for field, column in columns.items()}
    return list(user_ids), rows | {"line": np.asarray(lines), "time": times.seconds()}


def _stars(cell: Any) -> float:
    """An empty cell is a like, but "n/a" says that there is no rating."""
    if (stars := cells.number(_WORDS.get(str(cell).strip().lower(), cell))) is None:
        return _UNRATED if isinstance(cell, str) and cell.strip() else _LIKE
    return stars if abs(stars) <= _SCALES[-1] else _UNREADABLE


def _scale(stars: NDArray[np.float32]) -> int:
    given = stars[np.isfinite(stars)]
    return next(scale for scale in _SCALES if np.count_nonzero(given <= scale) >= _FITTING * len(given))


def _usable(rows: dict[str, NDArray[Any]], scale: int, notes: Notes) -> NDArray[np.bool_]:
    usable = np.ones(len(rows["line"]), bool)
    lowest = -1 if scale == 1 else 0  # thumbs down
    for problem, faulty in {
        "left out for naming no user": rows["user"] == UNKNOWN,
        UNKNOWN_FILM: rows["film"] == UNKNOWN,
        "left out for having no rating": rows["stars"] == _UNRATED,
        f"left out for stars that are not a number up to {scale}": (rows["stars"] > scale)
        | (rows["stars"] < lowest),
    }.items():
        _note(notes, problem, rows["line"][faulty & usable])
        usable &= ~faulty
    return usable


def _check_ids(rows: dict[str, NDArray[Any]], films: int, table: Table) -> None:
    """A catalogue cut from a larger one has few of the rows too, but nearly all of its films are rated."""
    known = rows["film"][rows["film"] != UNKNOWN]
    if len(known) < _KNOWN * len(rows["film"]) and np.count_nonzero(np.bincount(known)) < 0.9 * films:
        line = rows["line"][np.argmax(rows["film"] == UNKNOWN)]
        raise table.notes.error(
            f"names unknown films in {1 - len(known) / len(rows['film']):.0%} of its rows "
            f"({table.notes.unit} {line}, ...), so its ids are probably not the catalogue's: match them with "
            f"--field id=COLUMN or {table.schema.option('film')}=COLUMN, or remove those rows."
        )


def _select(rows: dict[str, NDArray[Any]], index: NDArray[Any]) -> None:
    """One column at a time, so that only one is ever held twice."""
    for name in rows:
        rows[name] = rows[name][index]


def _renumber(user_ids: list[str], users: NDArray[np.int32]) -> tuple[list[str], NDArray[np.int32]]:
    """Users in the order of their ids, whatever the file's, without those who have no rating left."""
    present = np.zeros(len(user_ids), bool)
    present[users] = True
    order = sorted(np.flatnonzero(present).tolist(), key=user_ids.__getitem__)
    positions = np.zeros(len(user_ids), np.int32)
    positions[order] = np.arange(len(order))
    return [user_ids[user] for user in order], positions[users]


def _repeated(rows: dict[str, NDArray[Any]], films: int) -> NDArray[np.bool_]:
    """The rows whose user rates the same film again further down."""
    pairs = rows["user"].astype(np.int64) * films + rows["film"]
    order = np.argsort(pairs, kind="stable")
    pairs = pairs[order]
    repeated = np.zeros(len(pairs), bool)
    repeated[order[:-1][pairs[:-1] == pairs[1:]]] = True
    return repeated


def _means(films: NDArray[np.int32], stars: NDArray[np.float32], size: int) -> NDArray[np.float64]:
    given = ~np.isnan(stars)
    films = films[given]
    totals = np.bincount(films, stars[given].clip(0), size)
    return np.asarray(totals / np.bincount(films, minlength=size).clip(1), np.float64)


def _note(notes: Notes, problem: str, lines: NDArray[np.int32]) -> None:
    notes.add_all(problem, np.sort(lines)[:10].tolist(), len(lines))
