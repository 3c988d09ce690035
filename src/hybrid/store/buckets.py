"""The order and the limit of buckets, for both stores."""

from collections.abc import Mapping
from typing import Any

from hybrid.errors import RequestError
from hybrid.schema.aggregations import MAX_BUCKETS, Buckets, Terms


def leading(wanted: Terms, counts: Mapping[Any, int], shown: Mapping[Any, Any], total: int) -> Buckets:
    """`counts` and `shown` go by key, and `total` is the sum of all counts, those not given too."""
    keys = sorted(counts, reverse=wanted.descending and wanted.order == "value")
    if wanted.order == "count":
        keys.sort(key=counts.__getitem__, reverse=wanted.descending)
    first = {shown[key]: counts[key] for key in keys[: wanted.size]}
    return Buckets(first, total - sum(first.values()))


def histogram_buckets(counts: Mapping[float, int]) -> Buckets:
    if len(counts) > MAX_BUCKETS:
        raise RequestError(f"A histogram may have {MAX_BUCKETS:,} buckets: widen its interval.")
    return Buckets(dict(sorted(counts.items())))
