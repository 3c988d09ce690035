"""`highlight`: the pieces of a row's texts that hold the query's words, with tags around those."""
# ruff: noqa: RUF012  (a `Shape` copies its defaults)

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import asdict

from hybrid.ingest.catalog.values import cells_at
from hybrid.schema.columns import Columns
from hybrid.search.highlight import highlight
from hybrid.web.es.dsl import Json, Shape, column_name, listed
from hybrid.web.es.hits.source import Pattern, fits

type Spans = list[tuple[int, int]]

Size = Annotated[int, Meta(ge=0)]
Tags = Annotated[list[Annotated[str, Meta(max_length=200)]], Meta(min_length=1)]
# As Lucene's SimpleHTMLEncoder.
_HTML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;", "/": "&#x2F;"})


class Options(Shape, kw_only=True):
    """None leaves it to the request's own options, and then to the default."""

    pre_tags: Tags | None = None
    post_tags: Tags | None = None
    number_of_fragments: Size | None = None
    fragment_size: Size | None = None
    no_match_size: Size | None = None
    # How Lucene would find and cut the fragments.
    type: Any = None
    order: Any = None
    fragmenter: Any = None
    boundary_scanner: Any = None
    require_field_match: Any = None
    max_analyzed_offset: Any = None


ByField = Annotated[dict[Pattern, Options], Meta(max_length=50)]


class Highlight(Options, kw_only=True):
    fields: ByField | Annotated[list[ByField], Meta(max_length=50)] = {}
    encoder: Literal["default", "html"] = "default"


class Highlighter:
    def __init__(self, asked: Highlight, columns: Columns, words: list[str]) -> None:
        self._words, self._escapes = words, _HTML if asked.encoder == "html" else {}
        self._fields: dict[str, Json] = {}
        for pattern, own in (item for each in listed(asked.fields) for item in each.items()):
            given = {
                name: value
                for each in (asked, own)
                for name, value in asdict(each).items()
                if value is not None
            }
            known = [column.name for column in columns.source] or columns.names
            for name in [name for name in known if fits(name, pattern)] if "*" in pattern else [pattern]:
                self._fields[name] = given

    def of(self, row: Json) -> dict[str, list[str]]:
        found = {name: self._field(row, name, options) for name, options in self._fields.items()}
        return {name: fragments for name, fragments in found.items() if fragments}

    def _field(self, row: Json, name: str, options: Json) -> list[str]:
        texts = [cell for cell in cells_at(row, column_name(name)) if isinstance(cell, str)]
        most = options.get("number_of_fragments", 5)
        size = options.get("fragment_size", 100) if most else 0
        tags = options.get("pre_tags", ["<em>"])[0], options.get("post_tags", ["</em>"])[0]
        fragments = [
            self._tagged(text, start, stop, spans, tags)
            for text in texts
            for start, stop, spans in _fragments(text, highlight(text, self._words), size or len(text))
        ]
        if not fragments and texts and (size := options.get("no_match_size")):
            return [texts[0][: _word_end(texts[0], size)].translate(self._escapes)]
        return fragments[: most or None]

    def _tagged(self, text: str, start: int, stop: int, spans: Spans, tags: tuple[str, str]) -> str:
        pieces = []
        for first, last in spans:
            before, word = (
                text[start:first].translate(self._escapes),
                text[first:last].translate(self._escapes),
            )
            pieces += [before, tags[0], word, tags[1]]
            start = last
        return "".join(pieces) + text[start:stop].translate(self._escapes)


def _fragments(text: str, spans: Spans, size: int) -> Iterator[tuple[int, int, Spans]]:
    """About `size` characters of whole words around each span that the fragment before did not reach."""
    stop = 0
    while spans:
        wanted = max(stop, min(spans[0][0] - size // 3, len(text) - size))
        start = wanted and (text.find(" ", wanted - 1, spans[0][0]) + 1 or wanted)
        stop = _word_end(text, max(start + size, spans[0][1]))
        inside = [span for span in spans if span[0] < stop]
        stop, spans = max(stop, inside[-1][1]), spans[len(inside) :]
        yield start, stop, inside


def _word_end(text: str, at: int) -> int:
    """Chinese has no spaces to stop at."""
    space = text.find(" ", at, at + 30)
    return space if space >= 0 else len(text) if len(text) < at + 30 else at
