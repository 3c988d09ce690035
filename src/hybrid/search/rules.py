"""Applies the operator's rules to a search."""

from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta

from msgspec.structs import replace

from hybrid.analysis.query_keys import query_key
from hybrid.query.planning.plan import Selection
from hybrid.schema.filters import Ids, Not, all_of
from hybrid.schema.rules import Rule
from hybrid.search.listing import Listing
from hybrid.search.pipeline import Results
from hybrid.store.candidates import fetch
from hybrid.store.protocol import Reader

_LIFT = 1000.0  # more than any score


class Rules:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._by_query: dict[str, list[Rule]] = {}
        for rule in rules:
            self._by_query.setdefault(query_key(rule.query), []).append(rule)

    def in_force(self, text: str) -> Rule | None:
        """Those for this query, as one."""
        rules = list(filter(_is_current, self._by_query.get(query_key(text), ()))) if self._by_query else []
        if not rules:
            return None
        pin, bury, hide = (
            tuple(film for rule in rules for film in getattr(rule, name)) for name in ("pin", "bury", "hide")
        )
        return Rule(text, pin, bury, hide)


def search_under(
    rule: Rule, reader: Reader, selection: Selection, search: Callable[[Selection], Results]
) -> Results:
    """A list that was asked for in some order keeps it, so there a rule only hides."""
    selection = replace(selection, filter=all_of(selection.filter, Not(Ids(rule.hide))))
    if selection.sort:
        return search(selection)
    pins = [film for film in rule.pin if selection.ids is None or film in selection.ids]
    results = search(replace(selection, size=selection.size + len(rule.bury), pinned=pins))
    pinned = fetch(reader, pins, all_of(selection.filter, results.stated)).records
    scores = [_LIFT + len(pinned) - place for place in range(len(pinned))]
    buried, others = results.listing.split(set(rule.bury))
    listing = Listing.in_order(pinned, scores, "pinned by a rule").then(others)
    listing = listing.then(buried.lifted("buried by a rule", -_LIFT))
    return replace(results, listing=listing, total=max(results.total, len(listing.records)))


def _is_current(rule: Rule) -> bool:
    now = datetime.now(UTC)
    return (not rule.start or _moment(rule.start) <= now) and (
        not rule.until or not _is_past(rule.until, now)
    )


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _is_past(text: str, now: datetime) -> bool:
    """A day counts to its end. The last one has no day after it to add."""
    return _moment(text) <= now - timedelta(days=len(text) <= len(date.min.isoformat()))
