"""One browser, and one server for each store."""

from contextlib import contextmanager

import pytest
from support import servers
from web.browser import BROWSER, launched
from web.page.browsing import DESKTOP, PHONE
from web.page.films import FILMS, POSTERS, RATINGS
from web.serving import ADMIN_KEY, KEY, serving

import hybrid

OWN_OR_POSTERS = ("http://127.0.0.1:", "data:", POSTERS, "https://image.tmdb.org/")


@pytest.fixture(scope="package")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture
def chromium_only():
    if BROWSER != "chromium":
        pytest.skip("It needs Chromium's own protocol.")


def _built(es):
    name = servers.unique_name()
    hybrid.build(FILMS, name, es=es, ratings=RATINGS)
    return name


@contextmanager
def _serving(name, es, folders, key=None):
    log = folders.mktemp("log") / "events.jsonl"
    with serving(name, es, "--events", log, key=key, admin_key=ADMIN_KEY) as server:
        yield server


@pytest.fixture(scope="package")
def site_name():
    return _built(None)


@pytest.fixture(scope="package")
def site(site_name, tmp_path_factory):
    with _serving(site_name, None, tmp_path_factory) as server:
        yield server


@pytest.fixture(scope="package")
def locked_site(site_name, tmp_path_factory):
    with _serving(site_name, None, tmp_path_factory, KEY) as server:
        yield server


@pytest.fixture(scope="package")
def elastic_site(es_url, tmp_path_factory):
    name = _built(es_url)
    with _serving(name, es_url, tmp_path_factory) as server:
        yield server
    servers.delete_indices(es_url, name)


@pytest.fixture(params=["site", pytest.param("elastic_site", marks=pytest.mark.elasticsearch)])
def each_site(request):
    """For what depends on the store's answers."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def screen(request):
    return request.param


@pytest.fixture
def visit(visit):
    """`visit(server, address, **context)`. With `clock`, only the test moves the page's time."""
    elsewhere = []

    def open_page(server, address="", clock=False, **options):
        def prepare(page):
            page.on("request", lambda sent: sent.url.startswith(OWN_OR_POSTERS) or elsewhere.append(sent.url))
            if clock:
                page.clock.install(time=0)
                page.clock.pause_at(3600)

        return visit(f"{server.url}/{address}", prepare, **DESKTOP | options)

    yield open_page
    assert elsewhere == []
