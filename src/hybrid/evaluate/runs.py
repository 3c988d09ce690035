"""Puts the queries to each system, and keeps its answers."""

from collections.abc import Sequence
from typing import NamedTuple

from hybrid.errors import RequestError
from hybrid.evaluate.baseline import Baseline
from hybrid.query.planning.planner import TOPIC
from hybrid.schema.messages import Mode, Request, parse_request
from hybrid.schema.record import stored_fields
from hybrid.search.pipeline import Pipeline
from hybrid.search.searcher import Searcher

DEPTH = 100  # films in a ranking
BASELINE = "rank-bm25"


class Topic(NamedTuple):
    """A query, and the grade of each film judged for it, by id."""

    query: str
    grades: dict[str, float]


class Run(NamedTuple):
    """One system's answers: a list of ids for each query."""

    name: str
    baseline: str | None  # the run that it is compared with
    rankings: list[list[str]]
    pools: list[list[str]] | None  # the candidates it recalled; None if it was handed the judged films


def baseline_run(baseline: Baseline, topics: Sequence[Topic]) -> Run:
    rankings = [baseline.search(topic.query, DEPTH) for topic in topics]
    return Run(BASELINE, None, rankings, rankings)


def mode_runs(searcher: Searcher, topics: Sequence[Topic]) -> list[Run]:
    """Each retriever, fused and ranked, through the same requests that users make."""

    def answers(mode: Mode) -> list[list[str]]:
        return [_search(searcher, topic.query, mode) for topic in topics]

    def pools(mode: Mode, rankings: list[list[str]]) -> list[list[str]]:
        """Those of `ranked` also hold what past queries wanted."""
        requests = (Request(query=topic.query, mode=mode) for topic in topics)
        return [
            [
                stored_fields(record).id
                for record in Pipeline(searcher.model, searcher.reader)
                .retrieve(searcher.plan(request))
                .films.records
            ]
            if found
            else []
            for request, found in zip(requests, rankings, strict=True)
        ]

    bm25, knn, fused, ranked = answers("bm25"), answers("knn"), answers("fused"), answers("ranked")
    return [
        Run("bm25", BASELINE, bm25, [ranking[: TOPIC.text] for ranking in bm25]),
        Run("knn", BASELINE, knn, [ranking[: TOPIC.vector] for ranking in knn]),
        Run("fused", BASELINE, fused, pools("fused", fused)),
        Run("ranked", BASELINE, ranked, pools("ranked", ranked)),
    ]


def _search(searcher: Searcher, query: str, mode: Mode) -> list[str]:
    try:
        request = parse_request({"query": query, "mode": mode, "k": DEPTH})
    except RequestError:
        return []  # a user would be refused too, so it counts as unanswered
    return [hit.id for hit in searcher.search(request).hits]
