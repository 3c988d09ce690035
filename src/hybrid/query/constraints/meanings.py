"""What each rule of the wordings asks of this catalogue. None means that the catalogue cannot tell."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from hybrid.analysis.genres import genre_key
from hybrid.query.constraints.audience import adults, audience, certificate
from hybrid.query.constraints.catalog import Catalog
from hybrid.query.constraints.stated import Boost, Constraint, Firmness
from hybrid.query.constraints.wordings import tables
from hybrid.query.constraints.wordings.grammar import Meaning
from hybrid.query.constraints.wordings.values import Span
from hybrid.schema.filters import ALL, AnyTerm, Equals, Filter, Not, Range, all_of, any_of

_NEW_YEARS, _MODERN_YEARS = 2, 20
_NEAR = {"year": 2, "runtime": 10}


def meant(catalog: Catalog, meanings: Sequence[Meaning], values: Sequence[Any]) -> Constraint | None:
    """The text is left for the caller to fill in."""
    first, *others = (RULES[rule](catalog, *arguments, *values) for rule, arguments in meanings)
    if first is None or not (parts := [part for part in others if part]):
        return first
    filters = [part.filter for part in (first, *parts) if part.filter]
    return Constraint("", all_of(*filters), first.firmness, sort=parts[0].sort)


def _filter(test: Filter | None, firmness: Firmness = Firmness.PLAIN) -> Constraint | None:
    return Constraint("", test, firmness) if test else None


def _whole(number: float) -> float:
    return int(number) if number == int(number) else round(number, 2)


def _range(column: str, comparison: str, low: float, high: float) -> Range:
    low, high = _whole(low), _whole(high)
    if comparison in ("in", "near"):
        margin = _NEAR[column] if comparison == "near" else 0
        return Range(column, gte=max(low - margin, 0), lte=high + margin)
    return Range(column, **{comparison: low if comparison in ("lt", "gte") else high})


def _year(catalog: Catalog, comparison: str, span: Span | float) -> Constraint | None:
    low, high, from_now = span if isinstance(span, Span) else Span(span, span)
    if not catalog.newest_year:
        return None
    if from_now:
        comparison = "gte" if comparison == "in" and low < high else comparison
        low, high = low + catalog.this_year, high + catalog.this_year
    return _filter(_range("year", comparison, low, high))


def _recent(catalog: Catalog, years: int) -> Constraint | None:
    return _filter(
        Range("year", gte=catalog.newest_year - years) if catalog.newest_year else None, Firmness.VAGUE
    )


def _old(catalog: Catalog, years: int) -> Constraint | None:
    last = (catalog.newest_year - years) // 5 * 5
    return _filter(Range("year", lt=last) if catalog.newest_year else None, Firmness.VAGUE)


def _runtime(catalog: Catalog, comparison: str, length: Span | int) -> Constraint | None:
    """A rule gives a number where the wording has none: "short"."""
    if not catalog.facts.has_runtimes:
        return None
    if isinstance(length, Span):
        return _filter(_range("runtime", comparison, length.low, length.high))
    return _filter(_range("runtime", comparison, length, length), Firmness.VAGUE)


def _runtime_plus(catalog: Catalog, number: float) -> Constraint | None:
    minutes = number * 60 if number < 10 else number
    return _runtime(catalog, "gte", Span(minutes, minutes))


def _any(column: str, found: list[str], table: dict[str, tables.Named], group: str) -> Constraint | None:
    """One that no film has is still asked for, so that the answer can say that it was given up."""
    return _filter(Equals(column, found or table[group.partition("+")[0]].names[:1]))


def _origin(catalog: Catalog, group: str) -> Constraint | None:
    if catalog.facts.countries:
        return _any("countries", catalog.countries(group), tables.countries(), group)
    spoken = [code for code, row in tables.languages().items() if group in row.countries.split("+")]
    # English says little of where a film is from.
    return _language(catalog, spoken[0]) if catalog.facts.languages and spoken and spoken != ["en"] else None


def _language(catalog: Catalog, group: str) -> Constraint | None:
    if catalog.facts.languages:
        return _any("languages", catalog.languages(group), tables.languages(), group)
    home = tables.languages()[group].countries
    return _origin(catalog, home) if home and catalog.facts.countries else None


def _foreign(catalog: Catalog) -> Constraint | None:
    """To a catalogue in Chinese, what is not Chinese. To any other, what is not in English."""
    home = _language(catalog, "cmn+yue+nan+wuu" if catalog.is_chinese else "en")
    return _filter(Not(home.filter)) if home and home.filter else None


def _kind(catalog: Catalog, kind: str = "") -> Constraint | None:
    return _filter(
        Equals("kind", [kind]) if kind and len(catalog.facts.kinds) > 1 else None, Firmness.CENTRAL
    )


def _genre(catalog: Catalog, name: str) -> Constraint | None:
    found: Filter | None = catalog.genre(name)
    if not found and name == "anime" and (animated := catalog.genre("animation")):
        japanese = _origin(catalog, "JP")
        found = all_of(animated, japanese.filter) if japanese and japanese.filter else None
    return _filter(found, Firmness.CENTRAL)


def _sort(catalog: Catalog, sort: str, _count: float = 0) -> Constraint | None:
    """The request says how many hits it wants, whatever "top 10" does."""
    facts = catalog.facts
    has = {
        "rating": facts.ratings,
        "votes": facts.votes,
        "runtime": facts.has_runtimes,
        "year": catalog.newest_year,
    }
    return Constraint("", sort=sort) if has[sort.partition(":")[0]] else None


def _good(catalog: Catalog) -> Constraint | None:
    ratings = catalog.facts.ratings
    return Constraint("", boost=Boost(Range("rating", gte=ratings[6]))) if ratings else None


def _gems(catalog: Catalog) -> Constraint | None:
    ratings, votes = catalog.facts.ratings, catalog.facts.votes
    if not ratings or not votes:
        return None
    test = all_of(Range("rating", gte=ratings[7]), Range("votes", lte=_whole(votes[6])))
    return Constraint("", test, Firmness.VAGUE, sort="rating")


def _rating(catalog: Catalog, comparison: str, score: float) -> Constraint | None:
    """People count to 10 or 100, whatever the catalogue counts to."""
    if not catalog.facts.ratings or score > 100:
        return None
    scale = next((top for top in (5, 10) if catalog.facts.ratings[-1] <= top), 100)
    typed_scale = 100 if score > 10 else 5 if score <= 5 == scale else 10
    score *= scale / typed_scale
    return _filter(_range("rating", comparison, score, score))


def _mood(catalog: Catalog, name: str) -> Constraint | None:
    mood = tables.moods()[name]
    genres, others = catalog.genre(*mood.genres), catalog.genre(*mood.other_genres, exactly=True)
    if not mood.words:
        return _filter(genres, Firmness.VAGUE)
    boost = Boost(all_of(genres or ALL, Not(others) if others else ALL), " ".join(catalog.mood_words(name)))
    return Constraint("", boost=boost) if boost.words or boost.filter is not ALL else None


def mood_filter(catalog: Catalog, name: str, wanted: Sequence[str]) -> Filter | None:
    """The films to leave out for someone who does not want this mood or subject, but wants these genres."""
    mood = tables.moods()[name]
    terms = [term for terms in catalog.mood_words(name).values() for term in terms]
    # Being a drama does not make a film sad, but any horror film may be violent.
    others = [genre for genre in mood.genres if genre not in map(genre_key, wanted)]
    genres = catalog.genre(*others) if not mood.words or name in ("violent", "dark", "tense") else None
    return _either([genres, AnyTerm(terms) if terms else None])


def _either(tests: Iterable[Filter | None]) -> Filter | None:
    found = list(filter(None, tests))
    return any_of(*found) if found else None


RULES: dict[str, Callable[..., Constraint | None]] = {
    "year": _year,
    "period": _year,
    "older_than": lambda catalog, years: _year(catalog, "lte", Span(-years, -years, from_now=True)),
    "new": lambda catalog: _recent(catalog, _NEW_YEARS),
    "modern": lambda catalog: _recent(catalog, _MODERN_YEARS),
    "old": _old,
    "classic": _old,
    "runtime": _runtime,
    "runtime_plus": _runtime_plus,
    "origin": _origin,
    "language": _language,
    "foreign": _foreign,
    "kind": _kind,
    "film": _kind,
    "films": _kind,
    "genre": _genre,
    "certificate": certificate,
    "audience": audience,
    "adults": adults,
    "sort": _sort,
    "good": _good,
    "gems": _gems,
    "rating": _rating,
    "mood": _mood,
}
