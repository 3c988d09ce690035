"""A query as one search: a text or a film to rank by, and a filter for all the rest."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from hybrid.schema.columns import Columns
from hybrid.schema.filters import ALL, NONE, Filter, all_of, any_of
from hybrid.web.es.dsl import Json, listed, only, read, unsupported
from hybrid.web.es.query import clauses, text
from hybrid.web.es.query.filters import at_least, filter_of, unscored
from hybrid.web.es.query.limits import tests_in


class Asked(Struct, frozen=True):
    filter: Filter = ALL
    text: str = ""
    like: str | None = None  # a film's id
    is_optional: bool = False  # the text only orders the films that pass the filter
    needs_all: bool = False  # of the text's words
    is_prose: bool = False  # it is looked for in titles or plots, and not only among names
    also: Filter = NONE  # the films that have the text in a column which the pipeline does not read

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
            is_prose, also = bool(paths & text.PROSE), text.in_other_columns(match, columns)
            return Asked(text=match.text, needs_all=match.needs_all, is_prose=is_prose, also=also)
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
    # Beside another text, a name is meant in the very field that is given: as the director, say.
    has_several = sum(part.is_search and not part.like for part in [*parts, should]) > 1
    for part, query in zip([*parts, should], as_written, strict=True):
        is_other = (part.text, part.like) != (lead.text, lead.like)
        if part.is_search and (is_other or (has_several and not part.is_prose)):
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
                    also=any_of(*map(_beyond_the_text, parts)),
                )
    passing = at_least(needed, [filter_of(each, columns) for each in queries]) if needed else ALL
    return Asked(passing, " ".join(texts), is_optional=True)


def _beyond_the_text(part: Asked) -> Filter:
    """Of the clauses that hold one text, what this one finds and a search for the text might not."""
    if part.is_search:
        return part.also
    is_searched = all(getattr(test, "column", None) in text.SEARCHED for test in tests_in(part.filter))
    return NONE if is_searched else part.filter


def _is_value(query: Json, value: str) -> bool:
    """Whether a clause only looks for this text in one more field, as is done to lift an exact title."""
    [(kind, body)] = query.items()
    if kind == "term":
        return clauses.on_field(kind, body, clauses.Term, "value")[1].value == value
    return kind in text.KINDS and text.read_match(kind, body).text == value
