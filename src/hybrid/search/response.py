"""From results to the response."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from time import perf_counter

from hybrid.schema.messages import MAX_TOTAL, Hit, Options, Part, Response, Source
from hybrid.schema.movie import Movie
from hybrid.schema.record import StoredFields, all_stored_fields, stored_fields
from hybrid.search.highlight import highlight
from hybrid.search.pipeline import Results

_DETAILS = ("aliases", "plot", "directors", "actors", "writers", "characters", "tags")

type Details = Callable[[Sequence[str]], dict[str, Movie]]


def respond(
    results: Results, options: Options, started: float, details: Details, *, highlights: bool
) -> Response:
    """`started` is a reading of `perf_counter`."""
    query, listing = results.query, results.listing
    places = range(options.offset, min(options.offset + options.k, len(listing.records)))
    films = all_stored_fields(listing.records[places.start : places.stop])
    hits = list(map(_hit, films, listing.scores[places.start : places.stop], strict=True))
    if options.explain:
        for hit, place in zip(hits, places, strict=True):
            hit.explanation = _explanation(listing.parts(place))
    if options.details and hits:
        movies = details([hit.id for hit in hits])
        for hit in hits:
            if movie := movies.get(hit.id):
                hit.details = {name: value for name in _DETAILS if (value := getattr(movie, name))}
    if highlights:
        words = [*query.words, *(query.completion.endings if query.completion else ())]
        for hit in hits:
            texts = {"title": hit.title} | (
                {} if hit.details is None else {"plot": hit.details.get("plot", "")}
            )
            hit.highlights = {name: highlight(text, words) for name, text in texts.items()}
    response = Response(
        hits, min(results.total, MAX_TOTAL), 0.0, understood=results.understood, user_known=results.user_known
    )
    if listing.records:
        response.corrected = query.corrected
    if results.like:
        film = stored_fields(results.like.records[0])
        response.similar_to = Source(film.id, film.title, film.year)
    response.took_ms = int((perf_counter() - started) * 1e6) / 1000
    return response


def _hit(film: StoredFields, score: float) -> Hit:
    # By position, which is several times quicker than by name.
    return Hit(
        film.id, film.title, film.year, film.genres, film.rating, film.votes, film.extra,
        score,
        film.poster, film.runtime, film.countries, film.languages, film.certificate, film.kind,
    )  # fmt: skip


def _explanation(parts: list[tuple[str, float]]) -> list[Part]:
    totals: dict[str, float] = defaultdict(float)
    for name, value in parts:
        totals[name] += value
    return [Part(name, value) for name, value in sorted(totals.items(), key=lambda part: -part[1]) if value]
