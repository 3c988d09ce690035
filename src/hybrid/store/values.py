"""A film's values in a column, as both stores index them, and a filter's values in the same form."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from operator import attrgetter

from hybrid.analysis.labels import keyword_key
from hybrid.analysis.normalize import runs
from hybrid.analysis.titles import without_article
from hybrid.schema.columns import SORT_TITLE, TOP_RATED, Columns, Field
from hybrid.schema.filters import Range
from hybrid.schema.movie import Movie

type Value = str | float  # a boolean is "true" or "false"
type Values = tuple[Value, ...]


def values_of(field: Field, columns: Columns) -> Callable[[Movie], Values]:
    """Of a text or nested column, only whether the film has any."""
    if field.type == "nested":
        objects = objects_of(field, columns)
        return lambda movie: (1.0,) if objects(movie) else ()
    if column := field.column:
        from hybrid.ingest.catalog.values import typed_values

        return lambda movie: _indexed(typed_values(movie, column))
    if field.type == "date":
        return lambda movie: (_milliseconds(movie.released),) if movie.released else ()
    if field.type == "text":
        return lambda movie: (1.0,) if movie.plot else ()
    if field.path == SORT_TITLE:
        return lambda movie: (" ".join(without_article(runs(movie.title))) or movie.title,)
    if field.path == TOP_RATED:
        return lambda movie: _shrunk_rating(movie, columns)
    get = attrgetter("people" if field.path == "person" else field.path)
    return lambda movie: () if (own := get(movie)) is None else own if isinstance(own, tuple) else (own,)


def objects_of(nested: Field, columns: Columns) -> Callable[[Movie], list[dict[str, Values]]]:
    """Each of a film's objects, with its values by path."""
    from hybrid.ingest.catalog.values import nested_objects

    column = nested.column
    assert column is not None
    keys = [key.column for key in columns.fields.values() if key.parent == nested.path and key.column]
    return lambda movie: [
        {key.path: _indexed(each.get(key.name, ())) for key in keys}
        for each in nested_objects(movie, column, keys)
    ]


def _milliseconds(day: str) -> float:
    return datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp() * 1000


def _indexed(values: Iterable[Value | bool]) -> Values:
    return tuple(str(value).lower() if isinstance(value, bool) else value for value in values)


def _shrunk_rating(movie: Movie, columns: Columns) -> Values:
    """The Bayesian average, as in IMDb's Top 250. Where votes are not known, a film has one."""
    if movie.rating is None:
        return ()
    votes, usual = movie.votes or 1, columns.usual_votes
    return ((movie.rating * votes + columns.mean_rating * usual) / (votes + usual),)


def keys_of(field: Field, values: Iterable[Value | bool]) -> Sequence[Value]:
    if field.is_numeric:
        return [float(value) for value in values]
    return [keyword_key(field.path, str(value)) for value in values]


def bounds_of(field: Field, wanted: Range) -> dict[str, Value]:
    """By "gte", "gt", "lte" and "lt", those that are given."""
    given = {side: at for side in ("gte", "gt", "lte", "lt") if (at := getattr(wanted, side)) is not None}
    return dict(zip(given, keys_of(field, given.values()), strict=True))
