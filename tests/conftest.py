"""Fixtures for every area. Tests that use a server are marked `elasticsearch`, for `pytest -m`."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import ROOT, command, servers, unavailable

import hybrid
from hybrid import sample

STORES = [pytest.param("embedded"), pytest.param("elastic", marks=pytest.mark.elasticsearch)]


def pytest_addoption(parser):
    parser.addoption("--containers", action="store_true", help="run only the tests that need a Docker engine")


def pytest_configure(config):
    """The workers of pytest-xdist share one server, which outlives them all."""
    run = ExitStack()
    run.enter_context(servers.one_run())
    config.add_cleanup(run.close)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    wanted = config.getoption("containers")
    items[:] = [item for item in items if bool(item.get_closest_marker("containers")) == wanted]
    for item in items:
        if "es_url" in item.fixturenames:
            item.add_marker("elasticsearch")
        if "shared" in item.fixturenames:
            item.add_marker("public_data")
        item.add_marker(pytest.mark.xdist_group(_group(item)))
    yield
    if hasattr(config, "workerinput"):
        items.sort(key=lambda item: not _is_long(item))  # or one worker would end the run alone


def _is_long(item):
    return any(item.get_closest_marker(name) for name in ("own_server", "public_data"))


def _group(item):
    """The tests that share fixtures go to one worker, so that those are built once."""
    by_folder = item.path.with_name("conftest.py").exists() and not _is_long(item)
    store = "elastic" if item.get_closest_marker("elasticsearch") else "embedded"
    return "-".join([item.path.parent.name, *([] if by_folder else [item.path.stem]), store])


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """Keep the tests away from the developer's own indexes, server and credentials."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("HYBRID_") and not name.startswith("HYBRID_TEST_"):
                patch.delenv(name)
        home = tmp_path_factory.mktemp("home")
        patch.setenv("HYBRID_HOME", str(home))
        patch.setenv("HYBRID_ENCODER", "none")  # a test of the pretrained model asks for it
        yield home


@pytest.fixture(scope="session")
def es_url():
    with servers.any_server() as url:
        yield url


@pytest.fixture(scope="session", params=STORES)
def es(request):
    """Runs a test on both stores: None for the embedded one, then the server's URL."""
    return request.getfixturevalue("es_url") if request.param == "elastic" else None


@pytest.fixture
def index_name(request):
    """A name no other test uses. What is made under it on the server is removed afterwards."""
    name = servers.unique_name()
    source = next((source for source in ("es_url", "es") if source in request.fixturenames), None)
    url = source and request.getfixturevalue(source)
    yield name
    if url:
        servers.delete_indices(url, name)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and relevance suites, which is no part of the repository."""
    folder = Path(os.environ.get("HYBRID_TEST_SHARED", ROOT.parent / "shared"))
    if not (folder / "data").is_dir():
        unavailable(f"No public data in {folder}: set HYBRID_TEST_SHARED to the folder that holds data/.")
    return folder.resolve()


@pytest.fixture(scope="session")
def run_hybrid():
    """`run_hybrid(*args, stdin="")` gives `code`, `stdout` and `stderr`."""
    return command.run


def _index_sample(es):
    name = servers.unique_name()
    files = [sample.FILMS, "--ratings", sample.RATINGS, "--judgments", sample.JUDGMENTS]
    built = command.run("index", *files, *command.on(name, es))
    assert built.code == 0, built.stderr
    return name


@pytest.fixture(scope="session")
def embedded_sample():
    return _index_sample(None)


@pytest.fixture(scope="session")
def elastic_sample(es_url):
    name = _index_sample(es_url)
    yield name
    servers.delete_indices(es_url, name)


@pytest.fixture(scope="session")
def sample_name(request, es):
    """The name of an index of the demo's sample, built once on each store. Tests must not change it."""
    return request.getfixturevalue("elastic_sample" if es else "embedded_sample")


@pytest.fixture(scope="session")
def sample_index(sample_name, es):
    return hybrid.open(sample_name, es=es)
