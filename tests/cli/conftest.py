import functools

import pytest
from support.command import on, run


@pytest.fixture
def on_sample(sample_name, es):
    """Runs a command on the sample, on each store."""
    return lambda *args, **options: run(*args, *on(sample_name, es), **options)


@pytest.fixture
def query(embedded_sample):
    """Runs `hybrid query` on the embedded sample, for what does not depend on the store."""
    return functools.partial(run, "query", "--index", embedded_sample)


@pytest.fixture
def on_own(index_name, es):
    """Runs a command on an index that the test may change, on each store."""
    return lambda *args: run(*args, *on(index_name, es))


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write
