"""A search as it arrives: its body, and the parameters of its URL."""
# ruff: noqa: RUF012  (a `Shape` copies its defaults)

import re
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from hybrid.errors import RequestError
from hybrid.schema.messages import MAX_K, MAX_TOTAL
from hybrid.web.binding import read_json
from hybrid.web.es.dsl import Json, Shape, read, unsupported
from hybrid.web.es.hits.highlight import Highlight
from hybrid.web.es.hits.source import Fields, Wanted

MAX_DEPTH, MAX_OBJECTS = 64, 4000  # of one search's JSON
# These say how a cluster is to do its work, or ask for less than is sent.
HARMLESS = frozenset(
    {"pretty", "human", "error_trace", "filter_path", "timeout", "preference", "request_cache", "realtime"}
    | {"search_type", "allow_partial_search_results", "max_concurrent_searches", "refresh"}
    | {"ignore_unavailable", "allow_no_indices", "expand_wildcards"}
)
_AS_IN_A_BODY = frozenset({"from", "size", "track_total_hits", "track_scores", "explain"})
_LUCENE = re.compile(r"\b(?:AND|OR|NOT)\b|&&|(?<!\S)(?:[(+-]*[\w.]+:\S|![\w(]|/\S.*/(?!\S))|\S\^\d")


class Extensions(Shape, kw_only=True):
    hybrid: Json = {}


class Body(Shape, kw_only=True):
    query: Json | None = None
    post_filter: Json | None = None
    offset: Annotated[int, Meta(ge=0, le=MAX_TOTAL)] = msgspec.field(default=0, name="from")
    size: Annotated[int, Meta(ge=0, le=MAX_K)] = 10
    sort: str | Json | list[str | Json] = []
    _source: Wanted = True
    highlight: Highlight | None = None
    aggs: dict[str, Json] | None = None
    aggregations: dict[str, Json] | None = None
    track_total_hits: bool | int = MAX_TOTAL
    track_scores: bool = False
    explain: bool = False
    ext: Extensions | None = None
    timeout: Any = None


class Style(Shape, kw_only=True):
    """The parameters that change only how an answer is written."""

    typed_keys: bool = False
    rest_total_hits_as_int: bool = False


def read_object(body: bytes) -> Json:
    found = read_json(body, dict) if body.strip() else {}
    if body.count(b"{") + body.count(b"[") > MAX_DEPTH:
        _check_size(found)
    return found


def _check_size(body: Json) -> None:
    level: list[Any] = [body]
    count = 0
    for _ in range(MAX_DEPTH):
        inner = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        if not (level := [item for item in inner if isinstance(item, dict | list)]):
            return
        if (count := count + len(level)) > MAX_OBJECTS:
            raise RequestError(f"The request has more than {MAX_OBJECTS:,} objects and lists.")
    raise RequestError(f"The request is nested more than {MAX_DEPTH} levels deep.")


def read_search(body: Json, parameters: Mapping[str, str]) -> tuple[Body, Style]:
    """A parameter wins over the body."""
    if not parameters:
        return read("search", body, Body), Style()
    rest = dict(parameters)
    body = body | {name: _flag(rest.pop(name)) for name in _AS_IN_A_BODY & rest.keys()}
    if (source := take_source(rest)) is not None:
        body["_source"] = msgspec.to_builtins(source)
    if "sort" in rest:
        keys = (key.partition(":") for key in rest.pop("sort").split(","))
        body["sort"] = [{name: order} if order else name for name, _, order in keys]
    if "q" in rest:
        body["query"] = _query(rest.pop("q"), rest.pop("df", None), rest.pop("default_operator", "or"))
    return read("search", body, Body), read_parameters(rest, Style)


def read_parameters[S: Shape](parameters: Mapping[str, str], shape: type[S]) -> S:
    given = {name: _flag(value) for name, value in parameters.items() if name not in HARMLESS}
    return read("parameters", given, shape)


def take_source(parameters: dict[str, str]) -> Wanted | None:
    """Removes the parameters that say what to return of a document."""
    names = "_source", "_source_includes", "_source_excludes"
    source, includes, excludes = (parameters.pop(name, None) for name in names)
    if source == "false" or not (includes or excludes):
        return (
            source
            if source is None
            else flag
            if isinstance(flag := _flag(source), bool)
            else source.split(",")
        )
    includes = includes or (source if source not in (None, "true") else "")
    return Fields(includes=includes.split(",") if includes else [], excludes=(excludes or "").split(","))


def _flag(value: str) -> bool | str:
    return {"": True, "true": True, "false": False}.get(value, value)


def _query(text: str, field: str | None, operator: str) -> Json:
    """Of Lucene's syntax, it takes `field:text`, `_exists_:field` and what `simple_query_string` does."""
    if named := re.fullmatch(r"_exists_:([\w.]+)", text.strip()):
        return {"exists": {"field": named[1]}}
    if named := re.fullmatch(r'([\w.]+):("[^"]*"|\([^()]*\)|[^\s\[{<>*/"(][^\s*]*)', text.strip()):
        field, text = named.groups()
    if text.strip() == "*:*":
        return {"match_all": {}}
    if syntax := _LUCENE.search(text):
        raise unsupported("q", f"not with Lucene's syntax, as at [{syntax[0]}]; send a [bool] query")
    return {"simple_query_string": {"query": text, "fields": [field] if field else [], "operator": operator}}
