"""Two rankings disagree, so which film leads? Weighted reciprocal ranks (Cormack et al., SIGIR 2009)."""

from collections.abc import Sequence

# The usual constant, 60, flattens the top so far that a weaker leg can only harm a stronger one.
_CONSTANT = 4
WEIGHTS = {"keyword rank": 1.0, "vector rank": 0.5, "taste rank": 0.5}


def shares(name: str, records: Sequence[bytes]) -> dict[bytes, float]:
    """What one leg adds to each of its films."""
    return {record: WEIGHTS[name] / (_CONSTANT + rank) for rank, record in enumerate(records, start=1)}
