"""Writes the HTML report and the TREC files."""

from collections.abc import Sequence
from pathlib import Path

from hybrid.errors import RequestError
from hybrid.evaluate.evaluation import Evaluation
from hybrid.evaluate.output.page import render
from hybrid.evaluate.output.trec import QRELS, RUN_SUFFIX, trec_files


def prepare(html: Path | None, trec: Path | None, inputs: Sequence[Path]) -> None:
    """Fails before the work, rather than after it, if the files cannot or must not be written."""
    targets = [html] if html else []
    if trec:
        targets += [trec / QRELS, *trec.glob(f"*{RUN_SUFFIX}")]
    for target in targets:
        if target.exists() and any(source.exists() and source.samefile(target) for source in inputs):
            raise RequestError(f"{target} is being read and would be overwritten: write somewhere else.")
        target.parent.mkdir(parents=True, exist_ok=True)


def write(evaluation: Evaluation, html: Path | None, trec: Path | None) -> None:
    if html:
        html.write_text(render(evaluation.report), "utf-8")
    if trec:
        for name, text in trec_files(evaluation.topics, evaluation.runs):
            (trec / name).write_text(text, "utf-8", newline="\n")
