"""Two rankings disagree, so which film leads? Weighted reciprocal ranks (Cormack et al., SIGIR 2009)."""

import numpy as np

from hybrid.query.parsed import ParsedQuery
from hybrid.ranking.scored import Scored, named
from hybrid.store.candidates import Candidates

# The usual constant, 60, flattens the top so far that a weaker retriever can only harm a stronger one.
CONSTANT = 4
LEAST_WEIGHT = 0.2


def fuse(query: ParsedQuery, films: Candidates, by_text: list[bytes], by_vector: list[bytes]) -> Scored:
    """Vectors know topics better than they know titles and names, and are weighted to match."""
    name, weight = ("taste rank", 1.0) if query.broad else ("vector rank", LEAST_WEIGHT + query.topicality**2)
    return _ranks("keyword rank", 1.0, by_text, films).plus(_ranks(name, weight, by_vector, films))


def _ranks(name: str, weight: float, records: list[bytes], films: Candidates) -> Scored:
    shares = {record: weight / (CONSTANT + rank) for rank, record in enumerate(records, start=1)}
    return named(name, np.array([shares.get(record, 0) for record in films.records], np.float32))
