"""Writes that are refused, cut off or overtaken."""

import os
import signal
import threading
from types import SimpleNamespace

import pytest
from elastic.proxy import failure
from index import children
from index.library import FILMS, NEWCOMER, PROCESSES, finish, start

from hybrid.errors import StoreError, UnavailableError
from hybrid.index.info import describe
from hybrid.schema.movie import Movie

BUSY = failure(429, "es_rejected_execution_exception", "rejected execution of coordinating operation")


@pytest.fixture
def pauses(monkeypatch):
    """The back-off's pauses are noted instead of taken."""
    pauses = []
    monkeypatch.setattr("hybrid.store.elastic.bulk.time", SimpleNamespace(sleep=pauses.append))
    return pauses


def test_a_busy_server_gets_every_film_after_growing_pauses(library, proxy, pauses):
    def take_only_the_first(request):
        if not pauses:
            return 429, BUSY
        lines = request.lines
        request.lines = lines[:2]
        status, answer = proxy.forward(request)
        answer["items"] += [{"index": action["index"] | BUSY} for action in lines[2::2]]
        return status, answer

    proxy.on(lambda request: request.writes_films, take_only_the_first)
    library.build()
    assert set(library.titles()) == set(FILMS)
    assert pauses == [0.25, 0.5, 1, 2, 4, 8]


def test_a_server_that_stays_busy_fails_the_run(built, proxy, pauses):
    proxy.on(lambda request: request.writes_films, lambda request: (429, BUSY))
    with pytest.raises(UnavailableError, match="try again later"):
        built.upsert(NEWCOMER)
    assert 10 < sum(pauses) < 60


def test_a_rejected_film_fails_the_run_and_is_named(built, proxy):
    def spoil_a_year(request):
        request.lines = [line | {"year": "soon"} if line.get("id") == "5" else line for line in request.lines]
        return proxy.forward(request)

    live = built.store.live().name
    proxy.on(lambda request: request.writes_films, spoil_a_year)
    result = built.run("index", built.catalogue({"1": "Edited"}))
    assert result.code == 1
    assert "id '5'" in result.stderr and "soon" in result.stderr
    assert built.stored_generations() == {live}
    assert built.titles()["1"] == "Harbour Lights"


def kill_at(proxy, matches, library, *action):
    """Run an action in a process that is killed as its first such request arrives. Gives that request."""
    caught, started = [], threading.Event()

    def kill(request):
        started.wait()
        process.kill()
        caught.append(request)

    proxy.on(lambda request: not caught and matches(request), kill)
    process = start(children.act, library, *action)
    started.set()
    assert finish(process) == -signal.SIGKILL
    proxy.heal()
    return caught[0]


def test_a_kill_in_the_middle_of_a_request_leaves_a_whole_index(library, proxy):
    library.build()
    library.upsert(NEWCOMER)
    before = library.titles()
    for matches in [
        lambda request: request.method == "PUT" and request.path.endswith("-model"),
        lambda request: request.writes_films,
        lambda request: request.method == "DELETE" and request.path.endswith("-films"),  # half cleaned up
        lambda request: request.path == "/_aliases",
    ]:
        assert proxy.forward(kill_at(proxy, matches, library, "build", {"1": "Edited"}))[0] == 200
        assert library.titles() == before

    proxy.forward(kill_at(proxy, lambda request: request.writes_films, library, "delete", "2"))
    previous = library.store.live().name
    summary = library.build()
    assert library.titles() == {movie_id: title for movie_id, title in before.items() if movie_id != "2"}
    assert library.stored_generations() == {previous, summary.generation}


def test_a_dead_builders_late_switch_cannot_undo_an_update(library, proxy):
    library.build()
    switch = kill_at(proxy, lambda request: request.switches, library, "build", {"1": "Edited"})
    library.upsert(NEWCOMER)
    assert proxy.forward(switch)[0] == 404
    assert library.first("quillifer") == "new"


def test_a_switch_whose_answer_is_lost_still_counts(library, proxy):
    def hang_up_after(request):
        proxy.heal()
        proxy.forward(request)

    proxy.on(lambda request: request.switches, hang_up_after)
    assert library.build().generation == library.store.live().name


def test_another_machine_waits_for_a_living_holder_but_not_for_a_dead_one(
    built, proxy, monkeypatch, tmp_path
):
    held, taken = PROCESSES.Event(), threading.Event()
    holder = start(children.hold_lock, built, "write", held)
    assert held.wait(60)
    monkeypatch.setenv("HYBRID_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setattr("hybrid.store.elastic.lease.EXPIRY", 4.0)

    def take():
        with built.store.lock("write"):
            taken.set()

    rival = threading.Thread(target=take, daemon=True)
    rival.start()
    try:
        assert not taken.wait(5)
    finally:
        holder.kill()
    assert taken.wait(60)
    rival.join()


def test_a_writer_that_slept_through_a_rebuild_is_not_acknowledged(library, proxy, monkeypatch, tmp_path):
    asleep, rebuilt = threading.Event(), threading.Event()

    def delay(request):
        asleep.set()
        rebuilt.wait()
        return proxy.forward(request)

    library.build()
    proxy.on(lambda request: b"Quillifer" in request.body, delay)
    writer = start(children.act, library, "upsert", NEWCOMER)
    assert asleep.wait(60)
    os.kill(writer.pid, signal.SIGSTOP)
    try:
        monkeypatch.setenv("HYBRID_HOME", str(tmp_path / "elsewhere"))
        monkeypatch.setattr("hybrid.store.elastic.lease.EXPIRY", 0.2)
        library.build()
    finally:
        rebuilt.set()
        os.kill(writer.pid, signal.SIGCONT)
    assert finish(writer) == 1
    assert "new" not in library.titles()


def test_a_late_write_does_not_bring_a_deleted_index_back(library, proxy, client):
    def delete_first(request):
        client.indices.delete(index=request.lines[0]["index"]["_index"].removesuffix(".write"))
        return proxy.forward(request)

    proxy.on(lambda request: request.writes_films, delete_first)
    with pytest.raises(StoreError):
        library.build()
    left = set(client.indices.get_alias(index=f"{library.name}*").body)
    assert left == {f"{library.name}.hybrid-changes", f"{library.name}.hybrid-locks"}


def test_a_rejected_film_takes_its_batch_with_it(library, proxy):
    def spoil_a_year(request):
        request.lines = [
            line | {"year": "soon"} if line.get("id") == "new" else line for line in request.lines
        ]
        return proxy.forward(request)

    library.build()
    before = library.titles()
    proxy.on(lambda request: request.writes_films, spoil_a_year)
    with pytest.raises(StoreError, match="id 'new'"):
        library.upsert(Movie("1", "Edited"), Movie("other", "Other"), NEWCOMER)
    assert (library.titles(), describe(library.store).upserted) == (before, 0)
