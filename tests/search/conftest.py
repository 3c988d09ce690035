import json

import pytest
from support.command import on

import hybrid


@pytest.fixture
def build(run_hybrid, tmp_path, index_name, es):
    """`build(films, *options)` indexes a list of dicts on the store under test."""

    def index(films, *options):
        catalogue = tmp_path / "films.jsonl"
        catalogue.write_text("".join(json.dumps(film) + "\n" for film in films))
        built = run_hybrid("index", catalogue, *options, *on(index_name, es))
        assert built.code == 0, built.stderr
        return hybrid.open(index_name, es=es)

    return index
