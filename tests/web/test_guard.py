import httpx
import pytest
from web.serving import FRIEND, KEY

EVENT = {"query": "guarded", "shown": ["1"], "clicked": ["1"]}
PRIVATE = ["/search?q=a", "/suggest?q=a", "/movies/1", "/movies/1/similar", "/columns", "/users", "/metrics"]


def statuses(server, headers):
    """Of every route that gives or takes data, with these headers alone."""
    with httpx.Client(base_url=server.url, headers=headers, trust_env=False) as http:
        logged = server.log.read_bytes()
        answers = [*map(http.get, PRIVATE), http.post("/search", json={"query": ""})]
        event = http.post("/events", json=EVENT)
    assert (server.log.read_bytes() != logged) == (event.status_code == 204)
    return {answer.status_code for answer in [*answers, event]}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example.com"])
def test_an_open_address_needs_a_key(run_hybrid, host):
    result = run_hybrid("serve", "--host", host, "--index", "never-built")
    assert result.code == 2
    assert "HYBRID_API_KEY" in result.stderr


@pytest.mark.parametrize(
    "origin", ["*", "null", "films.example.com", "https://*.example.com", f"{FRIEND}/app"]
)
def test_an_origin_names_one_site(run_hybrid, origin):
    result = run_hybrid("serve", "--allow-origin", origin, "--index", "never-built")
    assert result.code == 2
    assert "--allow-origin names one site" in result.stderr


@pytest.mark.parametrize("given", ["", "Bearer", "Bearer wrong", f"Bearer {KEY}x", f"Basic {KEY}", KEY])
def test_nothing_is_given_or_taken_without_the_key(locked_server, given):
    assert statuses(locked_server, {"Authorization": given}) == {401}


def test_the_key_opens_everything_under_any_name(locked_server):
    assert statuses(locked_server, {"Authorization": f"bearer {KEY}", "Host": "search.internal"}) == {
        200,
        204,
    }
    assert KEY not in locked_server.stderr.read_text()


@pytest.mark.parametrize("path", ["/health", "/", "/static/main.js", "/docs", "/openapi.json"])
def test_what_holds_no_data_needs_no_key(locked_server, path):
    assert locked_server.http.get(path, headers={"Authorization": ""}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document", "Origin": "https://other.example"},
        # DNS rebinding: to the browser these are same-origin.
        {"Host": "other.example:8000"},
        {"Host": "other.example", "Origin": "http://other.example", "Sec-Fetch-Site": "same-origin"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "["},
    ],
    ids=str,
)
def test_another_site_is_refused(server, headers):
    assert statuses(server, headers) == {403}


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1", "[::1]:8000"])
def test_the_servers_own_page_is_welcome(server, host):
    assert statuses(server, {"Host": host, "Origin": f"http://{host}"}) == {200, 204}


@pytest.mark.parametrize(("origin", "welcome"), [(FRIEND, True), (f"{FRIEND}.other.example", False)])
@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE"])
def test_only_a_named_site_may_call(locked_server, origin, welcome, method):
    asking = {"Access-Control-Request-Method": method, "Access-Control-Request-Headers": "authorization"}
    for answer in (
        locked_server.http.options("/search", headers={"Origin": origin, **asking}),
        locked_server.http.get("/search", headers={"Origin": origin, "Sec-Fetch-Site": "cross-site"}),
    ):
        assert answer.is_success == welcome
        assert answer.headers.get("Access-Control-Allow-Origin") == (origin if welcome else None)


def test_a_named_site_still_needs_the_key(locked_server):
    assert statuses(locked_server, {"Origin": FRIEND}) == {401}
