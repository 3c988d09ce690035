"""Prometheus metrics. Several workers write to a shared folder, and any of them reports the sum."""

import os
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

_registry = CollectorRegistry()
_durations = Histogram(
    "hybrid_request_duration_seconds",
    "Time to answer an API request.",
    ["method", "route", "status"],
    buckets=SECONDS,
    registry=_registry,
)
empty_searches = Counter("hybrid_empty_searches", "Searches that found no film.", registry=_registry)
events = Counter("hybrid_events", "Events written to the click log.", registry=_registry)
index_up = Gauge(
    "hybrid_index_up", "1 if the index can be reached.", multiprocess_mode="mostrecent", registry=_registry
)


@cache
def durations(method: str, route: str, status: int) -> Histogram:
    return _durations.labels(method, route, status)


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(_registry)
    every_worker = CollectorRegistry()
    MultiProcessCollector(every_worker)  # type: ignore[no-untyped-call]
    return generate_latest(every_worker)
