"""Which column is which field, as far as its name tells."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from hybrid.errors import RequestError

_ROLES = ("catalogue", "ratings", "tags", "judgments", "clicks")


@lru_cache(maxsize=1 << 13)
def squeeze(column: str) -> str:
    """Spellings such as "Release Date (US)", "release_date" and "releaseDate" are one name, accents aside."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", column[:200])).casefold()
    return re.sub(r"(?<=\w)\s*[(\[].*|[\W_]+", "", unicodedata.normalize("NFC", plain))


@lru_cache(maxsize=256)
def ranked(names: str) -> dict[str, int]:
    """Each of these names, squeezed, and its place among them."""
    return {name: place for place, name in enumerate(dict.fromkeys(map(squeeze, names.split())))}


@dataclass(frozen=True)
class Schema:
    """What one kind of file holds."""

    role: str
    names: Mapping[str, str]  # field -> its usual column names, likeliest first
    required: tuple[str, ...]
    lists: tuple[str, ...] = ()  # fields that gather several columns: Star1, Star2, ...
    headless: tuple[tuple[str, tuple[str, ...]], ...] = ()  # layouts with no header: delimiters, columns
    bulky: bool = False  # whether it runs to millions of short rows
    chosen: Mapping[str, str] = field(default_factory=dict)  # the user's word; "" is no column
    kept: frozenset[str] = frozenset()  # the choices made for an earlier file, whose columns may be gone

    def choosing(self, fields: Mapping[str, str], kept: Mapping[str, str] = {}) -> Schema:
        """Applies `--field`. A training file's fields are written `ratings.user=COLUMN`."""
        now, before = self._own(fields), self._own(kept)
        before = {name: column for name, column in before.items() if not column or column not in now.values()}
        return replace(self, chosen=before | now, kept=frozenset(before.keys() - now.keys()))

    def match_chosen(self, header: Sequence[str]) -> tuple[dict[str, str], set[str]]:
        """Column -> field for the user's choices, and the fields that those settle."""
        found: dict[str, str] = {}
        for name, wanted in self.chosen.items():
            free = [column for column in header if column not in found]
            close = [column for column in free if wanted and squeeze(column) == squeeze(wanted)]
            if column := wanted if wanted in free else next(iter(close), ""):
                found[column] = name
        settled = {name for name, wanted in self.chosen.items() if not wanted or name not in self.kept}
        return found, settled | set(found.values())

    def match(self, header: Sequence[str]) -> dict[str, str]:
        """Column -> field, for the columns that have one."""
        found, settled = self.match_chosen(header)
        for name in self.names:
            if name not in settled:
                places = {column: self.place(name, column) for column in header if column not in found}
                fitting = sorted((place, column) for column, place in places.items() if place is not None)
                found |= {column: name for _, column in (fitting if name in self.lists else fitting[:1])}
        return found

    def place(self, name: str, column: str) -> int | None:
        """How far down the field's usual names this one is."""
        squeezed = squeeze(column)
        return ranked(self.names[name]).get(re.sub(r"\d", "", squeezed) if name in self.lists else squeezed)

    def option(self, name: str) -> str:
        return f"--field {name}" if self.role == "catalogue" else f"--field {self.role}.{name}"

    def _own(self, fields: Mapping[str, str]) -> dict[str, str]:
        own = {}
        for name, column in fields.items():
            role, _, wanted = name.rpartition(".")
            if (role or "catalogue") not in _ROLES:
                raise RequestError(f"--field {name}: the files are {', '.join(_ROLES)}.")
            if (role or "catalogue") == self.role:
                own[self._field_called(wanted)] = column
        return own

    def _field_called(self, spelling: str) -> str:
        if spelling in self.names:
            return spelling
        for name in self.names:
            if self.place(name, spelling) is not None:
                return name
        raise RequestError(f"{self.option(spelling)} is not a field: choose from {', '.join(self.names)}.")
