"""A query gets the whole answer or a clear error, and recovers by itself."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from elastic.proxy import failure
from support.servers import free_port

import hybrid
from hybrid.errors import StoreError, UnavailableError
from hybrid.index.info import describe
from hybrid.store.connect import home

SHARD_FAILED = {"_shards": {"total": 2, "successful": 1, "failed": 1}}
SHARD_MISSING = {"_shards": {"total": 2, "successful": 1, "failed": 0}}


def searches(request):
    return request.path.endswith("/_msearch")


def found(index):
    return [hit.id for hit in index.search("robot rocket").hits]


@pytest.mark.parametrize("retriever", [0, 1], ids=["text", "vector"])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (SHARD_FAILED, "1 of 2 shards"),
        (SHARD_MISSING, "1 of 2 shards"),
        ({"timed_out": True}, "timed out"),
        (failure(429, "es_rejected_execution_exception", "queue is full"), "queue is full"),
    ],
)
def test_a_partial_answer_is_an_error(built, proxy, retriever, damage, message):
    def spoil(request):
        status, answer = proxy.forward(request)
        answer["responses"][retriever] |= damage
        return status, answer

    index = built.open()
    whole = found(index)
    proxy.on(searches, spoil)
    with pytest.raises(UnavailableError, match=message):
        found(index)
    proxy.heal()
    assert found(index) == whole


def test_a_real_error_inside_an_msearch_fails_the_command(built, proxy):
    def lengthen_the_vector(request):
        lines = request.lines
        lines[3].get("query", lines[3])["knn"]["query_vector"].append(0.5)
        request.lines = lines
        status, answer = proxy.forward(request)
        assert status == 200
        return status, answer

    proxy.on(searches, lengthen_the_vector)
    result = built.run("query", "robot rocket")
    assert (result.code, result.stdout) == (1, "")
    assert "dimensions" in result.stderr


def test_one_failed_shard_is_asked_again(built, proxy):
    def spoil_once(request):
        proxy.heal()
        return 200, {"responses": [SHARD_FAILED, SHARD_FAILED]}

    whole = found(built.open())
    proxy.on(searches, spoil_once)
    assert found(built.open()) == whole


@pytest.mark.parametrize("damage", [SHARD_FAILED, {"timed_out": True}])
def test_a_partial_list_of_live_updates_is_an_error(built, proxy, damage):
    proxy.on(
        lambda request: request.path.endswith("/_search"),
        lambda request: (200, proxy.forward(request)[1] | damage),
    )
    with pytest.raises(StoreError, match="incomplete"):
        describe(built.store)


def test_a_film_on_a_failed_shard_is_not_called_unknown(built, proxy):
    lost = {"docs": [failure(503, "no_shard_available_action_exception", "no shard")]}
    proxy.on(lambda request: request.path.endswith("/_mget"), lambda request: (200, lost))
    with pytest.raises(UnavailableError, match="no shard"):
        built.open().movie("1")


@pytest.mark.parametrize(
    ("reply", "message"),
    [(None, "Cannot reach"), ((502, b"<h1>Bad Gateway</h1>"), "HTTP 502"), ("silence", "in time")],
)
def test_an_outage_fails_queries_until_it_ends(built, proxy, monkeypatch, reply, message):
    over = threading.Event()
    monkeypatch.setenv("HYBRID_ES_TIMEOUT", "2")
    index = built.open()
    whole = found(index)
    proxy.handle = lambda request: (over.wait() and None) if reply == "silence" else reply
    try:
        with pytest.raises(UnavailableError, match=message):
            found(index)
    finally:
        over.set()
    proxy.heal()
    assert found(index) == whole


@pytest.mark.parametrize("reply", [(200, b"<h1>Welcome</h1>"), (404, b"Not here")])
def test_a_server_that_is_something_else_gets_one_sentence(built, proxy, reply):
    proxy.handle = lambda request: reply
    result = built.run("query", "robot")
    assert result.code == 1
    assert "check the URL" in result.stderr


def test_a_dead_node_in_the_url_is_passed_over(built):
    index = hybrid.open(built.name, es=f"http://127.0.0.1:{free_port()}, {built.es}")
    assert [found(index) for _ in range(3)] == [found(built.open())] * 3


def test_a_kept_connection_that_was_closed_is_not_an_outage(built, proxy):
    """With the other node down, taking this one for dead as well would fail the query."""
    index = hybrid.open(built.name, es=f"http://127.0.0.1:{free_port()}, {built.es}")
    whole = found(index)

    def hang_up_once(request):
        proxy.heal()

    for _ in range(4):
        proxy.on(searches, hang_up_once)
        assert found(index) == whole


def test_threads_never_get_each_others_answers(built):
    index, queries = built.open(), ["robot rocket", "red planet", "harbour"] * 20
    alone = [index.search(query).hits for query in queries]
    with ThreadPoolExecutor(6) as threads:
        assert [response.hits for response in threads.map(index.search, queries)] == alone


def test_a_new_machine_fetches_the_model_once_and_repairs_its_copy(built, proxy, monkeypatch, tmp_path):
    def requests_of_a_query():
        proxy.requests.clear()
        assert built.first("red planet") == "4"
        paths = [request.path for request in proxy.requests]
        # Whether the generation is still live, and the synonyms and rules, are asked by the clock.
        return [path.rpartition("/")[2] for path in paths if "_alias" not in path and "-changes/" not in path]

    monkeypatch.setenv("HYBRID_HOME", str(tmp_path / "elsewhere"))
    assert requests_of_a_query() == ["_mapping", "_mget", "_msearch"]
    assert requests_of_a_query() == ["_mapping", "_msearch"]
    [model] = home().rglob("*.model")
    model.write_bytes(model.read_bytes()[:-64] + b"?" * 64)
    assert requests_of_a_query() == ["_mapping", "_mget", "_msearch"]


def test_a_model_that_arrives_damaged_is_never_used(built, proxy, monkeypatch, tmp_path):
    def spoil(request):
        status, answer = proxy.forward(request)
        source = answer["docs"][0]["_source"]
        source["data"] = source["data"][:-8] + "AAAA////"
        return status, answer

    monkeypatch.setenv("HYBRID_HOME", str(tmp_path / "elsewhere"))
    proxy.on(lambda request: request.path.endswith("/_mget"), spoil)
    with pytest.raises(StoreError, match="damaged"):
        built.first("red planet")
    proxy.heal()
    assert built.first("red planet") == "4"
