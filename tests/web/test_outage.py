"""Elasticsearch goes away and comes back. The real server stays up; a proxy in front of it fails."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from elastic.proxy import Proxy
from web.serving import eventually, ids, serving, write_catalogue


def assert_unavailable(server, cause):
    eventually(lambda: cause in server.http.get("/search?q=harbour").json().get("error", ""))
    for path in ("/search?q=harbour", "/suggest?q=har", "/movies/1", "/movies/1/similar"):
        answer = server.http.get(path)
        assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1")
    eventually(lambda: server.http.get("/health").status_code == 503)
    assert "hybrid_index_up 0" in server.http.get("/metrics").text
    assert server.http.post("/events", json={"query": "", "shown": ["1"], "clicked": []}).status_code == 204


def assert_recovers(server):
    eventually(lambda: server.http.get("/health").status_code == 200)
    assert ids(server.http.get("/search?q=harbour+lights"))[0] == "1"


def hang_up(request):
    return None


def test_it_answers_503_through_an_outage_and_recovers(es_url, index_name, run_hybrid, tmp_path):
    proxy, thawed = Proxy(es_url), threading.Event()
    proxy.handle = hang_up
    with closing(proxy), serving(index_name, proxy.url) as server:
        assert_unavailable(server, "Cannot reach")
        proxy.heal()
        assert_unavailable(server, "hybrid index")
        assert run_hybrid("index", write_catalogue(tmp_path), "--index", index_name, "--es", es_url).code == 0
        assert_recovers(server)

        proxy.handle = hang_up
        assert_unavailable(server, "Cannot reach")
        proxy.heal()
        assert_recovers(server)

        # Frozen, with more callers than there are threads. None waits for the client's own time-out,
        # which would give another message.
        proxy.handle = lambda request: thawed.wait(60) and proxy.forward(request)
        with ThreadPoolExecutor(50) as pool:
            answers = list(pool.map(server.http.get, ["/search?q=harbour"] * 50))
        assert all("stopped answering" in answer.json()["error"] for answer in answers)
        assert_unavailable(server, "stopped answering")
        thawed.set()
        assert_recovers(server)
