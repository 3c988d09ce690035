"""`terms`."""
# ruff: noqa: RUF012  (a `Shape` copies its defaults)

from typing import Annotated, Any, Literal

from msgspec import Meta

from hybrid.errors import RequestError
from hybrid.schema import aggregations
from hybrid.schema.aggregations import MAX_BUCKETS, Buckets, Count, Counted
from hybrid.schema.columns import Columns, Field
from hybrid.schema.filters import ALL, Filter, Wildcard
from hybrid.web.es.aggregations.plan import Plan, date_text
from hybrid.web.es.aggregations.regexp import matching, required_letters
from hybrid.web.es.dsl import Json, Shape, find_field, listed, read, text_of, unsupported
from hybrid.web.es.query.clauses import Values
from hybrid.web.es.query.values import any_value

type Order = dict[Literal["_count", "_key"], Literal["asc", "desc"]]
type Choice = Annotated[str, Meta(max_length=1000)] | Values | None  # a pattern, or the values themselves


class Terms(Shape, kw_only=True):
    field: str
    size: Annotated[int, Meta(ge=1)] = 10
    order: Order | list[Order] = []
    min_doc_count: Annotated[int, Meta(ge=1)] = 1
    include: Choice = None
    exclude: Choice = None
    shard_size: Any = None
    execution_hint: Any = None
    collect_mode: Any = None


def terms(body: object, columns: Columns) -> Plan:
    asked = read("terms", body, Terms)
    field = find_field(columns, asked.field)
    if field.type in ("nested", "text"):
        raise RequestError(f"[terms] cannot count by [{asked.field}], which is of type {field.type}.")
    (by, direction), *ties = [key for each in listed(asked.order) for key in each.items()] or [
        ("_count", "desc")
    ]
    if by == "_count" and ties not in ([], [("_key", "asc")]):
        raise unsupported("order", "equal counts go by rising key")
    is_sifted = asked.include is not None or asked.exclude is not None or asked.min_doc_count > 1
    size = MAX_BUCKETS if is_sifted else min(asked.size, MAX_BUCKETS)
    wanted = aggregations.Terms(field.path, size, "count" if by == "_count" else "value", direction == "desc")

    def write(found: Buckets | Counted) -> Json:
        buckets = found.aggregations["terms"] if isinstance(found, Counted) else found
        assert isinstance(buckets, Buckets)
        counts = _sifted(asked, buckets) if is_sifted else list(buckets.counts.items())
        is_exhausted = (
            wanted.order == "count" and min(buckets.counts.values(), default=0) < asked.min_doc_count
        )
        if buckets.others and len(counts) < asked.size and not (is_exhausted and wanted.descending):
            raise RequestError(
                f"[terms] would have to read more than {MAX_BUCKETS:,} values of [{asked.field}]."
            )
        beyond = buckets.others if asked.include is None else 0
        return {
            "doc_count_error_upper_bound": 0,
            "sum_other_doc_count": beyond + sum(count for _, count in counts[asked.size :]),
            "buckets": [_key(field, value) | {"doc_count": count} for value, count in counts[: asked.size]],
        }

    narrowed = _having(field, asked.include)
    kind = {"keyword": "sterms", "number": "dterms"}.get(field.type, "lterms")
    return Plan(kind, wanted if narrowed is ALL else Count(narrowed, {"terms": wanted}), write)


def _having(field: Field, include: Choice) -> Filter:
    """Only these films can have a value that is included, and they have far fewer other values."""
    if not isinstance(include, str):
        return ALL if include is None else any_value(field, include)
    if field.type != "keyword":
        raise RequestError(f"[include] takes a pattern only for keywords, and [{field.name}] has none.")
    letters = required_letters(include) if field.path != "genres" else ""  # a genre's key is not its spelling
    return Wildcard(field.path, ["", letters, ""]) if letters else ALL


def _sifted(asked: Terms, buckets: Buckets) -> list[tuple[str | float, int]]:
    counts = [item for item in buckets.counts.items() if item[1] >= asked.min_doc_count]
    for choice, keeps in (asked.include, True), (asked.exclude, False):
        texts = [_text(value) for value, _ in counts]
        if isinstance(choice, str):
            chosen = matching(choice, texts)
        elif choice is not None:
            names = set(map(str.casefold, map(_text, choice)))
            chosen = [text.casefold() in names for text in texts]
        else:
            continue
        counts = [item for item, is_chosen in zip(counts, chosen, strict=True) if is_chosen == keeps]
    return counts


def _text(value: str | float) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else text_of(value)


def _key(field: Field, value: str | float) -> Json:
    if isinstance(value, str):
        return (
            {"key": int(value == "true"), "key_as_string": value}
            if field.type == "boolean"
            else {"key": value}
        )
    key = {"key": int(value) if value.is_integer() else value}
    return key | {"key_as_string": date_text(value)} if field.type == "date" else key
