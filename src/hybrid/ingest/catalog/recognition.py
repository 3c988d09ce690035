"""Which column is which field. A usual name proposes, and the values must agree; failing that, they speak."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from hybrid.ingest import cells
from hybrid.ingest.catalog import evidence
from hybrid.ingest.catalog.names import FILLERS, MOVIES, OTHERS, TITLE_NAMES
from hybrid.ingest.headers import Schema, ranked, squeeze
from hybrid.ingest.limits import MAX_OBJECT_KEYS

type Sample = dict[str, list[Any]]  # column -> some of its cells that are not blank

_CELLS = 200
_DEPTH = 3
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|电影|影片|豆瓣|[^\W\d_]+")
_CHINESE_FILLERS = ("电影", "影片", "豆瓣")
_NOT_THE_FILMS = frozenset(
    ["review", "comment", "note", "notes", "query", "search", "tag", "user", "message"]
)
_OTHER_THINGS = re.compile(
    r"collection|series|franchise|season|episode|user|studio|network|compan|award|review"
)


def sample_of(rows: Sequence[Mapping[str, Any]]) -> Sample:
    """An object's keys are columns too."""
    sample: Sample = defaultdict(list)

    def add(row: Mapping[str, Any], prefix: str, depth: int) -> None:
        for key, cell in row.items():
            if len(found := sample[prefix + key]) < _CELLS and not cells.is_blank(cell) and cell != []:
                found.append(cell := cell.isoformat() if isinstance(cell, date) else cells.structure(cell))
                if isinstance(cell, dict) and depth < _DEPTH and len(cell) <= MAX_OBJECT_KEYS:
                    add({str(name): value for name, value in cell.items()}, f"{prefix}{key}.", depth + 1)

    for row in rows:
        add(row, "", 0)
    return dict(sample)


