"""Aggregations as Elasticsearch takes and answers them. Its names are positions, since it refuses some."""

from collections import Counter
from collections.abc import Callable, Sequence

from hybrid.analysis.labels import keyword_key
from hybrid.errors import RequestError
from hybrid.schema.aggregations import (
    MAX_BUCKETS,
    Aggregated,
    Aggregation,
    Aggregations,
    Buckets,
    Count,
    Counted,
    Histogram,
    Stats,
    Summary,
)
from hybrid.schema.columns import REBUILD, Field
from hybrid.store.buckets import histogram_buckets, leading
from hybrid.store.elastic.filters import clause
from hybrid.store.elastic.layout import DIGEST_LENGTH, Json, Layout, digest

type Speller = Callable[[Field, Sequence[str]], list[str]]  # the commonest spelling of each key

_PER_SHARD = 100_000  # values; counts are exact unless a shard's matches have more
_FORMAT_1_GENRES = {"terms": {"field": "genres", "size": MAX_BUCKETS}}  # it has no keys, only spellings
_KEPT_SPELLINGS = 200_000
_ASKED_AT_ONCE = 1000  # keys, within the index's max_regex_length


def aggs(wanted: Aggregations, layout: Layout, shards: int) -> Json:
    return {str(place): _agg(each, layout, shards) for place, each in enumerate(wanted.values())}


def _agg(wanted: Aggregation, layout: Layout, shards: int) -> Json:
    if isinstance(wanted, Count):
        return {"filter": clause(wanted.filter, layout), "aggs": aggs(wanted.aggregations, layout, shards)}
    field = layout.columns.at(wanted.column)
    name = layout.searched(field)
    if isinstance(wanted, Stats):
        return {"stats": {"field": name}}
    if isinstance(wanted, Histogram):
        steps = {"interval": wanted.interval, "offset": wanted.offset}
        return {"histogram": {"field": name, "min_doc_count": 1, **steps}}
    if field.type == "keyword" and not layout.columns.typed:
        if field.path != "genres":
            raise RequestError(f"This index cannot count by {field.name!r}: {REBUILD}")
        return _FORMAT_1_GENRES
    order = {"_count" if wanted.order == "count" else "_key": "desc" if wanted.descending else "asc"}
    terms = {"field": name, "size": max(wanted.size, 1), "order": order}
    return {"terms": terms | ({"shard_size": _PER_SHARD} if shards > 1 else {})}


def aggregated(wanted: Aggregations, answers: Json, layout: Layout, spell: Speller) -> Aggregated:
    return {
        name: _result(each, answers[str(place)], layout, spell)
        for place, (name, each) in enumerate(wanted.items())
    }


def _result(wanted: Aggregation, answer: Json, layout: Layout, spell: Speller) -> Buckets | Summary | Counted:
    if isinstance(wanted, Count):
        return Counted(answer["doc_count"], aggregated(wanted.aggregations, answer, layout, spell))
    if isinstance(wanted, Stats):
        return Summary(answer["count"], answer["min"], answer["max"], answer["sum"])
    counts = {bucket["key"]: bucket["doc_count"] for bucket in answer["buckets"]}
    if isinstance(wanted, Histogram):
        return histogram_buckets(counts)
    field, total = layout.columns.at(wanted.column), sum(counts.values()) + answer["sum_other_doc_count"]
    if field.type == "keyword" and not layout.columns.typed:
        by_spelling, counts = counts, Counter[str]()
        for spelling, count in by_spelling.items():
            counts[keyword_key(field.path, spelling)] += count
    shown = map(float, counts) if field.is_numeric else spell(field, list(counts))
    return leading(wanted, counts, dict(zip(counts, shown, strict=True)), total)


class Spellings:
    """Films are counted by key, so each key's commonest spelling is asked for when it is first shown."""

    def __init__(self, search: Callable[[Json], Json]) -> None:
        """`search` gives the aggregations of a search of the films."""
        self._search = search
        self._known: dict[tuple[str, str], str] = {}

    def of(self, layout: Layout, field: Field, keys: Sequence[str]) -> list[str]:
        if (name := layout.spellings(field)) is None:
            return list(keys)
        if len(self._known) > _KEPT_SPELLINGS:
            self._known = {}
        known = self._known
        missing = [key for key in keys if (name, key) not in known]
        for start in range(0, len(missing), _ASKED_AT_ONCE):
            for key, spelling in self._ask(layout, field, missing[start : start + _ASKED_AT_ONCE]):
                known.setdefault((name, key), spelling)
        return [known.get((name, key), key) for key in keys]

    def _ask(self, layout: Layout, field: Field, keys: Sequence[str]) -> list[tuple[str, str]]:
        """Keys with their spellings, the commonest first."""
        if not layout.columns.typed:
            spellings = self._terms({"match_all": {}}, _FORMAT_1_GENRES)
            return [(keyword_key(field.path, spelling), spelling) for spelling in spellings]
        asked = {digest(key): key for key in keys}
        terms = {"field": layout.spellings(field), "include": f"({'|'.join(asked)}).*", "size": MAX_BUCKETS}
        found = self._terms({"terms": {layout.searched(field): keys}}, {"terms": terms})
        return [(asked[text[:DIGEST_LENGTH]], text[DIGEST_LENGTH:]) for text in found]

    def _terms(self, query: Json, aggregation: Json) -> list[str]:
        answer = self._search({"size": 0, "query": query, "aggs": {"terms": aggregation}})
        return [bucket["key"] for bucket in answer["terms"]["buckets"]]
