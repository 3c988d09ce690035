"""A query as one search: a text or a film to rank by, and a filter for all the rest."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from hybrid.schema.columns import Columns
from hybrid.schema.filters import ALL, Filter, all_of
from hybrid.web.es.dsl import Json, listed, only, read, unsupported
from hybrid.web.es.query import clauses, text
from hybrid.web.es.query.filters import at_least, filter_of, unscored


class Asked(Struct, frozen=True):
    filter: Filter = ALL
    text: str = ""
    like: str | None = None  # a film's id
    is_optional: bool = False  # the text only orders the films that pass the filter
    needs_all: bool = False  # of the text's words
    is_prose: bool = False  # it is looked for in titles or plots, and not only among names

    @property
    def is_search(self) -> bool:
        return self.like is not None or (bool(self.text) and not self.is_optional)


def asked_by(query: object, columns: Columns) -> Asked:
    kind, body = only("query", query)
    if kind == "bool":
        return _bool(read(kind, body, clauses.Bool), columns)
    if kind == "more_like_this":
        return _like(read(kind, body, clauses.MoreLikeThis))
    if kind == "simple_query_string":
        return asked_by(text.without_operators(body), columns)
    if kind in text.KINDS:
        match = text.read_match(kind, body)
        if not match.text.strip():
            return Asked(
                text.as_filter(text.Match(query="", zero_terms_query=match.zero_terms_query), columns)
            )
        if paths := text.paths_of(match, columns) & text.SEARCHED:
            return Asked(text=match.text, needs_all=match.needs_all, is_prose=bool(paths & text.PROSE))
    return Asked(filter_of(query, columns))


def _like(more: clauses.MoreLikeThis) -> Asked:
    match listed(more.like):
        case [clauses.Document() as document]:
            return Asked(like=str(document.id))
        case [str(words)] if words.strip():
            return Asked(text=words, is_prose=True)
    raise unsupported("more_like_this", "not with several things to be like; give one document or one text")


def _bool(logic: clauses.Bool, columns: Columns) -> Asked:
    must = listed(logic.must)
    parts = [asked_by(each, columns) for each in must]
    should = _should(listed(logic.should), logic.needed, columns)
    lead = max(
        [*parts, should],
        key=lambda part: (part.like is not None, part.is_search, part.is_prose, bool(part.text)),
    )
    filters = unscored(logic, columns)
    # There is one search. Any other text must still be matched, and so filters.
    as_written = [*must, {"bool": {"should": logic.should, "minimum_should_match": logic.needed}}]
    needs_all = lead.needs_all
    for part, query in zip([*parts, should], as_written, strict=True):
        if part.is_search and (part.text, part.like) != (lead.text, lead.like):
            filters.append(filter_of(query, columns))
        else:
            filters.append(part.filter)
            needs_all |= part.is_search and part.needs_all
    return replace(lead, filter=all_of(*filters), needs_all=needs_all)


def _should(queries: Sequence[Json], needed: int, columns: Columns) -> Asked:
    parts = [asked_by(each, columns) for each in queries]
    texts = list(dict.fromkeys(part.text for part in parts if part.text))
    if len(parts) == needed == 1:
        return parts[0]
    if any(part.like for part in parts):
        raise unsupported("more_like_this", "not as one of several choices; put it under [must]")
    if len(texts) == 1 and 0 < needed <= len(parts):
        repeats = [_is_value(query, texts[0]) for query in queries]
        if all(part.is_search or repeat for part, repeat in zip(parts, repeats, strict=True)):
            searches = [part for part in parts if part.is_search]
            choices = [part.filter if part.is_search else ALL for part in parts]
            is_plain = all(each is ALL for each in choices)
            if searches and (is_plain or len(searches) == len(parts)):
                return Asked(
                    ALL if is_plain else at_least(needed, choices),
                    texts[0],
                    needs_all=all(part.needs_all for part in searches),
                    is_prose=any(part.is_prose for part in searches),
                )
    passing = at_least(needed, [filter_of(each, columns) for each in queries]) if needed else ALL
    return Asked(passing, " ".join(texts), is_optional=True)


def _is_value(query: Json, value: str) -> bool:
    """Whether a clause only looks for this text in one more field, as is done to lift an exact title."""
    [(kind, body)] = query.items()
    if kind == "term":
        return clauses.on_field(kind, body, clauses.Term, "value")[1].value == value
    return kind in text.KINDS and text.read_match(kind, body).text == value
