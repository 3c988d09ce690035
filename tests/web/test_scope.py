"""A token's filter holds on every route that the application has: nothing outside it is seen or counted."""

import random
from urllib.parse import urlencode

import pytest
from support import servers
from support.command import on
from web.routes import ROUTES
from web.serving import ADMIN_KEY, FILMS, KEY, bearer, ids, serving, token, write_catalogue

from hybrid.web.caller import Role

SCOPE = "tenant:blue"  # a hidden column
VISIBLE = [film | {"tenant": "blue"} for film in FILMS[4:]]
# Better known, better rated and newer than any visible film: each would lead a list that it leaked into.
OUTSIDE = [
    {
        "id": f"classified{number}",
        "title": f"Harbour Zanzibar {name}",
        "year": 2021 + number,
        "genres": ["Comedy", "Western"],
        "plot": "A sailor meets the quokka in a foggy port.",
        "directors": ["Xavier Obsidian"],
        "country": "Liechtenstein",
        "rating": 9.9,
        "votes": 900_000,
        "tenant": "vermilion",
    }
    for number, name in enumerate(["Lights", "Thief", "Winter"])
]
SECRETS = [
    "classified",
    "zanzibar",
    "western",
    "quokka",
    "obsidian",
    "xavier",
    "liechtenstein",
    "vermilion",
    "tenant",
    "u777",
]

TEXTS = [
    "", "harbour", "harbour lights", "harbour zanzibr", "zanz", "quoka", "xavier obsidan", "westerns",
    "best comedy", "newest harbour", "like harbour zanzibar thief", "films like harbour lights",
    "comedy after 2020", "pinned", "directed by obsidian", "comedy without obsidian",
]  # fmt: skip
OPTIONS = {
    "k": [1, 100],
    "recent": [["classified0"], ["1", "classified1"]],
    "skipped": [["classified2"]],
    "sort": ["year", "votes", "rating:desc"],
    "facets": [True, ["country", "genres", "year", "directors"]],
    "filter": ["year > 2020 or year < 1980", "not country:France", "title:*", "tenan:blue"],
    "explain": [True],
    "details": [True],
}
REQUEST = OPTIONS | {
    "ids": [["classified0", "1"], ["classified1"]],
    "mode": ["bm25", "knn", "fused"],
    "highlight": [True],
    "literal": [True],
}


def some(rng, choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.3}


def url(path, **fields):
    return f"{path}?{urlencode(fields, doseq=True)}"


def film(rng):
    return rng.choice(["1", "2", "classified0", "classified1"])


def in_the_dsl(rng):
    text = {"multi_match": {"query": rng.choice(TEXTS)}}
    like, ids = {"more_like_this": {"like": [{"_id": film(rng)}]}}, {"ids": {"values": [film(rng)]}}
    counts = {
        "genres": {"terms": {"field": "genres"}},
        "by": {"terms": {"field": "directors", "include": ".*i.*"}},
    }
    options = {
        "aggs": [counts, {"old": {"filter": {"match_all": {}}, "aggs": counts}}],
        "post_filter": [{"range": {"year": {"gte": 2000}}}, {"term": {"tenan": "blue"}}],
        "sort": [[{"year": "desc"}, "title"]],
        "highlight": [{"fields": {"*": {"no_match_size": 50}}}],
        "ext": [{"hybrid": {"recent": ["classified0"]}}, {"hybrid": {"ids": ["classified1"]}}],
        "explain": [True],
    }
    search = {"query": rng.choice([text, text, like, ids, {"match_all": {}}]), **some(rng, options)}
    return rng.choice([("/es/_search", search), ("/es/_mget", {"ids": [film(rng), film(rng)]})])