class Recognition:
    """Adds to `fields`, which maps columns to fields. What it holds already stands."""

    def __init__(
        self, sample: Sample, schema: Schema, fields: dict[str, str], barred: Collection[str]
    ) -> None:
        self.fields = fields
        self.columns = list(sample)
        self.guessed: set[str] = set()
        chosen, self._settled = schema.match_chosen(list(sample))
        fields |= chosen
        self._sample = sample
        self._barred = barred
        self._home = ""  # the object that holds the title, as "movie."

    def by_name(self, *, viewings: bool = False) -> None:
        """In a table of `viewings`, a plain id is the viewing's."""
        if viewings:
            self._barred = [*self._barred, *(column for column in self._sample if squeeze(column) == "id")]
        self._take_named("title")
        title = next((column for column, field in self.fields.items() if field == "title"), "")
        self._home = self._parent(title) and f"{self._parent(title)}."
        # Kind comes before genres, since a `category` of Movie and TV Show is no genre.
        for field in ("id", "kind", *MOVIES.names):
            self._take_named(field)
        released = self._column("released")
        undated = released and not evidence.has_dates(self._sample.get(released, []))
        if (
            released
            and undated
            and not self._column("year")
            and self._settled.isdisjoint(("year", "released"))
        ):
            self.fields[released] = "year"

    def by_values(self) -> None:
        """For the fields that no usual name claimed: a name that resembles one, and then any name."""
        for field in MOVIES.names:
            if self._is_open(field):
                near = [
                    column for column in self._free() if _resembles(field, column.removeprefix(self._home))
                ]
                self._guess(field, near, evidence.LIKELY.get(field, evidence.fits(field)))
        for field, test in evidence.CERTAIN.items():
            # Any short text could be a title, so the table must show in some other way that it lists films.
            if self._is_open(field) and (field != "title" or self.fields):
                self._guess(field, [column for column in self._free() if _may_hold(field, column)], test)

    def _take_named(self, field: str) -> None:
        if field in self._settled or (self._column(field) and field not in MOVIES.lists):
            return
        places = {column: self._place(field, column) for column in self._free(own=field == "id")}
        fitting = sorted(
            (evidence.is_void(self._sample[column]), place, column)
            for column, place in places.items()
            if place is not None and evidence.fits(field)(self._sample[column], column)
        )
        if field in MOVIES.lists:  # of an object's keys, one at most: they tend to repeat one another
            fitting = [each for each in fitting if not each[1][0]] or fitting[: not self._column(field)]
        self.fields |= {column: field for *_, column in (fitting if field in MOVIES.lists else fitting[:1])}

    def _place(self, field: str, column: str) -> tuple[int, int] | None:
        """Its depth, and its rank among the field's names: `imdb.rating` is "imdb rating", or "rating"."""
        parent = self._parent(column)
        key = column.removeprefix(f"{parent}.") if parent else column
        if not parent or f"{parent}." == self._home:
            names, depth = [key, key.rpartition(".")[2]] if field != "id" else [key], 0
        else:
            near = parent.rpartition(".")[2]
            names, depth = [near + key, key + near, key], parent.count(".") + 1
        places = [place for name in names if (place := MOVIES.place(field, name)) is not None]
        return (depth, min(places)) if places else None

    def _guess(self, field: str, columns: list[str], test: evidence.Test) -> None:
        fitting = [column for column in columns if (found := self._sample[column]) and test(found, column)]
        if field == "plot":
            fitting.sort(key=lambda column: -evidence.mean_length(self._sample[column]))
        if field == "title":
            fitting.sort(key=lambda column: evidence.share_of_people(self._sample[column]) > 0.8)
        if field in ("year", "released") and len(fitting) > 1:
            return  # which of them is the film's own, nothing tells
        for column in fitting[:1]:
            self.fields[column] = field
            self.guessed.add(column)

    def _free(self, *, own: bool = False) -> Iterator[str]:
        """The columns that have no field yet, other than those about something else: a studio, a user."""
        for column in self._sample:
            if column in self.fields or any(f"{column}.".startswith(f"{name}.") for name in self._barred):
                continue
            parent = self._parent(column)
            if not parent or f"{parent}." == self._home or not (own or self._is_other_thing(parent)):
                yield column

    def _is_other_thing(self, name: str) -> bool:
        if not name or f"{name}." == self._home:
            return False
        named = self._column("title") and any(f"{name}.{key}" in self._sample for key in ("name", "title"))
        other = _OTHER_THINGS.search(squeeze(name.rpartition(".")[2]))
        return bool(name in self.fields or named or other) or self._is_other_thing(self._parent(name))

    def _parent(self, column: str) -> str:
        parent = column.rpartition(".")[0]
        return parent if parent in self._sample else ""

    def _column(self, field: str) -> str | None:
        return next((column for column, name in self.fields.items() if name == field), None)

    def _is_open(self, field: str) -> bool:
        if field in self._settled or (field in ("year", "released") and self._column("released")):
            return False
        column = self._column(field)
        return not column or (field == "plot" and not self._sample.get(column))


def _words(column: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(column)]


def _resembles(field: str, column: str) -> bool:
    """A usual name with fillers around it or, where the values leave little doubt, with any words."""
    words = _words(column)
    if field in ("id", "crew") or not OTHERS.isdisjoint(words):
        return False
    core = "".join(word for word in words if word not in FILLERS and word not in _CHINESE_FILLERS)
    if field == "title":
        return core in ranked(TITLE_NAMES) or (not core and not {"name", "names"}.isdisjoint(words))
    loose = words if field in evidence.LIKELY else []
    return any(MOVIES.place(field, name) is not None for name in [core, *loose])


def _may_hold(field: str, column: str) -> bool:
    """Whether the name leaves room for the field. Dates and numbers can mean too many things."""
    words = _words(column)
    if field == "id":
        return {"parent", "series", "show", "episode"}.isdisjoint(words)
    if field in ("released", "rating"):
        return column.startswith("column ") or (
            field == "released" and squeeze(column) in ("time", "时间", "上映")
        )
    if field in ("title", "plot") and not _NOT_THE_FILMS.isdisjoint(words):
        return False
    return OTHERS.isdisjoint(set(words) - {"type"})
