"""The request and the response: one shape for Python, `--batch` and HTTP."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from hybrid.errors import RequestError

MAX_QUERY_LENGTH = 4000
MAX_FILTER_LENGTH = 8000
MAX_TOTAL = 10_000  # matches are counted, and can be paged to, this far
MAX_K = 1000
MAX_IDS = 1000
MAX_FILTERS = 20

Mode = Literal["ranked", "fused", "bm25", "knn"]
Query = Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)]
Kql = Annotated[str, Meta(max_length=MAX_FILTER_LENGTH)]
Text = Annotated[str, Meta(max_length=500)]
Id = Annotated[str, Meta(max_length=512)]
Ids = Annotated[list[Id], Meta(max_length=MAX_IDS)]
Year = Annotated[int, Meta(ge=0, le=9999)]


class Options(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a search and a look for similar films have in common."""

    k: Annotated[int, Meta(ge=0, le=MAX_K)] = 10
    offset: Annotated[int, Meta(ge=0, le=MAX_TOTAL)] = 0
    genres: Annotated[list[Text], Meta(max_length=MAX_FILTERS)] = []
    year_min: Year | None = None
    year_max: Year | None = None
    min_rating: Annotated[float, Meta(ge=0, le=1e6)] | None = None
    person: Text | None = None
    where: Annotated[dict[Text, Text], Meta(max_length=MAX_FILTERS)] = {}
    filter: Kql | None = None
    user: Id | None = None
    recent: Ids = []
    skipped: Ids = []
    unseen: bool = False
    sort: Text | None = None
    explain: bool = False
    facets: bool | Annotated[list[Text], Meta(max_length=MAX_FILTERS)] = False
    details: bool = False


class Request(Options, kw_only=True):
    query: Query
    literal: bool = False
    mode: Mode = "ranked"
    ids: Ids | None = None
    highlight: bool = False


class Part(Struct):
    """A named share of a score. A hit's parts add up to its score."""

    name: str
    value: float


class Hit(Struct, omit_defaults=True):
    id: str
    title: str
    year: int | None
    genres: list[str]
    rating: float | None
    votes: int | None
    extra: dict[str, Any]
    score: float
    poster: str | None = None
    runtime: int | None = None
    countries: list[str] = []
    languages: list[str] = []
    certificate: str | None = None
    kind: str | None = None
    explanation: list[Part] | None = None
    details: dict[str, Any] | None = None  # aliases, plot, people and tags
    highlights: dict[str, list[tuple[int, int]]] | None = None  # "title", "plot" -> spans of code points


class Facets(dict[str, dict[str, Any]]):
    """By column: each value's count, or the `min` and `max` of a number or a date."""

    @property
    def genres(self) -> dict[str, int]:
        return self["genres"]

    @property
    def decades(self) -> dict[str, int]:
        """ "1990" counts 1990 to 1999."""
        return self["decades"]


class Source(Struct):
    id: str
    title: str
    year: int | None


class Understood(Struct, omit_defaults=True):
    """Something that was read out of the query's text."""

    text: str
    filter: str | None = None  # in KQL
    sort: str | None = None
    boost: str | None = None
    like: str | None = None
    relaxed: bool = False  # it was given up, because no film passed


class Response(Struct, omit_defaults=True):
    hits: list[Hit]
    total: int
    took_ms: float
    corrected: str | None = None  # the query as it was understood, if its spelling was corrected
    facets: dict[str, dict[str, Any]] | None = None
    similar_to: Source | None = None  # from `similar`: the film that the id or title was taken for
    understood: list[Understood] = []
    user_known: bool | None = None  # only if `user` was given


def parse_request(source: bytes | dict[str, Any]) -> Request:
    """Check a request given as JSON or as keyword arguments."""
    if not isinstance(source, bytes):
        return _checked(source, Request)
    try:
        return msgspec.json.decode(source, type=Request)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RequestError(f"Bad request: {error}.") from error


def parse_options(id_or_title: str, options: dict[str, Any]) -> Options:
    """Check the arguments of `similar`."""
    _checked(id_or_title, Id)
    return _checked(options, Options)


def parse_filter(kql: str | None) -> str | None:
    return _checked({"filter": kql}, Options).filter


def parse_id(movie_id: str) -> str:
    return _checked(movie_id, str)


def _checked[T](value: object, kind: type[T]) -> T:
    try:
        checked = msgspec.convert(value, kind)
        msgspec.json.encode(checked)  # unlike JSON, a Python string can hold half a surrogate pair
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RequestError(f"Bad request: {error}.") from error
    return checked
