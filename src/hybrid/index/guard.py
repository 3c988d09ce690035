"""Refuses a catalogue that looks like an export cut short, or an error page saved in its place."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from hybrid.errors import InputError
from hybrid.index.live.edits import FIELDS
from hybrid.schema.columns import Column
from hybrid.schema.movie import Movie

_MOST_LOST = 1 / 5  # of the films
_ADVICE = "check that it is whole, or add --force. Nothing was changed."


def check_losses(
    name: str, old: Iterable[Movie], new: Sequence[Movie], deleted: Collection[str], fields: Collection[str]
) -> None:
    """`fields` are those to watch, a column of `extra` being named as it is in the source."""
    ids, had, count, lost = {movie.id for movie in new}, Counter[str](), 0, 0
    for movie in old:
        count += 1
        lost += movie.id not in ids and movie.id not in deleted
        had.update(_filled(movie))
    if lost > _MOST_LOST * count:
        raise InputError(f"{name} lacks {lost:,} of the index's {count:,} films: {_ADVICE}")
    has = Counter(field for movie in new for field in _filled(movie))
    for field, films in had.items():
        if field in fields and films > count / 2 and has[field] / len(new) < films / count / 2:
            raise InputError(
                f"{name} gives {field!r} for {has[field]:,} of its {len(new):,} films, where the index has "
                f"it for {films:,} of {count:,}: {_ADVICE}"
            )


def watched(old: Iterable[Column], new: Iterable[Column]) -> set[str]:
    """The fields, and the other columns but those that are now read as fields."""
    read = {column.name for column in new if column.field}
    return {*FIELDS} | {column.name.partition(".")[0] for column in old if not column.field} - read


def _filled(movie: Movie) -> set[str]:
    return {field for field in FIELDS if getattr(movie, field)} | movie.extra.keys()
