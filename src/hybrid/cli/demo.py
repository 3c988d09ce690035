"""`hybrid demo`."""

import os
import shlex
import sys
from pathlib import Path
from shutil import which
from typing import TYPE_CHECKING, Any

import hybrid
from hybrid import sample
from hybrid.cli.options import EsUrl, IndexName
from hybrid.cli.results import hit_lines
from hybrid.cli.steps import steps
from hybrid.cli.terminal import say, show
from hybrid.errors import StoreError

if TYPE_CHECKING:
    from hybrid.store.protocol import Store

DEMO_INDEX = "demo"

# What each step shows, its command, its text and its options.
TOUR: list[tuple[str, str, str, dict[str, Any]]] = [
    ("A mood and a theme", "query", "funny time travel", {}),
    ("A decade, a person and a genre", "query", "90s tom hanks comedy", {}),
    ("A misspelt title", "query", "the matirx", {}),
    ("Chinese: a person and a genre", "query", "周星驰的喜剧片", {}),
    ("Pinyin", "query", "wujiandao", {}),
    ("For a viewer who loves horror", "query", "sci-fi", {"user": "1"}),
    ("The same for one who loves cartoons", "query", "sci-fi", {"user": "2"}),
    ("Similar films", "similar", "Heat", {}),
    ("Why a film ranks where it does", "query", "heist", {"k": 1, "explain": True}),
]


def demo(name: IndexName = DEMO_INDEX, es: EsUrl = None) -> None:
    """Index the bundled sample and show what the product does."""
    from hybrid.index.build import build
    from hybrid.index.options import Options

    index = hybrid.open(name, es=es)
    _check_free(index.store, name)
    say("Indexing the sample: model-written films, with synthetic ratings.")
    inputs = Options(sample.FILMS, ratings=sample.RATINGS, judgments=sample.JUDGMENTS)
    with steps() as progress:
        build(index.store, inputs, progress=progress)

    for heading, command, text, options in TOUR:
        ask = index.search if command == "query" else index.similar
        response = ask(text, **{"k": 3} | options)
        show("", f"# {heading}", f"$ hybrid {shlex.join([command, text, *_arguments(options)])}")
        if response.corrected:
            show(f'Showing results for "{response.corrected}".')
        show(*hit_lines(response.hits))

    program, where = _program(), f"--index {shlex.quote(name)}{' --es URL' if es else ''}"
    show(
        "",
        "# Your turn",
        f"{program} query 'space adventure' {where}",
        f"{program} serve {where}",
        f"{program} index YOUR_FILMS.csv",
    )


def _check_free(store: Store, name: str) -> None:
    """The demo replaces an earlier demo, and nothing else."""
    from hybrid.ingest.load import load_dataset

    if found := store.found():
        files = load_dataset(sample.FILMS, ratings=sample.RATINGS, judgments=sample.JUDGMENTS).files
        ours = [(file.name, file.rows) for file in files]
        if any([(file["name"], file["rows"]) for file in each.about["files"]] != ours for each in found):
            raise StoreError(
                f'The index "{name}" holds other films: give the demo its own with --index NAME.'
            )


def _arguments(options: dict[str, Any]) -> list[str]:
    words = []
    for option, value in options.items():
        words.append(f"-{option}" if len(option) == 1 else f"--{option}")
        words += [] if value is True else [str(value)]
    return words


def _program() -> str:
    """What to type for `hybrid`, whose virtual environment may not be active."""
    beside = Path(sys.executable).with_name("hybrid")
    return "hybrid" if which("hybrid") or not beside.exists() else shlex.quote(os.path.relpath(beside))
