"""What a query's text states."""

from enum import IntEnum

from msgspec import Struct

from hybrid.schema.filters import ALL, Filter

LATEST, EARLIEST = -1, -2  # as positions in a series. "Episode 1" need not be the earliest


class Firmness(IntEnum):
    """If no film passes, the weakest filter is given up first."""

    VAGUE = 0  # "new", "short", "funny"
    PLAIN = 1  # "under 2 hours", "from the 90s", "korean"
    CENTRAL = 2  # a genre, a person, film or series
    HARD = 3  # an audience or a negation, which is never given up


class Boost(Struct, frozen=True):
    """Lifts the films that pass the filter, and among them those that have any of the words."""

    filter: Filter = ALL
    words: str = ""


class Constraint(Struct, frozen=True):
    """One thing asked for. Most set one field, but "hidden gems" both filters and sorts."""

    text: str  # as typed: a substring of the query
    filter: Filter | None = None
    firmness: Firmness = Firmness.PLAIN
    boost: Boost | None = None
    sort: str | None = None  # as a request spells it
    like: tuple[str, ...] = ()  # titles, as typed
    position: int = 0  # in the series that the remaining words name: a number, LATEST or EARLIEST


class Stated(Struct, frozen=True):
    words: str  # what is left to search for, which may be nothing
    constraints: list[Constraint]  # in the order of the text; none if only the asking was cut away
