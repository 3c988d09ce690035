"""The server as a process: starting, stopping, several workers, and an index that changes under it."""

import json
import os
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse

import pytest
from prometheus_client.parser import text_string_to_metric_families
from support.command import on
from web.serving import FILMS, eventually, ids, serving, write_catalogue


def metric(server, name, **labels):
    text = server.http.get("/metrics", headers={"Connection": "close"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return sum(
        sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()
    )


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.http.base_url.port)) == 0


def test_it_listens_on_loopback_and_logs_under_the_home_folder(server, scratch_home, small_name):
    assert server.url.startswith("http://127.0.0.1:")
    assert server.log == scratch_home / f"{small_name}.events.jsonl"


@pytest.mark.parametrize("ending", ["keep-alive", "close", "half-close"])
def test_requests_that_arrive_together_each_get_their_whole_answer(server, ending):
    films, address = FILMS[4:12], ("127.0.0.1", server.http.base_url.port)
    header = "Connection: close\r\n" if ending == "close" else ""
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.create_connection(address, timeout=30)) for _ in films]
        server.process.send_signal(signal.SIGSTOP)  # so that it finds them all waiting
        try:
            for client, film in zip(clients, films, strict=True):
                query = film["title"].replace(" ", "+")
                client.sendall(f"GET /search?q={query} HTTP/1.1\r\nHost: localhost\r\n{header}\r\n".encode())
                if ending == "half-close":
                    client.shutdown(socket.SHUT_WR)
        finally:
            server.process.send_signal(signal.SIGCONT)
        for client, film in zip(clients, films, strict=True):
            with HTTPResponse(client) as answer:
                answer.begin()
                assert json.load(answer)["hits"][0]["id"] == film["id"]


def test_what_keeps_it_from_starting_is_said_in_a_sentence(run_hybrid, server, small_name, tmp_path):
    for options, advice in [
        (["--index", "never-built"], "hybrid index"),
        (["--index", small_name, "--port", server.http.base_url.port], "another --port"),
        (["--index", small_name, "--events", tmp_path], "--events FILE"),
    ]:
        result = run_hybrid("serve", *options)
        assert (result.code, result.stderr.count("\n")) == (1, 1)
        assert advice in result.stderr


@pytest.mark.parametrize("workers", [1, 2])
def test_metrics_count_every_workers_requests_and_ctrl_c_stops_them(small_name, workers, tmp_path):
    with serving(small_name, None, "--workers", workers, "--events", tmp_path / "log") as server:
        scratch = server.stderr.parent
        searches = 0

        def every_worker_has_searched():
            nonlocal searches
            searches += 8
            with ThreadPoolExecutor(8) as pool:
                list(
                    pool.map(
                        lambda path: server.http.get(path, headers={"Connection": "close"}), ["/search"] * 8
                    )
                )
            return workers == 1 or len(list(scratch.glob("hybrid-metrics-*/histogram_*"))) == workers

        eventually(every_worker_has_searched)
        server.http.get("/search?q=qzxvqzxv")
        server.http.get("/movies/nope")
        server.http.post("/events", json={"query": "", "shown": ["1"], "clicked": []})
        requests = "hybrid_request_duration_seconds_count"
        assert metric(server, requests, route="/search", status="200") == searches + 1
        assert metric(server, requests, route="/movies/{id}", status="404") == 1
        for name in ("hybrid_empty_searches_total", "hybrid_events_total", "hybrid_index_up"):
            assert metric(server, name) == 1

        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait() == 0
        assert list(scratch.iterdir()) == [server.stderr]


def test_workers_do_not_outlive_a_killed_server(small_name):
    with serving(small_name, None, "--workers", 2) as server:
        server.process.kill()
        eventually(lambda: not is_listening(server))


@contextmanager
def under_load(server, paths):
    """Ask for each path over and over, in parallel. A failure or an empty answer fails the test."""
    done = threading.Event()

    def ask(path):
        answers = 0
        while not done.wait(0.005):
            assert ids(server.http.get(path))
            answers += 1
        return answers

    with ThreadPoolExecutor(len(paths)) as pool:
        clients = [pool.submit(ask, path) for path in paths]
        try:
            yield
        finally:
            done.set()
        assert all(client.result() for client in clients)


def test_no_request_fails_while_the_index_changes(es, index_name, run_hybrid, tmp_path):
    def change(*command):
        result = run_hybrid(*command, *on(index_name, es))
        assert result.code == 0, result.stderr

    def is_served(title):
        return title in [
            hit["title"] for hit in server.http.get("/search", params={"q": title}).json()["hits"]
        ]

    change("index", write_catalogue(tmp_path))
    paths = ["/search?q=harbour&facets=true", "/search?details=true", "/suggest?q=har", "/movies/3/similar"]
    with serving(index_name, es) as server, under_load(server, paths):
        # By the second, the generation that the server started with has been cleaned up.
        for size, title in enumerate(["Marmot", "Wombat"]):
            change("index", write_catalogue(tmp_path, [{"id": "new", "title": title}, *FILMS[size:]]))
            eventually(lambda title=title: is_served(title))
        change("upsert", write_catalogue(tmp_path, [{"id": "live", "title": "Ocelot"}]))
        eventually(lambda: is_served("Ocelot"))
        change("rollback")
        eventually(lambda: is_served("Marmot"))


def test_it_does_not_start_on_a_damaged_index(run_hybrid, small_name, scratch_home, index_name):
    folder = next(scratch_home.rglob(small_name))
    copy = shutil.copytree(folder, folder.with_name(index_name))
    (films,) = copy.rglob("films")
    content = bytearray(films.read_bytes())
    content[len(content) // 2] ^= 1
    films.write_bytes(content)
    result = run_hybrid("serve", "--index", index_name, "--events", scratch_home)
    assert (result.code, "damaged" in result.stderr) == (1, True), result.stderr
