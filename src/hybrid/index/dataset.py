"""Joins the sources and the live changes into the dataset that a build trains on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from hybrid.errors import RequestError
from hybrid.index.live.edits import FIELDS, edited
from hybrid.index.live.records import Changes, Edits, User
from hybrid.index.sources import Clicks, Judgments, Sources, select
from hybrid.ingest.catalog.fields.details import read_details
from hybrid.ingest.catalog.names import MOVIES
from hybrid.ingest.catalog.patches import with_types
from hybrid.ingest.load import extend_columns, fold_ratings, fold_tags, parse_synonyms
from hybrid.schema.arrays import Ints
from hybrid.schema.columns import ALSO_EXTRA, Column
from hybrid.schema.dataset import Dataset, Impression, Judged, Ratings
from hybrid.schema.movie import Movie

_ABSENT = -1
_BLANK = Movie("", "")


def with_added(movies: list[Movie], films: Mapping[str, Edits]) -> list[Movie]:
    """The catalogue's films, then those that only a live change has."""
    others = films.keys() - (movie.id for movie in movies)
    return movies + [movie for key in sorted(others) if (movie := edited(key, None, films[key]))]


def join(
    movies: list[Movie], columns: list[Column], sources: Sources, changes: Changes, types: Mapping[str, str]
) -> Dataset:
    """`movies` are the catalogue's, and are changed in place."""
    _fold(movies, sources)
    edits = changes.films
    films = (
        edited(each.id, each, edits[each.id]) if each.id in edits else each
        for each in with_added(movies, edits)
    )
    movies = sorted(filter(None, films), key=lambda movie: (-(movie.votes or 0), movie.id))
    if not movies:
        raise RequestError("Every film was deleted: add --discard-updates to start from the files alone.")
    positions = {movie.id: position for position, movie in enumerate(movies)}
    changed = [movie for movie in movies if movie.id in edits]
    dataset = Dataset(movies, columns=with_types(extend_columns(columns, changed), movies, types))
    _read_again(changed, edits, dataset.columns)
    if rated := sources.ratings:
        dataset.ratings = _moved(rated.ratings, _find(rated.film_ids, positions))
    if any(user.ratings for user in changes.users.values()):
        dataset.ratings = _with_live(dataset.ratings, changes.users, positions)
    if dataset.ratings and not dataset.ratings.user_ids:
        dataset.ratings = None
    if sources.judgments:
        dataset.judgments = _judged(sources.judgments, positions)
    if sources.clicks:
        dataset.clicks = _impressions(sources.clicks, positions)
    if synonyms := changes.synonyms or sources.synonyms:
        dataset.synonyms = parse_synonyms(synonyms.text)
    return dataset


def _read_again(changed: list[Movie], edits: Mapping[str, Edits], columns: list[Column]) -> None:
    """A live change was read by the columns of its day. One may have been recognised or hidden since."""
    unfilled = set(FIELDS) - {"title", *(column.field for column in columns)}
    hidden = MOVIES.match([column.name for column in columns if column.hidden])
    for movie in changed:
        for field in unfilled.intersection(edits[movie.id], {*ALSO_EXTRA, *hidden.values()}):
            if field not in ALSO_EXTRA and (value := getattr(movie, field)):
                cell = list(value) if isinstance(value, tuple) else value
                movie.extra |= {name: cell for name in hidden if hidden[name] == field}
            setattr(movie, field, getattr(_BLANK, field))
    read_details(changed, columns)


def _fold(movies: list[Movie], sources: Sources) -> None:
    """Before the live changes, which win over what is folded in, and must not decide whether it is."""
    positions = {movie.id: position for position, movie in enumerate(movies)}
    if sources.tags:
        by_film = sources.tags.by_film
        fold_tags(movies, {positions[key]: tags for key, tags in by_film.items() if key in positions})
    if rated := sources.ratings:
        found, means = _find(rated.film_ids, positions), np.zeros(len(movies))
        means[found[found != _ABSENT]] = rated.means[found != _ABSENT]
        fold_ratings(movies, _moved(rated.ratings, found), means)


def _find(ids: Sequence[str], positions: Mapping[str, int]) -> Ints:
    return np.array([positions.get(movie_id, _ABSENT) for movie_id in ids], np.int32)


def _moved(ratings: Ratings, found: Ints) -> Ratings:
    ratings = replace(ratings, films=found[ratings.films])
    is_known = ratings.films != _ABSENT
    return ratings if is_known.all() else select(ratings, is_known)


def _with_live(stored: Ratings | None, users: Mapping[str, User], positions: Mapping[str, int]) -> Ratings:
    """A live rating replaces a file's, unless the file's is the later."""
    numbers = {name: number for number, name in enumerate(stored.user_ids if stored else ())}
    rows = [
        (numbers.setdefault(name, len(numbers)), positions[movie_id], rating.stars, rating.time)
        for name, user in sorted(users.items())
        for movie_id, rating in user.ratings.items()
        if movie_id in positions
    ]
    live = np.array(rows, [("users", "i4"), ("films", "i4"), ("stars", "f4"), ("times", "i8")])
    columns = [np.append(getattr(stored, name), live[name]) if stored else live[name] for name in _COLUMNS]
    both = Ratings(list(numbers), *columns)
    order = np.lexsort((both.times, both.users))
    pairs = (both.users.astype(np.int64) * len(positions) + both.films)[order]
    from_the_end = np.unique(pairs[::-1], return_index=True)[1]
    return select(both, order[np.sort(len(pairs) - 1 - from_the_end)])


_COLUMNS = ("users", "films", "stars", "times")


def _judged(stored: Judgments, positions: Mapping[str, int]) -> list[Judged]:
    found = _find(stored.film_ids, positions).tolist()
    moved = (
        Judged(query, {found[film]: grade for film, grade in grades.items() if found[film] != _ABSENT})
        for query, grades in stored.judged
    )
    return [judged for judged in moved if judged.grades]


def _impressions(stored: Clicks, positions: Mapping[str, int]) -> list[Impression]:
    found = [*_find(stored.film_ids, positions).tolist(), _ABSENT]  # an absent film stays so
    moved = (
        each._replace(
            shown=tuple(found[film] for film in each.shown),
            clicked=tuple(found[film] for film in each.clicked if found[film] != _ABSENT),
            watched=None if each.watched is None or found[each.watched] == _ABSENT else found[each.watched],
        )
        for each in stored.impressions
    )
    return [each for each in moved if max(each.shown, default=_ABSENT) != _ABSENT or each.watched is not None]
