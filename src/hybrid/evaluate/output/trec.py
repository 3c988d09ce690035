"""Run files and judgments as trec_eval, pytrec_eval and ir_measures read them."""

import math
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from hybrid.evaluate.runs import Run, Topic

QRELS, RUN_SUFFIX = "judgments.qrels", ".run"
_UNSAFE = re.compile(r"[^\w.:~-]")
_SCALES = (1, 10, 100, 1000)


def trec_files(topics: Sequence[Topic], runs: Sequence[Run]) -> Iterator[tuple[str, str]]:
    """The name and the text of each file. A query's id is its own text."""
    yield QRELS, "".join(_qrels(topics))
    for run in runs:
        yield run.name + RUN_SUFFIX, "".join(_run(run, topics))


def _token(text: str) -> str:
    """White space separates the columns, so it is percent-encoded; `urllib.parse.unquote` undoes that."""
    return _UNSAFE.sub(lambda match: quote(match[0], safe=""), text)


def _qrels(topics: Sequence[Topic]) -> Iterator[str]:
    """The format takes whole numbers. Scaling every grade alike changes no measure."""
    grades = {grade for topic in topics for grade in topic.grades.values()}
    scale = next((by for by in _SCALES if all(round(g * by, 9) % 1 == 0 for g in grades)), _SCALES[-1])
    for topic in topics:
        for movie_id, grade in topic.grades.items():
            yield f"{_token(topic.query)} 0 {_token(movie_id)} {math.ceil(round(grade * scale, 9))}\n"


def _run(run: Run, topics: Sequence[Topic]) -> Iterator[str]:
    """trec_eval ignores the rank and breaks ties in its own way, so the score is the rank counted down."""
    for topic, ranking in zip(topics, run.rankings, strict=True):
        query = _token(topic.query)
        for rank, movie_id in enumerate(ranking, 1):
            yield f"{query} Q0 {_token(movie_id)} {rank} {len(ranking) + 1 - rank} {run.name}\n"
