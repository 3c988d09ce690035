"""What an evaluation found. This is the shape of `hybrid eval --json`."""

from msgspec import Struct

from hybrid.evaluate.lift import Lift
from hybrid.evaluate.ratings.evaluation import RatingsReport
from hybrid.evaluate.split import Counts


class System(Struct):
    """Means over the queries. An unanswered query counts as zero."""

    name: str
    ndcg: float  # at 10
    mrr: float
    recall: float | None  # of the pool; None for a system that only orders the judged films
    mean_position: float
    unanswered: int
    baseline: str | None
    lift: Lift | None  # in nDCG, over `baseline`


class Legs(Struct):
    """The relevant films of all queries, by which recall leg found them."""

    both: int
    only_bm25: int
    only_knn: int
    neither: int


class Film(Struct):
    id: str
    title: str
    year: int | None

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title


class Miss(Struct):
    query: str
    ndcg: float
    baseline_ndcg: float
    wanted: list[Film]  # the best graded
    found: list[Film]  # the first hits


class JudgedReport(Struct):
    queries: Counts
    notes: list[str]  # how the queries were chosen
    systems: list[System]
    legs: Legs
    worst: list[Miss]
    per_query: dict[str, dict[str, float]]  # query -> system -> nDCG@10


class Report(Struct):
    index: str
    generation: str
    films: int
    seed: int
    judgments: JudgedReport | None = None
    ratings: RatingsReport | None = None
