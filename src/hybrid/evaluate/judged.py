"""Scores every system on judged queries."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from hybrid.evaluate import metrics
from hybrid.evaluate.baseline import Baseline
from hybrid.evaluate.lift import lift
from hybrid.evaluate.report import Film, JudgedReport, Legs, Miss, System
from hybrid.evaluate.runs import BASELINE, DEPTH, Run, Topic, baseline_run, mode_runs
from hybrid.evaluate.snapshot import Snapshot
from hybrid.evaluate.split import split
from hybrid.evaluate.vectors import vector_runs
from hybrid.schema.dataset import Judged

_FILMS_SHOWN = 3


class Evaluated(NamedTuple):
    report: JudgedReport
    topics: list[Topic]
    runs: list[Run]


def evaluate_judgments(
    snapshot: Snapshot,
    judgments: Sequence[Judged],
    *,
    limit: int | None,
    vectors: bool,
    worst: int,
    seed: int,
    progress: Callable[[str], None],
) -> Evaluated:
    """`judgments` name films by their place in `snapshot.movies`. `worst` is how many misses to list."""
    movies, searcher = snapshot.movies, snapshot.searcher
    test, train, counts, notes = split(judgments, searcher.model.trained_queries, limit, seed)
    if train is not None:
        progress(f"The index was trained on these queries: holding out {len(test):,} and training again")
        searcher = snapshot.retrained(train, progress)
        if unused := [role for role in ("clicks", "ratings") if snapshot.was_built_with(role)]:
            notes.append(f"Unlike the index, that model has not learned from the {' and '.join(unused)}.")
    topics = [Topic(query, {movies[at].id: grade for at, grade in grades.items()}) for query, grades in test]

    progress("Running the baseline")
    runs = [baseline_run(Baseline(movies, searcher.model.analyzer.words), topics)]
    progress("Running the queries in each mode")
    runs += mode_runs(searcher, topics)
    if vectors:
        runs += vector_runs(searcher, movies, topics, snapshot.seed, progress)

    by_name = {run.name: run for run in runs}
    ndcgs = {run.name: _each(metrics.ndcg, run.rankings, topics) for run in runs}
    films = {movie.id: Film(movie.id, movie.title, movie.year) for movie in movies}
    report = JudgedReport(
        queries=counts,
        notes=notes,
        systems=[_system(run, topics, ndcgs) for run in runs],
        legs=_legs(by_name["bm25"], by_name["knn"], topics),
        worst=_misses(by_name["ranked"], topics, ndcgs, films, worst),
        per_query={
            topic.query: {name: scores[at] for name, scores in ndcgs.items()}
            for at, topic in enumerate(topics)
        },
    )
    return Evaluated(report, topics, runs)


def _each(
    metric: Callable[[list[str], dict[str, float]], float], answers: list[list[str]], topics: Sequence[Topic]
) -> list[float]:
    return [metric(answer, topic.grades) for answer, topic in zip(answers, topics, strict=True)]


def _system(run: Run, topics: Sequence[Topic], ndcgs: Mapping[str, list[float]]) -> System:
    def position(ranking: list[str], grades: dict[str, float]) -> float:
        return metrics.mean_position(ranking, grades, len(grades) if run.pools is None else DEPTH)

    return System(
        name=run.name,
        ndcg=fmean(ndcgs[run.name]),
        mrr=fmean(_each(metrics.reciprocal_rank, run.rankings, topics)),
        recall=None if run.pools is None else fmean(_each(metrics.recall, run.pools, topics)),
        mean_position=fmean(_each(position, run.rankings, topics)),
        unanswered=run.rankings.count([]),
        baseline=run.baseline,
        lift=lift(ndcgs[run.name], ndcgs[run.baseline]) if run.baseline else None,
    )


def _legs(bm25: Run, knn: Run, topics: Sequence[Topic]) -> Legs:
    found = Counter(
        (film in by_words, film in by_vector)
        for topic, by_words, by_vector in zip(topics, bm25.pools or [], knn.pools or [], strict=True)
        for film in metrics.relevant(topic.grades)
    )
    return Legs(
        both=found[True, True],
        only_bm25=found[True, False],
        only_knn=found[False, True],
        neither=found[False, False],
    )


def _misses(
    ranked: Run, topics: Sequence[Topic], ndcgs: Mapping[str, list[float]], films: Mapping[str, Film], k: int
) -> list[Miss]:
    """Among equally bad queries, those that the baseline answers best come first: they can be mended."""
    scores, baseline = ndcgs[ranked.name], ndcgs[BASELINE]
    flawed = [at for at, score in enumerate(scores) if score < 1]
    misses = []
    for at in sorted(flawed, key=lambda at: (scores[at], -baseline[at]))[:k]:
        query, grades = topics[at]
        wanted = sorted(metrics.relevant(grades), key=lambda film: (-grades[film], film))[:_FILMS_SHOWN]
        # A film that was added while this ran has no title here.
        found = [films.get(film, Film(film, film, None)) for film in ranked.rankings[at][:_FILMS_SHOWN]]
        misses.append(Miss(query, scores[at], baseline[at], [films[film] for film in wanted], found))
    return misses
