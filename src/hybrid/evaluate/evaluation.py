"""From an index and the user's files to a report. Nothing here changes the index."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from hybrid.api.index import Index
from hybrid.errors import StoreError
from hybrid.evaluate.judged import evaluate_judgments
from hybrid.evaluate.ratings.evaluation import evaluate_ratings
from hybrid.evaluate.report import Report
from hybrid.evaluate.runs import Run, Topic
from hybrid.evaluate.snapshot import Snapshot
from hybrid.ingest.load import load_judgments, load_ratings
from hybrid.schema.dataset import FileReport
from hybrid.store.protocol import GenerationGoneError


class Evaluation(NamedTuple):
    report: Report
    files: list[FileReport]
    topics: list[Topic]
    runs: list[Run]


def evaluate_index(
    index: Index,
    name: str,
    *,
    judgments: Path | None,
    ratings: Path | None,
    fields: Mapping[str, str],
    limit: int | None,
    vectors: bool,
    worst: int,
    seed: int,
    progress: Callable[[str], None],
) -> Evaluation:
    try:
        progress("Reading the index and the files")
        snapshot = Snapshot.of(index)
        # Both files are read first, so that a fault in the second does not waste the work on the first.
        judged = load_judgments(judgments, snapshot.movies, fields) if judgments else None
        rated = load_ratings(ratings, snapshot.movies, fields) if ratings else None
        report = Report(name, snapshot.generation.name, len(snapshot.movies), seed)
        topics: list[Topic] = []
        runs: list[Run] = []
        if judged:
            report.judgments, topics, runs = evaluate_judgments(
                snapshot, judged[0], limit=limit, vectors=vectors, worst=worst, seed=seed, progress=progress
            )
        if rated:
            dataset = snapshot.with_ratings(rated[0])
            report.ratings = evaluate_ratings(dataset, vectors=snapshot.vectors, seed=seed, progress=progress)
    except GenerationGoneError as error:
        raise StoreError("The index was rebuilt while it was being evaluated: run this again.") from error
    return Evaluation(report, [read[1] for read in (judged, rated) if read], topics, runs)