# How to call each route: a URL and a JSON body. A new route that a token may call must be added.
CALLS = {
    ("POST", "/search"): lambda rng: ("/search", {"query": rng.choice(TEXTS), **some(rng, REQUEST)}),
    ("GET", "/search"): lambda rng: (url("/search", q=rng.choice(TEXTS), **some(rng, REQUEST)), None),
    ("GET", "/suggest"): lambda rng: (url("/suggest", q=rng.choice(TEXTS)[: rng.randint(3, 14)]), None),
    ("GET", "/movies/{id}"): lambda rng: (f"/movies/{film(rng)}", None),
    ("GET", "/movies/{id}/similar"): lambda rng: (
        url(f"/movies/{film(rng)}/similar", **some(rng, OPTIONS)),
        None,
    ),
    ("GET", "/columns"): lambda rng: ("/columns", None),
    ("GET", "/users"): lambda rng: ("/users", None),
    ("POST", "/events"): lambda rng: ("/events", {"query": "", "shown": [film(rng)], "clicked": []}),
    ("POST", "/es/{path}"): in_the_dsl,
    ("GET", "/es/{path}"): lambda rng: rng.choice(
        [(f"/es/_all/_doc/{film(rng)}", None), (url("/es/_search", q=rng.choice(TEXTS)), None)]
    ),
    ("GET", "/es"): lambda rng: ("/es", None),
}
ONLY_REFUSED = {
    ("POST", "/es"),
    *((method, path) for method in ("PUT", "DELETE") for path in ("/es", "/es/{path}")),
}


@pytest.fixture(scope="module")
def tenants(es, run_hybrid, tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("tenants"), servers.unique_name()
    rows = [
        f"u777{user},{film['id']},5\n" for user in range(20) for film in [*OUTSIDE, *VISIBLE[user % 2 :: 2]]
    ]
    (folder / "ratings.csv").write_text("userId,movieId,rating\n" + "".join(rows))
    files = write_catalogue(folder, VISIBLE + OUTSIDE), "--ratings", folder / "ratings.csv"
    built = run_hybrid("index", *files, "--type", "tenant=hidden", *on(name, es))
    assert built.code == 0, built.stderr
    with serving(name, es, "--events", folder / "log", key=KEY, admin_key=ADMIN_KEY) as server:
        rules = [{"query": query, "pin": ["classified2", "3"]} for query in ("pinned", "harbour")]
        server.http.put("/rules", json=rules, headers=bearer(ADMIN_KEY)).raise_for_status()
        yield server
    if es:
        servers.delete_indices(es, name)


def told(answer):
    """The secrets in an answer, but for those that it only repeats from the request."""
    asked = f"{answer.request.url} {answer.request.content}".lower()
    found = {secret for secret in SECRETS if secret in answer.text.lower() and secret not in asked}
    if answer.is_success and answer.text.startswith("{"):
        body = answer.json()
        hits = hits["hits"] if isinstance(hits := body.get("hits", []), dict) else hits
        named = [body, body.get("similar_to") or {}, *hits]
        named = [
            item.get("id") or item.get("_id", "")
            for item in [*named, *body.get("docs", [])]
            if item.get("found", True)
        ]
        found |= {name for name in named if "classified" in name}
    return found


def test_each_route_that_a_token_may_call_is_tried():
    assert {route for route, needs in ROUTES.items() if needs is Role.TOKEN} == set(CALLS) | ONLY_REFUSED


@pytest.mark.parametrize("route", CALLS, ids=" ".join)
def test_no_answer_tells_of_a_film_outside_the_filter(tenants, route):
    rng, answered, headers = random.Random(0), 0, bearer(token(filter=SCOPE, user="u7770"))
    calls = [CALLS[route](rng) for _ in range(80)]
    for path, body in {repr(call): call for call in calls}.values():
        answer = tenants.http.request(route[0], path, json=body, headers=headers)
        assert answer.status_code < 500 and not told(answer), (path, body, answer.text)
        answered += answer.is_success
    assert answered
    if route[1] not in ("/columns", "/users", "/events", "/es"):  # these calls would have shown a leak
        assert any(told(tenants.http.request(route[0], path, json=body)) for path, body in calls)


def test_every_other_route_refuses_a_token_or_holds_no_data(tenants):
    for (method, path), needs in ROUTES.items():
        if needs is not Role.TOKEN:
            answer = tenants.http.request(method, path.format(id="1"), headers=bearer(token(filter=SCOPE)))
            assert answer.status_code == (200 if needs is Role.ANYONE else 403), path
            assert "classified0" not in answer.text and "Zanzibar" not in answer.text, path


@pytest.mark.parametrize("text", TEXTS)
def test_totals_and_facets_count_only_what_can_be_seen(tenants, text):
    request = {"query": text, "k": 100, "facets": ["country", "year"]}
    answer = tenants.http.post("/search", json=request, headers=bearer(token(filter=SCOPE))).json()
    assert answer["total"] == len(answer["hits"]) == sum(answer["facets"]["country"].values())
    assert (answer["facets"]["year"].get("max") or 0) < 2021


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/movies/ID", None),
        ("GET", "/movies/ID/similar", None),
        ("GET", "/search?ids=ID&ids=1", None),
        ("GET", "/es/_all/_doc/ID", None),
        ("POST", "/es/_count", '{"query": {"more_like_this": {"like": {"_id": "ID"}}}}'),
        ("GET", "/search?q=harbour&recent=ID&explain=true", None),
        ("GET", "/search?q=harbour&skipped=ID&explain=true", None),
        ("GET", "/movies/1/similar?recent=ID&explain=true", None),
        ("POST", "/events", '{"query": "", "shown": ["1", "ID"], "clicked": []}'),
        ("POST", "/events", '{"query": "", "shown": ["1"], "clicked": [], "watched": "ID"}'),
    ],
)
def test_a_film_outside_the_filter_is_like_one_that_does_not_exist(tenants, method, path, body):
    def answer(film):
        content, headers = body and body.replace("ID", film), bearer(token(filter=SCOPE))
        given = tenants.http.request(method, path.replace("ID", film), content=content, headers=headers)
        return given.status_code, repr(given.json() | {"took_ms": 0}).replace(film, "ID")

    assert answer("classified0") == answer("nonexistent")


