"""A response, laid out for a person."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from hybrid.cli.terminal import counted, say, shorten, show, table

if TYPE_CHECKING:
    from hybrid.schema.messages import Hit, Response, Understood

TITLE_CELLS, GENRE_CELLS = 48, 34
_HEADER = ("#", "title", "year", "genres", "rating", "score", "id")
_INDENT = " " * 6


def show_response(response: Response, offset: int = 0) -> None:
    """The hits on stdout, and what is said about them on stderr."""
    if film := response.similar_to:
        say(f"Films like {film.title} ({f'{film.year}, ' if film.year else ''}id {film.id}).")
    if response.corrected:
        say(f'Showing results for "{response.corrected}".')
    say(*map(_meaning, response.understood))
    if response.user_known is False:
        say("That user has no ratings, so this is a visitor's ranking.")
    show(*hit_lines(response.hits, offset))
    if response.facets and response.total:
        show(
            "", *(f"{name.capitalize()}: {_counts(name, values)}" for name, values in response.facets.items())
        )
    if response.total:
        say(f"{len(response.hits)} of {counted(response.total, 'film')}, in {response.took_ms:.1f} ms.")
    else:
        say("No films found.")


def hit_lines(hits: list[Hit], offset: int = 0) -> Iterator[str]:
    """A table of the hits, with each one's details and explanation under it."""
    if not hits:
        return
    rows = [_row(rank, hit) for rank, hit in enumerate(hits, offset + 1)]
    header, *lines = table([_HEADER, *rows], right={0, 4, 5})
    yield header
    for hit, line in zip(hits, lines, strict=True):
        yield line
        yield from (_INDENT + detail for detail in _details(hit))
        parts = (part for part in hit.explanation or () if round(part.value, 3))
        yield from (f"{_INDENT}{part.value:+8.3f}  {part.name}" for part in parts)


def _row(rank: int, hit: Hit) -> tuple[str, ...]:
    return (
        str(rank),
        shorten(hit.title, TITLE_CELLS),
        str(hit.year or ""),
        shorten(", ".join(hit.genres), GENRE_CELLS),
        f"{hit.rating:.1f}" if hit.rating else "",
        f"{hit.score:.3f}",
        hit.id,
    )


def _details(hit: Hit) -> list[str]:
    if hit.details is None:
        return []
    facts = [*hit.details.items(), ("votes", hit.votes), *hit.extra.items()]
    return table([(name, _plain(value)) for name, value in facts if _plain(value)])


def _plain(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def _counts(name: str, values: Mapping[str, object]) -> str:
    plural = "s" if name == "decades" else ""
    return ", ".join(f"{value}{plural} {count}" for value, count in values.items())


def _meaning(read: Understood) -> str:
    meanings = {"": read.filter, "sorted by ": read.sort, "favouring ": read.boost, "like ": read.like}
    meaning = ", ".join(f"{name}{value}" for name, value in meanings.items() if value)
    return f'{"Gave up" if read.relaxed else "Read"} "{read.text}": {meaning}.'
