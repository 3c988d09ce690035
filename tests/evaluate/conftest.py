"""A catalogue in which only memory helps: each query's film is a random one of those that match it."""

import csv
import random
from typing import NamedTuple

import pytest
from support import servers
from support.command import on


class Lottery(NamedTuple):
    name: str
    options: list[str]  # that point a command at the index
    films: object
    judgments: object  # the file that the index was trained on
    wanted: dict[str, str]  # query -> id


def _write(path, *rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture
def judgments_file(tmp_path):
    """`judgments_file((query, id, grade), ...)` gives the path."""
    return lambda *rows: _write(tmp_path / "given.csv", ("query", "id", "grade"), *rows)


@pytest.fixture(scope="session")
def lottery(es, run_hybrid, tmp_path_factory):
    rng, folder = random.Random(0), tmp_path_factory.mktemp("lottery")
    words = sorted(
        {"".join(rng.choice("bdfgkmptvz") + rng.choice("aou") for _ in range(4)) for _ in range(160)}
    )
    plots = {f"film {number}": rng.sample(words, 16) for number in range(200)}
    wanted = {word: rng.choice([film for film, plot in plots.items() if word in plot]) for word in words}
    films = _write(
        folder / "films.csv",
        ("id", "title", "plot"),
        *((film, f"Number {at}", " ".join(plot)) for at, (film, plot) in enumerate(plots.items())),
        ("the heist", "Heat", "A thief plans one last robbery."),
        ("功 夫", "功夫", "小混混误闯猪笼城寨。"),
        ("markup", "<script>alert(1)</script> \x1b[31mBold", "A trap."),
    )
    judgments = _write(
        folder / "judgments.csv", ("query", "id", "grade"), *((*it, 1) for it in wanted.items())
    )
    name = servers.unique_name()
    built = run_hybrid("index", films, "--judgments", judgments, *on(name, es))
    assert built.code == 0, built.stderr
    yield Lottery(name, on(name, es), films, judgments, wanted)
    if es:
        servers.delete_indices(es, name)
