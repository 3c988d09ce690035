"""Turns an ordered list of films into the response."""

from collections import Counter
from collections.abc import Callable, Iterable
from time import perf_counter

import numpy as np
from msgspec import Struct

from hybrid.analysis.genres import genre_key
from hybrid.ranking.ranker import Scored
from hybrid.schema.messages import Facets, Hit, Options, Part
from hybrid.schema.record import card
from hybrid.search.highlight import highlight
from hybrid.search.model import Model
from hybrid.store.candidates import Candidates
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieved, SortKey

_DETAILS = ("aliases", "plot", "directors", "actors", "writers", "characters", "tags")


class Listing(Struct, frozen=True):
    """Films in their final order, at least as far as the page that was asked for."""

    records: list[bytes]
    scores: list[float]
    parts: Callable[[int], list[tuple[str, float]]]  # by place in the list


def listing(pool: Candidates, scored: Scored, rest: Iterable[bytes] = ()) -> Listing:
    """The pool by score. Then the `rest` that are not in it, each scored a little below the one before."""
    order = np.lexsort((pool.doc_ids, -scored.scores))
    films, scores = order.tolist(), scored.scores[order].tolist()
    records = list(map(pool.records.__getitem__, films))
    if rest:
        records = list(dict.fromkeys([*records, *rest]))
        scores += [scores[-1] - 0.001 * step for step in range(1, len(records) - len(films) + 1)]

    def parts(place: int) -> list[tuple[str, float]]:
        return scored.parts(films[place]) if place < len(films) else [("recall order", scores[place])]

    return Listing(records, scores, parts)


def sorted_listing(records: list[bytes], key: SortKey) -> Listing:
    """Highest first and unknown last. The score is the value."""
    values = [float(getattr(card(record), key) or 0) for record in records]
    order = np.lexsort((Candidates(records).doc_ids, -np.array(values, np.float32))).tolist()
    scores = [values[at] for at in order]
    return Listing([records[at] for at in order], scores, lambda place: [(key, scores[place])])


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


def facets(model: Model, found: Retrieved | None, others: Iterable[bytes]) -> Facets:
    """The store's counts of the text matches, plus the films that only another leg found."""
    by_genre, by_decade = Counter(found.genres if found else {}), Counter(found.decades if found else {})
    for film in map(card, others):
        by_genre.update(film.genres)
        by_decade.update([film.year // 10 * 10] if film.year else [])
    # The filter takes "Comedy" and "喜剧" for one genre, so they are counted as one.
    spellings = dict(model.genres)
    merged: Counter[str] = Counter()
    for genre, count in sorted(by_genre.items(), key=lambda item: (-item[1], item[0])):
        merged[spellings.setdefault(genre_key(genre), genre)] += count
    return Facets(
        dict(merged.most_common()),
        {str(decade): count for decade, count in sorted(by_decade.items())},
    )


def took_ms(started: float) -> float:
    """`started` is a reading of `perf_counter`."""
    return round((perf_counter() - started) * 1000, 3)


def _explanation(parts: list[tuple[str, float]]) -> list[Part]:
    totals: dict[str, float] = {}
    for name, value in parts:
        totals[name] = totals.get(name, 0.0) + value
    return [Part(name, value) for name, value in sorted(totals.items(), key=lambda item: -item[1]) if value]
