"""What stands between a client and a hosted cluster: gateways, their limits, and compression."""

from base64 import b64encode

import pytest
from elastic.proxy import failure
from support import servers

import hybrid
from hybrid.errors import StoreError, UnavailableError
from hybrid.store.elastic import bulk
from hybrid.store.elastic.cluster import Cluster
from hybrid.store.elastic.connection import node_configs
from hybrid.store.elastic.indices import Indices
from hybrid.store.elastic.names import Names

DOCUMENTS = {str(number): {"text": "x" * 200} for number in range(40)}


class Scratch:
    """An empty index of the product's, behind the proxy."""

    def __init__(self, name, url, client):
        self.client, self.name = client, Names(name).films("000001-scratch")
        self.indices = Indices(Cluster(url), Names(name))
        self.indices.create(self.name, {"settings": {"number_of_replicas": 0}, "mappings": {}})

    def write(self, ids=DOCUMENTS):
        actions = (bulk.put(self.name, name, DOCUMENTS[name]) for name in ids)
        bulk.send(self.indices.cluster, actions, refresh=True)

    def count(self):
        return self.client.count(index=self.name)["count"]

    def finish_two_segments(self):
        self.write(["1"])
        self.write(["2"])
        self.indices.finish(self.name, 2, {})
        return self.client.indices.stats(index=self.name)["_all"]["primaries"]["segments"]["count"]


@pytest.fixture
def scratch(index_name, proxy, client, monkeypatch):
    monkeypatch.setattr(bulk, "_FIRST_PAUSE", 0.001)
    return Scratch(index_name, proxy.url, client)


def to(endpoint):
    return lambda request: request.path.endswith(f"/{endpoint}")


def in_turn(proxy, *replies):
    """A handler that gives these replies, and then forwards."""
    left = list(replies)
    return lambda request: left.pop(0) if left else proxy.forward(request)


@pytest.mark.parametrize("status", [429, 502, 503, 504])
def test_a_bulk_request_outlasts_a_busy_gateway(scratch, proxy, status):
    proxy.on(to("_bulk"), in_turn(proxy, *[(status, b"<h1>Busy</h1>")] * 6))
    scratch.write()
    assert scratch.count() == len(DOCUMENTS)
    proxy.on(to("_bulk"), lambda request: (status, b"<h1>Busy</h1>"))
    with pytest.raises(UnavailableError, match=str(status)):
        scratch.write()


def test_only_the_documents_whose_shard_was_away_are_sent_again(scratch, proxy):
    def lose_the_last(request):
        proxy.heal()
        request.lines = request.lines[:-2]
        status, answer = proxy.forward(request)
        answer["items"].append({"index": failure(503, "unavailable_shards_exception", "not active")})
        return status, answer

    proxy.on(to("_bulk"), lose_the_last)
    scratch.write()
    assert scratch.count() == len(DOCUMENTS)
    assert len(proxy.requests[-1].lines) == 2


def test_a_request_that_is_too_large_is_split(scratch, proxy):
    proxy.on(lambda request: len(request.body) > 2000, lambda request: (413, b"<h1>Too large</h1>"))
    scratch.write()
    assert scratch.count() == len(DOCUMENTS)
    proxy.requests.clear()
    scratch.write()
    assert max(len(request.body) for request in proxy.requests) <= 2000  # the limit is remembered

    proxy.on(to("_bulk"), lambda request: (413, b""))
    with pytest.raises(StoreError, match=r"one document of .* too large"):
        scratch.write()


def test_a_write_on_a_closed_connection_is_not_an_outage(index_name, proxy, client):
    """With the other node down, taking this one for dead as well would fail the write."""
    scratch = Scratch(index_name, f"http://127.0.0.1:{servers.free_port()},{proxy.url}", client)
    for name in "1234":
        proxy.on(to("_bulk"), in_turn(proxy, None))
        scratch.write([name])
    assert scratch.count() == 4


def test_no_request_waits_for_the_merge(scratch, proxy):
    assert scratch.finish_two_segments() == 1
    [merge] = filter(to("_forcemerge"), proxy.requests)
    assert "wait_for_completion=false" in merge.target


def test_a_merge_that_was_lost_is_asked_for_again(scratch, proxy, monkeypatch):
    monkeypatch.setattr("hybrid.store.elastic.indices._IDLE_SECONDS", 0.2)
    proxy.on(to("_forcemerge"), in_turn(proxy, (200, {"task": "lost:1"})))
    assert scratch.finish_two_segments() == 1


def test_a_merge_that_never_starts_is_given_up(scratch, proxy, monkeypatch):
    monkeypatch.setattr("hybrid.store.elastic.indices._IDLE_SECONDS", 0)
    monkeypatch.setattr("hybrid.store.elastic.indices._MERGE_REQUESTS", 2)
    proxy.on(to("_forcemerge"), lambda request: (200, {"task": "lost:1"}))
    with pytest.raises(UnavailableError, match="does not start to merge"):
        scratch.finish_two_segments()


@pytest.mark.parametrize("endpoint", ["_flush", "_refresh"])
def test_a_shard_that_fails_inside_a_success_fails_the_build(scratch, proxy, endpoint):
    failures = [{"reason": {"type": "i_o_exception", "reason": "bad sector"}}]
    shards = {"total": 2, "successful": 1, "failed": 1, "failures": failures}
    proxy.on(to(endpoint), lambda request: (200, {"_shards": shards}))
    with pytest.raises(UnavailableError, match="bad sector"):
        scratch.finish_two_segments()


def test_serverless_is_refused_by_name(library, proxy):
    reason = "Settings [index.number_of_shards] are not available when running in serverless mode"
    refusal = 400, failure(400, "illegal_argument_exception", reason)
    proxy.on(lambda request: request.method == "PUT", lambda request: refusal)
    with pytest.raises(StoreError, match=r"Serverless project.*Elastic Cloud Hosted"):
        library.build()


def test_compression_and_a_proxy_change_no_answer(built, proxy, monkeypatch):
    plain = built.open().search("robot rocket").hits
    proxy.requests.clear()
    monkeypatch.setenv("HYBRID_ES_COMPRESS", "true")
    monkeypatch.setenv("HYBRID_ES_PROXY", proxy.url)
    behind = f"127.0.0.1:{servers.free_port()}"  # nothing listens there, so only the proxy can answer
    assert hybrid.open(built.name, es=f"http://{behind}").search("robot rocket").hits == plain
    [search] = filter(to("_msearch"), proxy.requests)
    assert (search.headers["host"], search.headers["content-encoding"]) == (behind, "gzip")


@pytest.mark.parametrize(("domain", "port"), [("eu.example.test", 443), ("eu.example.test:9243", 9243)])
def test_a_cloud_id_names_one_compressed_https_node(domain, port):
    [node] = node_configs(f"My films:{b64encode(f'{domain}$search$kibana'.encode()).decode()}")
    assert (node.scheme, node.host, node.port) == ("https", "search.eu.example.test", port)
    assert node.http_compress
