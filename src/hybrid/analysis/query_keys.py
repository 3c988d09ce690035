"""Which queries a model was trained on, so that it is never scored on them. Only their hashes are kept."""

from collections.abc import Iterable

from hybrid.analysis.normalize import runs
from hybrid.schema.arrays import Bools, Lookup
from hybrid.schema.dataset import Dataset


def query_key(text: str) -> str:
    """Queries that differ only in case, accents, spacing, punctuation or Chinese script are one query."""
    return " ".join(runs(text)) or "".join(text.split())


def trained_queries(dataset: Dataset) -> Lookup:
    texts = {entry.query for entries in (dataset.judgments, dataset.clicks) for entry in entries}
    return Lookup.of(sorted(set(map(query_key, texts))))


def are_among(texts: Iterable[str], queries: Lookup) -> Bools:
    return queries.find(map(query_key, texts)) >= 0
