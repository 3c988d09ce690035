import json
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
import numpy as np
import pytest
from support.command import on, run

from hybrid.evaluate.inspection import projector


@contextmanager
def tensorboard(folder):
    """A client for the routes that the projector's page calls, on a real TensorBoard."""
    options = ["--logdir", folder, "--host", "127.0.0.1", "--port", "0", "--load_fast", "false"]
    command = [sys.executable, "-m", "tensorboard.main", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://127\S+/", line)))
            base = f"{url}data/plugin/projector/"
            with httpx.Client(base_url=base, timeout=60, trust_env=False) as client:
                yield lambda route, **query: client.get(
                    route, params={"run": ".", **query}
                ).raise_for_status()
        finally:
            process.kill()


def read(folder, kind):
    labels = [line.split("\t") for line in (folder / f"{kind}-labels.tsv").read_text("utf-8").splitlines()]
    return labels[1:], np.loadtxt(folder / f"{kind}.tsv", ndmin=2)


def nearest(names, vectors, name):
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return [names[at] for at in np.argsort(-unit @ unit[names.index(name)])[1:11]]


def test_tensorboard_loads_films_and_words(embedded_sample, tmp_path):
    assert run("export-vectors", tmp_path, "--index", embedded_sample).code == 0
    loaded = {}
    with tensorboard(tmp_path) as get:
        for embedding in get("info").json()["embeddings"]:
            name, shape = embedding["tensorName"], embedding["tensorShape"]
            labels = [line.split("\t")[0] for line in get("metadata", name=name).text.splitlines()[1:]]
            loaded[name] = labels, np.frombuffer(get("tensor", name=name).content, np.float32).reshape(shape)
            assert len(labels) == shape[0]
    assert len(loaded["films"][0]) == 291
    assert "Toy Story 2" in nearest(*loaded["films"], "Toy Story")
    assert "无间道2" in nearest(*loaded["films"], "无间道")
    assert "hank" in nearest(*loaded["words"], "'=tomhanks")


def test_the_vectors_are_those_that_knn_searches(sample_name, sample_index, es, tmp_path, monkeypatch):
    monkeypatch.setattr(projector, "MAX_TOTAL", 100)  # so that the sample takes several rounds
    run("export-vectors", tmp_path, *on(sample_name, es))
    films, film_vectors = read(tmp_path, "films")
    ids = [film[-1] for film in films]
    assert sorted(map(int, ids)) == list(range(1, 292))
    words, word_vectors = read(tmp_path, "words")
    word = word_vectors[[term for term, _ in words].index("ship")]
    best = sample_index.search("ship", mode="knn", k=1).hits[0]
    assert film_vectors[ids.index(best.id)] @ word / np.linalg.norm(word) == pytest.approx(
        best.score, abs=0.01
    )


def test_a_limit_keeps_the_best_known_and_replaces_an_earlier_export(embedded_sample, tmp_path):
    for limit in (50, 5):
        result = run("export-vectors", tmp_path / "new", "--limit", limit, "--index", embedded_sample)
        films, vectors = read(tmp_path / "new", "films")
        assert f"{limit} films and {limit} words" in result.stderr
        assert len(films) == len(vectors) == limit and films[0][0] == "Toy Story"


def test_someone_elses_files_are_never_overwritten(embedded_sample, tmp_path):
    (tmp_path / "films.tsv").write_text("mine")
    for target in (tmp_path, tmp_path / "films.tsv"):
        code, _, stderr = run("export-vectors", target, "--index", embedded_sample)
        assert code == 1 and "empty folder" in stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("films.tsv", "mine")]


def test_a_tab_or_line_break_cannot_shift_the_labels(index_name, tmp_path):
    films = [
        {"id": f"{at}\tx", "title": f"Heat\t{at}\nagain\u2028", "plot": "a bank heist"} for at in range(5)
    ]
    (tmp_path / "films.json").write_text(json.dumps(films))
    run("index", tmp_path / "films.json", "--index", index_name)
    run("export-vectors", tmp_path / "out", "--index", index_name)
    labels, vectors = read(tmp_path / "out", "films")
    assert [len(row) for row in labels] == [5] * len(vectors) == [5] * 5


def test_no_label_is_a_formula_to_a_spreadsheet(index_name, tmp_path):
    titles = ["=1+1", "+1", "-30-", "@home", ' "=cmd"', "Heat = hot"]
    films = [{"id": at, "title": title, "plot": "a bank heist"} for at, title in enumerate(titles)]
    (tmp_path / "films.json").write_text(json.dumps(films))
    run("index", tmp_path / "films.json", "--index", index_name)
    run("export-vectors", tmp_path / "out", "--index", index_name)
    written = {row[0] for row in read(tmp_path / "out", "films")[0]}
    assert written == {"'=1+1", "'+1", "'-30-", "'@home", '\'"=cmd"', "Heat = hot"}
