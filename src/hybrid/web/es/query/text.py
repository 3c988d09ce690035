"""The clauses that hold a text: what they search for, and what they mean as a filter."""
# ruff: noqa: RUF012  (a `Shape` copies its defaults)

import re
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from hybrid.analysis.labels import plain_words
from hybrid.errors import RequestError
from hybrid.query.kql.binding import MAX_SCANS
from hybrid.query.kql.values import equals
from hybrid.schema.columns import PEOPLE, Columns, Field
from hybrid.schema.filters import ALL, NONE, Equals, Filter, Phrase, Wildcard, all_of, any_of
from hybrid.schema.messages import Query
from hybrid.web.es.dsl import Json, column_name, find_field, get_field, is_exact, read, text_of, unsupported
from hybrid.web.es.query.clauses import Clause, on_field

_TYPES = {
    "match": "best_fields",
    "match_phrase": "phrase",
    "match_bool_prefix": "bool_prefix",
    "match_phrase_prefix": "phrase_prefix",
}
KINDS = frozenset({*_TYPES, "multi_match", "simple_query_string"})
PROSE = frozenset({"title", "aliases", "plot"})
SEARCHED = PROSE | {"genres", "person", *PEOPLE, "characters", "tags"}  # the fields that the pipeline reads
_ANYWHERE = ("title", "plot", "genres", "person", "tags")
_EXCLUSION = re.compile(r'(?<!\S)-("[^"]+"|\([^()]+\)|\w\S*)')
_OPERATORS = re.compile(r'["()|]|(?<!\S)\+|[*](?!\S)|~\d+')


class Match(Clause, kw_only=True):
    query: Query | bool | int | float
    fields: Annotated[list[str], Meta(max_length=100)] = []
    type: str = "best_fields"
    operator: str = "or"
    default_operator: str = "or"
    zero_terms_query: str = "none"
    # How loosely Lucene would match and how it would score, which in a search the pipeline decides.
    minimum_should_match: int | str | None = None
    fuzziness: int | str | None = None
    slop: int | None = None
    analyzer: Any = None
    auto_generate_synonyms_phrase_query: Any = None
    analyze_wildcard: Any = None
    fuzzy_transpositions: Any = None
    lenient: Any = None
    max_expansions: Any = None
    prefix_length: Any = None
    tie_breaker: Any = None

    @property
    def text(self) -> str:
        return text_of(self.query)

    @property
    def needs_all(self) -> bool:
        operators = self.operator.lower(), self.default_operator.lower()
        return "and" in operators or self.minimum_should_match == "100%"


def read_match(kind: str, body: object) -> Match:
    if kind not in _TYPES:
        return read(kind, body, Match)
    name, match = on_field(kind, body, Match, "query")
    return replace(match, fields=[name], type=_TYPES[kind])


def without_operators(body: object) -> Json:
    """A `simple_query_string` as the query that it stands for: `-word` excludes, and `+` requires."""
    match = read("simple_query_string", body, Match)
    excluded = _EXCLUSION.findall(match.text)
    if len(excluded) > MAX_SCANS:
        raise unsupported("simple_query_string", f"not with more than {MAX_SCANS} words to exclude")
    rest = _EXCLUSION.sub("", match.text)
    if re.search(r"(?<!\S)-\(", rest):
        raise unsupported("simple_query_string", "not with brackets inside an excluded group")
    words = _OPERATORS.sub(" ", rest).strip()
    needs_all = "|" not in rest and (match.needs_all or re.search(r"(?<!\S)\+", rest))
    wanted = {"query": words, "fields": match.fields, "operator": "and" if needs_all else "or"}
    return {
        "bool": {
            "must": [{"multi_match": wanted}] if words or not (excluded or "*" in rest) else [],
            "must_not": [_excluded(each, match) for each in excluded],
        }
    }


def _excluded(text: str, match: Match) -> Json:
    if text[0] == "(":
        operator = "and" if match.needs_all else "or"
        return {"simple_query_string": {"query": text[1:-1], "fields": match.fields, "operator": operator}}
    return {"multi_match": {"query": text.strip('"'), "fields": match.fields, "type": "phrase"}}


def paths_of(match: Match, columns: Columns) -> set[str]:
    """Of the fields whose words it looks among. A name that is unknown may be an analysed copy of any."""
    names = [name.partition("^")[0] for name in match.fields if not is_exact(name.partition("^")[0])]
    fields = [_known(columns, name) for name in names]
    return {field.path if field else "title" for field in fields} if match.fields else {"title"}


def in_other_columns(match: Match, columns: Columns) -> Filter:
    """The films that have the whole text as a value, in those of its fields that are not searched."""
    tests = []
    for name in match.fields:
        if (field := _known(columns, column_name(name.partition("^")[0]))) and field.path not in SEARCHED:
            with suppress(RequestError):  # the text is no number, or no date
                tests.append(equals(field, match.text))
    return any_of(*tests)


def _known(columns: Columns, name: str) -> Field | None:
    """To look up an unknown name would ask the store for new columns, on every search."""
    is_known = name == "_id" or columns.column(name) or name in columns.names
    return get_field(columns, name) if is_known else None


def as_filter(match: Match, columns: Columns) -> Filter:
    """Words are taken as they are written, so nothing that loosens them is supported."""
    for option in ("fuzziness", "slop", "minimum_should_match"):
        if getattr(match, option) not in (None, 0, "0", "100%"):
            raise unsupported(option, "a text that filters is matched as it is written")
    if match.type.endswith("prefix"):
        raise unsupported(match.type, "a text that filters is matched as it is written")
    if not match.text.strip():
        return ALL if match.zero_terms_query.lower() == "all" else NONE
    names = [name.partition("^")[0] for name in match.fields]
    if not names or "*" in names:
        return any_of(*(_holds(columns.at(path), match) for path in _ANYWHERE))
    fields = [(find_field(columns, name), is_exact(name)) for name in names]
    return any_of(*(equals(field, match.text) if exact else _holds(field, match) for field, exact in fields))


def _holds(field: Field, match: Match) -> Filter:
    text = match.text.strip()
    if field.path in ("title", "plot"):
        phrases = [text] if match.type == "phrase" else plain_words(text)
        tests = [Phrase(field.path, phrase) for phrase in phrases]
        return all_of(*tests) if match.needs_all and tests else any_of(*tests)
    if field.type != "keyword" or field.path == "id":
        return equals(field, text)
    if field.path == "genres":
        words = [Equals("genres", [word]) for word in text.split() if match.type != "phrase"]
        return any_of(equals(field, text), all_of(*words) if match.needs_all and words else any_of(*words))
    # The source may have mapped it as text or as a keyword. Both find a name by its words in a row.
    patterns = [f"{text} ", ""], ["", f" {text}"], ["", f" {text} ", ""]
    return any_of(equals(field, text), *(Wildcard(field.path, pieces) for pieces in patterns))
