"""Two rankings disagree, so which film leads? Weighted reciprocal ranks (Cormack et al., SIGIR 2009)."""

import numpy as np

from hybrid.query.parsed import Query
from hybrid.ranking.ranker import Scored, named
from hybrid.store.candidates import Candidates

# The usual constant, 60, flattens the top so far that a weaker leg can only harm a stronger one.
CONSTANT = 4
LEAST_WEIGHT = 0.2


def fuse(query: Query, pool: Candidates, by_text: list[bytes], by_vector: list[bytes]) -> Scored:
    """Vectors know topics better than they know titles and names, and are weighted to match."""
    name, weight = ("taste rank", 1.0) if query.broad else ("vector rank", LEAST_WEIGHT + query.topicality**2)
    return _leg("keyword rank", 1.0, by_text, pool).plus(_leg(name, weight, by_vector, pool))


def _leg(name: str, weight: float, records: list[bytes], pool: Candidates) -> Scored:
    shares = {record: weight / (CONSTANT + rank) for rank, record in enumerate(records, start=1)}
    return named(name, np.array([shares.get(record, 0) for record in pool.records], np.float32))
