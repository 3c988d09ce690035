"""Changing a live index over HTTP. What a change means is tested with the index."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from urllib.parse import quote

import httpx
import pytest
from support import servers
from support.command import on
from web.serving import ADMIN_KEY, bearer, eventually, ids, serving, write_catalogue

import hybrid
from hybrid.errors import NotFoundError
from hybrid.web.binding import MAX_BODY_BYTES
from hybrid.web.routes.admin import MAX_BATCH_BYTES


@pytest.fixture(scope="module")
def name(es, run_hybrid, tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("writes"), servers.unique_name()
    rows = [f"u{user},{film},5\n" for user in range(20) for film in range(1 + user % 2, 21, 2)]
    (folder / "ratings.csv").write_text("userId,movieId,rating\n" + "".join(rows))
    built = run_hybrid("index", write_catalogue(folder), "--ratings", folder / "ratings.csv", *on(name, es))
    assert built.code == 0, built.stderr
    yield name
    if es:
        servers.delete_indices(es, name)


@contextmanager
def administering(name, es, *options):
    with serving(name, es, *options, admin_key=ADMIN_KEY) as server:
        server.http.headers.update(bearer(ADMIN_KEY))
        yield server


@pytest.fixture(scope="module")
def admin(name, es, tmp_path_factory):
    with administering(name, es, "--events", tmp_path_factory.mktemp("log") / "log") as server:
        yield server


def test_a_film_is_added_changed_replaced_and_deleted(admin):
    http, film = admin.http, {"id": "a//b 中/", "title": "Ocelot", "year": 2001, "plot": "A cat."}
    path = f"/movies/{quote(film['id'], safe='')}"
    assert http.patch("/movies", json=[film]).json()["added"] == 1
    assert ids(http.get("/search?q=ocelot"))[0] == film["id"]
    http.patch("/movies", json=[{"id": film["id"], "year": None, "rating": 7.5}]).raise_for_status()
    changed = http.get(path).json()
    assert (changed["plot"], changed["rating"], "year" in changed) == ("A cat.", 7.5, False)
    http.put("/movies", json=[{"id": film["id"], "title": "Margay"}]).raise_for_status()
    assert http.get(path).json() == {"id": film["id"], "title": "Margay"}
    assert [http.delete(path).status_code, http.get(path).status_code, http.delete(path).status_code] == [
        200,
        404,
        404,
    ]


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("PATCH", "/movies", '[{"id": "good", "title": "Good"}, {"id": "untitled"}]', "2"),
        ("PATCH", "/movies", '"films.csv"', "array"),
        ("PUT", "/movies", '{"id": "good", "title": "Good"}', "array"),
        ("PUT", "/movies", "", "empty"),
        ("POST", "/ratings", '[{"user": "good", "film": "1"}, {"user": "good", "film": "nope"}]', "nope"),
        ("PUT", "/rules", '[{"query": "a", "pinn": ["1"]}]', "pinn"),
        ("PUT", "/rules", '[{"query": "a", "pin": ["1"], "until": "soon"}]', "soon"),
        ("PUT", "/synonyms", b"caf\xe9, bar", "UTF-8"),
    ],
)
def test_a_bad_batch_is_told_why_and_changes_nothing(admin, method, path, body, cause):
    rules = admin.http.get("/rules").json()
    answer = admin.http.request(method, path, content=body)
    assert (answer.status_code, cause in answer.json()["error"]) == (400, True), answer.text
    assert admin.http.get("/movies/good").status_code == 404
    assert not admin.http.get("/search?user=good").json()["user_known"]
    assert admin.http.get("/rules").json() == rules


def test_a_batch_may_be_larger_than_a_search(admin):
    for size, status in (MAX_BODY_BYTES + 1, 200), (MAX_BATCH_BYTES + 1, 413):
        assert (
            admin.http.patch("/movies", content=b'[{"id": "9", "votes": 9}]'.ljust(size)).status_code
            == status
        )


def test_a_person_counts_at_once_and_can_be_erased(admin):
    http = admin.http
    assert http.post("/ratings", json=[{"user": "a/nn", "film": "1", "stars": 5}]).json() == {"stored": 1}
    assert "1" not in ids(http.get("/search?user=a/nn&unseen=true&k=100"))
    for user in "a/nn", "bob":
        http.post(
            "/events", json={"query": "", "shown": ["1"], "clicked": [], "user": user}
        ).raise_for_status()
    assert http.delete("/users/a%2Fnn").json()["events"] == 1
    assert not http.get("/search?user=a/nn").json()["user_known"]
    assert [event["user"] for event in admin.events()] == ["bob"]


def test_synonyms_and_rules_are_read_back_and_apply(admin):
    http, rules = admin.http, [{"query": "Harbour", "pin": ["z"], "from": "2020-01-01"}]
    http.put("/synonyms", content="automaton, robot\n").raise_for_status()
    http.put("/rules", json=rules).raise_for_status()
    assert (http.get("/synonyms").text, http.get("/rules").json()) == ("automaton, robot\n", rules)
    eventually(lambda: ids(http.get("/search?q=automaton"))[:1] == ["15"], 10)
    eventually(lambda: ids(http.get("/search?q=harbour"))[0] == "z", 10)


def test_a_kill_during_mixed_writes_loses_nothing_acknowledged(name, es):
    numbers, kept, deleted, raters, rule_versions = itertools.count(), {}, [], [], []

    def change_films(http):
        film = f"film{next(numbers)}"
        http.put("/movies", json=[{"id": film, "title": f"Title {film}"}]).raise_for_status()
        kept[film] = 0
        http.patch("/movies", json=[{"id": film, "votes": 7}]).raise_for_status()
        kept[film] = 7

    def delete_films(http):
        film = f"film{next(numbers)}"
        http.patch("/movies", json=[{"id": film, "title": f"Title {film}"}]).raise_for_status()
        http.delete(f"/movies/{film}").raise_for_status()
        deleted.append(film)

    def rate(http):
        user = f"rater{next(numbers)}"
        http.post("/ratings", json=[{"user": user, "film": "2", "stars": 5}]).raise_for_status()
        raters.append(user)

    def set_rules(http):
        version = next(numbers)
        http.put("/rules", json=[{"query": str(version), "pin": ["1"]}]).raise_for_status()
        rule_versions.append(version)

    def until_killed(write, http):
        with suppress(httpx.TransportError):
            while True:
                write(http)

    with ThreadPoolExecutor(4) as pool, administering(name, es, "--workers", 2) as server:
        server.http.headers["Connection"] = "close"  # so that both workers write
        writes = change_films, delete_films, rate, set_rules
        clients = [pool.submit(until_killed, write, server.http) for write in writes]
        eventually(
            lambda: (
                min(map(len, [kept, deleted, raters, rule_versions])) >= 8
                or any(client.done() for client in clients)
            )
        )
        server.kill()
        for client in clients:
            client.result()

    index = hybrid.open(name, es=es)
    assert kept and all((index.movie(film).votes or 0) >= votes for film, votes in kept.items())
    for film in deleted:
        with pytest.raises(NotFoundError):
            index.movie(film)
    assert all(index.search("", user=user).user_known for user in raters)
    assert int(index.rules()[0].query) >= rule_versions[-1]
    index.upsert([{"id": "after", "title": "Aftermath"}])  # the dead hold no lock
    assert index.movie("after").title == "Aftermath"
