"""The admin key, the API key and tokens: what each may do, and what is no credential."""

import base64
import time

import jwt
import pytest
from web.routes import ROUTES
from web.serving import ADMIN_KEY, KEY, bearer, eventually, ids, serving, token

from hybrid.web.caller import Role

ADMIN_ROUTES = [
    (method, path.format(id=1)) for (method, path), needs in ROUTES.items() if needs is Role.ADMIN
]


def admin_statuses(server, headers):
    return {server.http.request(*route, json=[], headers=headers).status_code for route in ADMIN_ROUTES}


def test_only_the_admin_key_may_change_anything(locked_server):
    assert admin_statuses(locked_server, {"Authorization": ""}) == {401}
    assert (
        admin_statuses(locked_server, bearer(KEY)) == admin_statuses(locked_server, bearer(token())) == {403}
    )
    assert ids(locked_server.http.get("/search", headers=bearer(ADMIN_KEY)))


def test_without_an_admin_key_nothing_can_be_changed_even_on_loopback(server):
    assert admin_statuses(server, {}) == admin_statuses(server, bearer(ADMIN_KEY)) == {403}


def test_an_admin_key_alone_leaves_searching_open_on_loopback(small_name):
    with serving(small_name, None, admin_key=ADMIN_KEY) as server:
        assert ids(server.http.get("/search"))
        assert admin_statuses(server, {}) == admin_statuses(server, bearer(KEY)) == {401}
        assert server.http.get("/insights", headers=bearer(ADMIN_KEY)).status_code == 200


def test_the_two_keys_must_differ(run_hybrid, monkeypatch):
    monkeypatch.setenv("HYBRID_API_KEY", KEY)
    monkeypatch.setenv("HYBRID_ADMIN_KEY", KEY)
    result = run_hybrid("serve", "--index", "never-built")
    assert (result.code, "HYBRID_ADMIN_KEY" in result.stderr, KEY in result.stderr) == (2, True, False)


@pytest.mark.parametrize("with_id", [False, True])
def test_every_credential_may_come_as_elasticsearchs_clients_send_it(locked_server, with_id):
    for secret, status in (KEY, 200), (ADMIN_KEY, 200), (token(), 200), ("wrong", 401), ("", 401):
        sent = base64.b64encode(f"app:{secret}".encode()).decode() if with_id else secret
        headers = {"Authorization": f"ApiKey {sent}".strip()}
        assert locked_server.http.get("/search", headers=headers).status_code == status


@pytest.mark.filterwarnings("ignore:The HMAC key")
def test_what_is_no_token(locked_server):
    later = {"exp": int(time.time()) + 3600}
    head, _, signature = token(filter="year > 2000").split(".")
    for wrong in [
        token(exp=1),
        token(exp="never"),
        token(nbf=later["exp"]),
        token(key=KEY + "x"),
        token(key=ADMIN_KEY),
        token(filter=["year > 2000"]),
        token(filter=""),
        token(filter=" "),
        token(user=""),
        jwt.encode({}, jwt.Key.load(KEY, "HS256"), "HS256"),
        jwt.encode(later, jwt.Key.load(KEY, "HS512"), "HS512"),
        jwt.encode(later, None, "none"),
        f"{head}.{token().split('.')[1]}.{signature}",
        "ey..",
    ]:
        answer = locked_server.http.get("/search", headers=bearer(wrong))
        assert (answer.status_code, wrong in answer.text) == (401, False)


def test_a_token_that_was_in_use_expires(locked_server):
    headers = bearer(token(exp=int(time.time()) + 3))
    assert ids(locked_server.http.get("/search", headers=headers))
    eventually(lambda: "expired" in locked_server.http.get("/search", headers=headers).text)


def test_a_server_without_a_key_does_not_ignore_a_token(server):
    answer = server.http.get("/search", headers=bearer(token(filter="year > 2000")))
    assert (answer.status_code, "32 bytes" in answer.text) == (401, True)


def test_the_command_prints_a_token_that_the_server_honours(locked_server, run_hybrid, monkeypatch):
    for weak in ("", KEY[:31]):
        monkeypatch.setenv("HYBRID_API_KEY", weak)
        assert "at least 32 bytes" in run_hybrid("token").stderr
    monkeypatch.setenv("HYBRID_API_KEY", KEY)
    assert {run_hybrid("token", "--filter", wrong).code for wrong in ("country:(France", "")} == {2}
    printed = run_hybrid(
        "token", "--filter", "country:France", "--user", "u1", "--expires", 600
    ).stdout.strip()
    claims = jwt.decode(printed, jwt.Key.load(KEY, "HS256"), ["HS256"])
    assert claims["exp"] == pytest.approx(time.time() + 600, abs=60)
    answer = locked_server.http.get("/search", headers=bearer(printed))
    assert sorted(map(int, ids(answer))) == [4, 8, 12, 16, 20]
    assert answer.json()["user_known"]


@pytest.mark.parametrize("path", ["/search", "/movies/1/similar"])
def test_a_token_asks_only_as_its_own_user(locked_server, path):
    def ask(credential, **fields):
        return locked_server.http.get(path, params={"unseen": True, **fields}, headers=bearer(credential))

    assert ids(ask(token(user="u1"))) == ids(ask(token(user="u1"), user="u1")) == ids(ask(KEY, user="u1"))
    assert ids(ask(token(user="u1"))) != ids(ask(KEY))
    assert ask(token(user="u1"), user="u2").status_code == ask(token(), user="u2").status_code == 403


def test_a_token_posts_events_only_as_its_own_user(locked_server):
    event, logged = {"query": "", "shown": [], "clicked": [], "user": "u2"}, locked_server.events()
    for credential in token(user="u1"), token():
        assert locked_server.http.post("/events", json=event, headers=bearer(credential)).status_code == 403
    assert locked_server.events() == logged
