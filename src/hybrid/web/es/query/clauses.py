"""The clauses of a query, as they are written."""
# ruff: noqa: RUF012  (a `Shape` copies its defaults)

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from hybrid.errors import RequestError
from hybrid.web.es.dsl import Json, Scalar, Shape, listed, only, read

MAX_VALUES = 10_000

Values = Annotated[list[Scalar], Meta(max_length=MAX_VALUES)]


class Clause(Shape, kw_only=True):
    boost: float = 1.0
    _name: str | None = None


class Bool(Clause, kw_only=True):
    must: Json | list[Json] = []
    filter: Json | list[Json] = []
    should: Json | list[Json] = []
    must_not: Json | list[Json] = []
    minimum_should_match: int | str | None = None

    @property
    def needed(self) -> int:
        """How many of the `should` clauses a film must pass."""
        count, least = len(listed(self.should)), str(self.minimum_should_match or 0).strip()
        try:
            asked = int(count * int(least[:-1]) / 100) if least.endswith("%") else int(least)
        except ValueError, OverflowError:
            raise RequestError(f"[minimum_should_match] takes a number or a share, not [{least}].") from None
        is_all_there_is = count > 0 and not self.must and not self.filter
        return max(count + asked if least.startswith("-") else asked, int(is_all_there_is))


class ConstantScore(Clause, kw_only=True):
    filter: Json


class Term(Clause, kw_only=True):
    value: Scalar
    case_insensitive: bool = True


class Range(Clause, kw_only=True):
    gt: Scalar | None = None
    gte: Scalar | None = None
    lt: Scalar | None = None
    lte: Scalar | None = None
    format: str = "strict_date_optional_time"


class Exists(Clause, kw_only=True):
    field: str


class Ids(Clause, kw_only=True):
    values: Values = []


class Nested(Clause, kw_only=True):
    path: str
    query: Json
    score_mode: str = "avg"
    inner_hits: Shape | None = None  # Searchkit always asks for them


class Document(Shape, kw_only=True):
    id: str | int = msgspec.field(name="_id")
    _index: str | None = None


class MoreLikeThis(Clause, kw_only=True):
    like: str | Document | list[str | Document]
    # How Lucene would pick the document's words.
    fields: Any = None
    min_term_freq: Any = None
    min_doc_freq: Any = None
    max_doc_freq: Any = None
    max_query_terms: Any = None
    min_word_length: Any = None
    max_word_length: Any = None
    stop_words: Any = None
    boost_terms: Any = None
    minimum_should_match: Any = None


def on_field[S: Clause](kind: str, body: object, shape: type[S], short: str) -> tuple[str, S]:
    """A field's name and its options. A bare value stands for the option `short`."""
    name, options = only(kind, body)
    return name, read(kind, options if isinstance(options, dict) else {short: options}, shape)
