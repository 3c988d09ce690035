"""Scores of the candidates, as one number a film and as named parts that add up to it."""

from collections.abc import Callable

from msgspec import Struct

from hybrid.schema.arrays import Floats


class Scored(Struct, frozen=True):
    scores: Floats
    parts: Callable[[int], list[tuple[str, float]]]  # for one film; worked out only when asked for

    def plus(self, other: Scored) -> Scored:
        return Scored(self.scores + other.scores, lambda film: self.parts(film) + other.parts(film))


def named(name: str, scores: Floats) -> Scored:
    return Scored(scores, lambda film: [(name, float(scores[film]))])
