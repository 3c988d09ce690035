"""`hybrid eval --ratings`: train on the earlier ratings, and look for the films that people liked later."""

from collections.abc import Callable

import msgspec
from threadpoolctl import threadpool_limits

from hybrid.evaluate.ratings.ranking import RankingTable, compare_rankings
from hybrid.evaluate.ratings.similar import SimilarTable, compare_ideas
from hybrid.evaluate.ratings.split import split_by_time
from hybrid.schema.dataset import Dataset
from hybrid.training.train import train


class RatingsReport(msgspec.Struct):
    trained_on: int  # ratings
    held_out: int
    timed: bool  # if not, the ratings had no times, and a later line stood for a later rating
    ranking: RankingTable
    similar: SimilarTable


def evaluate_ratings(
    dataset: Dataset,
    *,
    vectors: str = "fused",
    seed: int = 0,
    progress: Callable[[str], None] = lambda step: None,
) -> RatingsReport:
    """Trains a model of its own, which sees nothing that is scored. Too few ratings raise InputError."""
    split = split_by_time(dataset, seed)
    trained = train(split.dataset, vectors=vectors, seed=seed, progress=progress)
    with threadpool_limits(1):
        progress("Searching for the later likes")
        ranking = compare_rankings(trained, split.ratings, split.cases, seed)
        progress("Learning similar films with and without each idea")
        similar = compare_ideas(trained, split, seed)
    return RatingsReport(
        len(split.ratings.users), split.held_out, bool(split.ratings.times.any()), ranking, similar
    )