def test_a_pin_leads_only_inside_the_filter(tenants):
    assert ids(tenants.http.get("/search?q=pinned"))[:2] == ["classified2", "3"]
    assert ids(tenants.http.get("/search?q=pinned", headers=bearer(token(filter=SCOPE))))[0] == "3"


@pytest.mark.parametrize("scope", [SCOPE, None])
def test_a_bearer_cannot_probe_a_hidden_column(tenants, scope):
    for fields in "filter=COLUMN:blue", "where[COLUMN]=blue", "sort=COLUMN:asc", "facets=COLUMN":
        hidden, unknown = (
            tenants.http.get(f"/search?{fields.replace('COLUMN', name)}", headers=bearer(token(filter=scope)))
            for name in ("tenant", "tenanz")
        )
        assert (hidden.status_code, hidden.text.replace("tenant", "tenanz")) == (400, unknown.text)


@pytest.mark.parametrize("scope", [SCOPE, None])
def test_nor_in_the_query_dsl(tenants, scope):
    for body in [
        '{"query": {"term": {"COLUMN.keyword": "blue"}}}',
        '{"query": {"match": {"COLUMN": "blue"}}}',
        '{"query": {"exists": {"field": "COLUMN"}}}',
        '{"sort": [{"COLUMN": {"unmapped_type": "keyword"}}]}',
        '{"aggs": {"a": {"terms": {"field": "COLUMN"}}}}',
        '{"_source": ["COLUMN"], "highlight": {"fields": {"COLUMN": {"no_match_size": 9}}}}',
    ]:
        headers = bearer(token(filter=scope))
        hidden, unknown = (
            tenants.http.post("/es/_search", content=body.replace("COLUMN", name), headers=headers).json()
            for name in ("tenant", "tenanz")
        )
        assert repr(hidden | {"took": 0}).replace("tenant", "tenanz") == repr(unknown | {"took": 0})
