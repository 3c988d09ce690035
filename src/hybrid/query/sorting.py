"""From a request's `sort` to the keys that a store sorts by."""

from hybrid.errors import RequestError
from hybrid.schema.columns import SORT_TITLE, TOP_RATED, Columns, Field
from hybrid.store.retrieval import SortKey


def sort_of(text: str | None, columns: Columns) -> tuple[SortKey, ...]:
    if text is None or text == "relevance":
        return ()
    if text in ("year", "rating", "votes"):
        field = columns.at(TOP_RATED if text == "rating" and columns.typed else text)
        return sort_keys(field, columns, descending=True)
    name, _, direction = text.rpartition(":")
    if not name or direction.strip().lower() not in ("asc", "desc"):
        raise RequestError(f"Cannot sort by {text!r}: give year, rating, votes, COLUMN:asc or COLUMN:desc.")
    return sort_keys(columns.find(name), columns, descending=direction.strip().lower() == "desc")


def sort_keys(field: Field, columns: Columns, *, descending: bool) -> tuple[SortKey, ...]:
    """A title goes without its article, and films of one year by their dates."""
    if field.type in ("nested", "text"):
        raise RequestError(
            f"Cannot sort by {field.name!r}, which is of type {field.type}: name another column."
        )
    paths = [SORT_TITLE if field.path == "title" else field.path]
    if field.path == "year" and columns.typed:
        paths.append("released")
    return tuple(SortKey(path, descending) for path in paths)
