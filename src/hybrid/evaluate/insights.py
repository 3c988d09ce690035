"""What the click log says: what people look for, what they do not find, and which variant they prefer."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import hypot, sqrt
from pathlib import Path
from statistics import NormalDist, fmean
from typing import NamedTuple

import msgspec
from msgspec import Struct

from hybrid.errors import InputError
from hybrid.index.events import ANONYMOUS, read_line
from hybrid.ingest.source import Source

LISTED = 20  # queries in each list
Z = NormalDist().inv_cdf(0.975)

Interval = tuple[float, float]


class Usage(Struct):
    searches: int
    click_through: float | None  # the share of searches with a click
    mean_click_position: float | None  # 1 is the top


class QueryUsage(Usage):
    query: str


class Variant(Usage):
    variant: str
    interval: Interval  # 95%, of the click-through
    difference: float | None = None  # from the first variant's click-through
    difference_interval: Interval | None = None


class Insights(Usage):
    top_queries: list[QueryUsage]
    no_result: list[QueryUsage]  # their searches that showed nothing
    no_click: list[QueryUsage]  # they showed films, and none was ever clicked
    variants: list[Variant]
    unreadable_lines: int


class _Line(Struct):
    """An event, as loosely as a log from elsewhere may have it."""

    shown: list[str | int]
    query: str = ""
    clicked: list[str | int] = []
    user: str | int | None = None
    visitor: str | int | None = None
    search_id: str | int | None = None
    variant: str | int | None = None


class _Search(NamedTuple):
    query: str
    found: bool
    positions: tuple[int, ...]  # of its clicks
    person: object
    variant: str | None


def read_insights(log: Path) -> Insights:
    """A log that is not there has no events yet."""
    searches, unreadable = _read(log) if log.exists() else ([], 0)
    typed = [search for search in searches if search.query]
    clicked = {search.query for search in typed if search.positions}
    return Insights(
        *_usage(searches),
        top_queries=_commonest(typed),
        no_result=_commonest(search for search in typed if not search.found),
        no_click=_commonest(search for search in typed if search.found and search.query not in clicked),
        variants=_compare(_grouped(searches, lambda search: search.variant)),
        unreadable_lines=unreadable,
    )


def _read(log: Path) -> tuple[list[_Search], int]:
    """A list is logged again after each click, under one search_id: its last line stands."""
    searches: dict[str | int, _Search] = {}
    unreadable = 0
    with Source(log).open() as file:
        for number, text in enumerate(filter(bytes.strip, file)):
            try:
                line = msgspec.convert(read_line(text), _Line)
            except ValueError:
                unreadable += 1
            else:
                searches[number if line.search_id is None else str(line.search_id)] = _search(line, number)
    if unreadable > 1 and not searches:  # a server may be half way through its first line
        raise InputError(
            f"{log} is no click log: each line should be JSON with `query`, `shown` and `clicked`."
        )
    return list(searches.values()), unreadable


def _search(line: _Line, number: int) -> _Search:
    clicked = set(map(str, line.clicked))
    # Nothing says that the events which name nobody are one person's, so each is a sample of its own.
    known = line.user is not None or line.visitor not in (None, ANONYMOUS)
    return _Search(
        " ".join(line.query.casefold().split()),
        bool(line.shown),
        tuple(place for place, film in enumerate(line.shown, start=1) if str(film) in clicked),
        (line.user, line.visitor) if known else number,
        None if line.variant is None else str(line.variant),
    )


def _grouped(searches: Iterable[_Search], key: Callable[[_Search], str | None]) -> dict[str, list[_Search]]:
    groups = defaultdict(list)
    for search in searches:
        if (name := key(search)) is not None:
            groups[name].append(search)
    return groups


def _usage(searches: Sequence[_Search]) -> tuple[int, float | None, float | None]:
    positions = [place for search in searches for place in search.positions]
    return (
        len(searches),
        _click_through(searches) if searches else None,
        fmean(positions) if positions else None,
    )


def _click_through(searches: Sequence[_Search]) -> float:
    return fmean(bool(search.positions) for search in searches)


def _commonest(searches: Iterable[_Search]) -> list[QueryUsage]:
    groups = _grouped(searches, lambda search: search.query)
    queries = heapq.nsmallest(LISTED, groups, key=lambda query: (-len(groups[query]), query))
    return [QueryUsage(*_usage(groups[query]), query) for query in queries]


def _compare(groups: dict[str, list[_Search]]) -> list[Variant]:
    """Each against "control", or else the first by name, with Newcombe's (1998) interval for a difference."""
    names = sorted(groups, key=lambda name: (name.casefold() != "control", name))
    variants = [Variant(*_usage(groups[name]), name, _interval(groups[name])) for name in names]
    for variant in variants[1:]:
        rate, (low, high) = variant.click_through or 0, variant.interval
        base, (base_low, base_high) = variants[0].click_through or 0, variants[0].interval
        variant.difference = rate - base
        variant.difference_interval = (
            rate - base - hypot(rate - low, base_high - base),
            rate - base + hypot(high - rate, base - base_low),
        )
    return variants


def _interval(searches: Sequence[_Search]) -> Interval:
    """Wilson's interval. One person's searches are alike, so their number is cut by the design effect."""
    rate = _click_through(searches)
    residuals: defaultdict[object, float] = defaultdict(float)
    for search in searches:
        residuals[search.person] += bool(search.positions) - rate
    if 0 < rate < 1 and len(residuals) > 1:
        effect = sum(residual**2 for residual in residuals.values()) / (len(searches) * rate * (1 - rate))
        size = len(searches) / max(effect, 1)
    else:  # how alike they are cannot be told, so assume the worst
        size = len(residuals)
    centre = (rate * size + Z**2 / 2) / (size + Z**2)
    half = Z * sqrt(size * rate * (1 - rate) + Z**2 / 4) / (size + Z**2)
    return max(centre - half, 0), min(centre + half, 1)
