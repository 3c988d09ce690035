"""Turns an ordered list of films into the response."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hybrid.model.record import card
from hybrid.search.highlight import highlight
from hybrid.search.messages import Facets, Hit, Options, Part
from hybrid.store.protocol import Reader

_DETAILS = ("aliases", "plot", "directors", "actors", "writers", "characters", "tags")


class Listing(NamedTuple):
    """Films in their final order, at least as far as the page that was asked for."""

    records: list[bytes]
    scores: list[float]
    parts: Callable[[int], list[tuple[str, float]]]  # by place in the list


def hits(listing: Listing, options: Options, reader: Reader, words: list[str] | None = None) -> list[Hit]:
    """The page. `words` are to be highlighted."""
    page = []
    for place in range(options.offset, min(options.offset + options.k, len(listing.records))):
        film = card(listing.records[place])
        hit = Hit(
            film.id,
            film.title,
            film.year,
            film.genres,
            film.rating,
            film.votes,
            film.extra,
            listing.scores[place],
        )
        if options.explain:
            hit.explanation = _explanation(listing.parts(place))
        if words is not None:
            hit.highlights = {"title": highlight(hit.title, words)}
        page.append(hit)
    if options.details and page:
        movies = reader.movies([hit.id for hit in page])
        for hit in page:
            if movie := movies.get(hit.id):
                hit.details = {name: value for name in _DETAILS if (value := getattr(movie, name))}
                if hit.highlights is not None and words is not None:
                    hit.highlights["plot"] = highlight(movie.plot, words)
    return page


def facets(genres: dict[str, int], decades: dict[int, int], others: Iterable[bytes]) -> Facets:
    """The store's counts of the text matches, plus the films that only another leg found."""
    by_genre, by_decade = Counter(genres), Counter(decades)
    for film in map(card, others):
        by_genre.update(film.genres)
        by_decade.update([film.year // 10 * 10] if film.year else [])
    return Facets(
        dict(sorted(by_genre.items(), key=lambda item: (-item[1], item[0]))),
        {str(decade): count for decade, count in sorted(by_decade.items())},
    )


def _explanation(parts: list[tuple[str, float]]) -> list[Part]:
    totals: dict[str, float] = {}
    for name, value in parts:
        totals[name] = totals.get(name, 0.0) + value
    return [Part(name, value) for name, value in sorted(totals.items(), key=lambda item: -item[1]) if value]
