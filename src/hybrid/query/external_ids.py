"""A film named by its id at IMDb or TMDB, or by the address of its page there."""

import re
from contextlib import suppress

from hybrid.errors import RequestError
from hybrid.query.kql.values import equals
from hybrid.schema.columns import Columns
from hybrid.schema.filters import Filter, Or

_IMDB = re.compile(r"(?:\S*imdb\.\S+/|imdb[ :-]*)?tt(\d{7,9})(?:[/?#]\S*)?")
_TMDB = re.compile(r"(?:\S*themoviedb\.org/(?:movie|tv)/|tmdb(?: ?id)?[ :-]*)(\d{1,9})(?:[-/?#]\S*)?")


def external_id(text: str, columns: Columns) -> Filter | None:
    """None if the text is no such id. The columns are told by their names, and may hold ids or addresses."""
    text = text.strip().lower()
    if "/" not in text and not text[-1:].isdecimal():
        return None
    if found := _IMDB.fullmatch(text):
        site, own = "imdb", f"tt{found[1]}"
        pages = [
            f"{scheme}://www.imdb.com/title/{own}{end}" for scheme in ("http", "https") for end in ("", "/")
        ]
        values, anywhere = [found[1], str(int(found[1]))], [own, *pages]
    elif found := _TMDB.fullmatch(text):
        site, values, anywhere = "tmdb", [found[1]], [f"https://www.themoviedb.org/movie/{found[1]}"]
    else:
        return None
    filters = []
    for column in columns.source:
        name, field = column.name.lower(), columns.get(column.name, source_first=True)
        holds_ids = site in name and re.search(rf"{site}[\W_]*(?:title[\W_]*)?(?:id)?$", name)
        if field and not field.parent and (holds_ids or field.type == "keyword"):
            for value in values + anywhere if holds_ids else anywhere:
                with suppress(RequestError):  # a column of numbers cannot hold this spelling
                    filters.append(equals(field, value))
    return Or(filters) if filters else None
