"""The server itself dies or runs out of disk."""

import time
from contextlib import closing

import pytest
from elastic.nodes import node
from elastic.proxy import Proxy
from index.library import NEWCOMER, Library
from support import servers

from hybrid.errors import UnavailableError

pytestmark = [pytest.mark.own_server, pytest.mark.elasticsearch, pytest.mark.slow]

WATERMARKS = [
    f"cluster.routing.allocation.disk.watermark.{level}" for level in ("low", "high", "flood_stage")
]
ENFORCED = "cluster.routing.allocation.disk.threshold_enabled"


@pytest.fixture(scope="module")
def server():
    with node({"cluster.info.update.interval": "10s"}) as server:
        server.start()
        server.wait()
        yield server


@pytest.fixture
def proxy(server):
    with closing(Proxy(server.url)) as proxy:
        yield proxy


@pytest.fixture
def library(proxy, tmp_path):
    library = Library(servers.unique_name(), proxy.url, tmp_path)
    library.build()
    library.upsert(NEWCOMER)
    return library


def assert_the_next_run_succeeds_and_cleans_up(library):
    previous = library.store.live().name
    summary = library.build({"1": "Edited"})
    assert (library.titles()["1"], summary.updates_kept) == ("Edited", 1)
    assert library.stored_generations() == {previous, summary.generation}


def test_a_restart_in_mid_bulk(server, proxy, library):
    def die_halfway(request):
        request.lines = request.lines[:4]
        proxy.forward(request)
        server.kill()

    index, before = library.open(), library.titles()
    proxy.on(lambda request: request.writes_films, die_halfway)
    with pytest.raises(UnavailableError):
        library.build({"1": "Edited"})
    with pytest.raises(UnavailableError):
        index.search("quillifer")

    proxy.heal()
    server.start()
    server.wait()
    assert index.search("quillifer").hits[0].id == "new"
    assert library.titles() == before
    assert len(library.stored_generations()) == 2
    assert_the_next_run_succeeds_and_cleans_up(library)


def test_a_disk_that_fills_up_during_a_build(server, proxy, library, monkeypatch):
    def set_disk(full):
        """The server's own disk monitor blocks writes, once it needs more free space than any disk has."""
        settings = dict.fromkeys(WATERMARKS, "900pb" if full else None) | {ENFORCED: True if full else None}
        client.cluster.put_settings(persistent=settings)
        deadline = time.monotonic() + 90
        while bool(client.cluster.state(metric="blocks")["blocks"]) != full:
            assert time.monotonic() < deadline
            time.sleep(0.2)

    def fill_the_disk(request):
        proxy.heal()
        set_disk(full=True)
        return proxy.forward(request)

    monkeypatch.setattr("hybrid.store.elastic.bulk._FIRST_PAUSE", 0.001)
    before = library.titles()
    with servers.client(server.url) as client:
        proxy.on(lambda request: request.writes_films, fill_the_disk)
        for command in (["index", library.catalogue({"1": "Edited"})], ["delete", "1"]):
            result = library.run(*command)
            assert result.code == 1
            assert "out of disk space" in result.stderr
        assert library.titles() == before
        assert len(library.stored_generations()) == 1  # the failed build gave its space back
        set_disk(full=False)
    assert_the_next_run_succeeds_and_cleans_up(library)
