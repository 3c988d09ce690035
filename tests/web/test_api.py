import json
import socket
from collections import Counter
from urllib.parse import quote
from urllib.request import urlopen

import msgspec
import pytest
from web.serving import ODD_ID, ids

from hybrid.analysis.genres import genre_key
from hybrid.schema.messages import MAX_IDS, MAX_K, MAX_QUERY_LENGTH
from hybrid.web.binding import MAX_BODY_BYTES


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


@pytest.mark.parametrize("query", ["space adventure", "周星驰的喜剧", ""])
def test_post_get_and_python_give_one_answer(sample_server, sample_index, query):
    fields = {"k": 5, "offset": 1, "year_min": 1980, "explain": True, "facets": True, "highlight": True}
    expected = plain(sample_index.search(query, **fields)) | {"took_ms": 0}
    assert expected["hits"]
    for answer in (
        sample_server.http.post("/search", json={"query": query, **fields}),
        sample_server.http.get("/search", params={"q": query, **fields}),
    ):
        assert answer.json() | {"took_ms": 0} == expected


def test_suggest_movie_similar_and_users(sample_server, sample_index):
    http = sample_server.http
    first = http.get("/suggest", params={"q": "toy st", "k": 2}).json()["hits"][0]
    assert first["title"].startswith("Toy Story")
    assert http.get(f"/movies/{first['id']}").json() == plain(sample_index.movie(first["id"]))
    similar = sample_index.similar(first["id"], k=4, year_min=2000).hits
    assert len(similar) == 4
    assert ids(http.get(f"/movies/{first['id']}/similar?k=4&year_min=2000")) == [hit.id for hit in similar]
    assert http.get("/users").json()["users"] == sample_index.users()
    assert http.get("/health").json() == {"status": "ok", "generation": sample_index.store.live().name}


def test_pages_hold_each_counted_film_once_and_facets_count_them(sample_server):
    def page(offset):
        return sample_server.http.get(
            "/search", params={"q": "love", "k": 7, "offset": offset, "facets": True}
        )

    first = page(0).json()
    hits = [hit for offset in range(0, first["total"] + 7, 7) for hit in page(offset).json()["hits"]]
    assert len({hit["id"] for hit in hits}) == len(hits) == first["total"] > 7
    genres = Counter(genre_key(genre) for hit in hits for genre in hit["genres"])
    assert {genre_key(genre): films for genre, films in first["facets"]["genres"].items()} == genres
    assert first["facets"]["decades"] == Counter(str(hit["year"] // 10 * 10) for hit in hits)


def test_a_facets_count_is_the_total_after_choosing_it(sample_server):
    for genre, films in sample_server.http.get("/search?facets=true").json()["facets"]["genres"].items():
        assert sample_server.http.get("/search", params={"genres": genre}).json()["total"] == films


@pytest.mark.parametrize(
    ("query_string", "expected"),
    [
        ("genres=comedy&genres=Crime&year_max=1986&sort=year", ["8", "5", "2"]),
        ("where[country]=France&sort=votes&k=3", ["20", "16", "12"]),
        ("where%5Bcountry%5D=Japan&person=Ada+Quill&sort=rating", ["3", "2", "1"]),
        ("q=harbour&ids=7", ["7"]),
        ("q=%E9%9C%B8%E7%8E%8B%E5%88%AB%E5%A7%AC&k=1", ["z"]),
    ],
)
def test_filters_and_sorting_in_a_url(server, query_string, expected):
    assert ids(server.http.get(f"/search?{query_string}")) == expected


def test_head_is_get_without_the_body(server):
    head, get = server.http.head("/health"), server.http.get("/health")
    assert (head.status_code, head.content, int(head.headers["Content-Length"])) == (
        200,
        b"",
        len(get.content),
    )


def test_the_page_may_show_posters_from_any_host_and_tells_none_its_address(server):
    headers = server.http.get("/").headers
    assert "script-src 'self';" in headers["Content-Security-Policy"]
    assert "img-src *" in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "no-referrer"


def test_a_whole_number_may_be_written_with_a_point(server):
    assert len(ids(server.http.post("/search", json={"query": "", "k": 3.0}))) == 3
    assert server.http.post("/search", json={"query": "", "k": 3.5}).status_code == 400


def test_an_id_may_hold_anything(server):
    path = f"/movies/{quote(ODD_ID, safe='')}"
    assert server.http.get(path).json()["id"] == ODD_ID
    assert server.http.get(f"/movies/{quote(ODD_ID)}").json()["id"] == ODD_ID
    assert ODD_ID not in ids(server.http.get(f"{path}/similar"))


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/movies/nope", 404, "nope"),
        ("/movies/Harbour Lights/similar", 404, "Harbour Lights"),
        ("/nowhere", 404, "Not Found"),
        ("/events", 405, "Not Allowed"),
        ("/suggest", 400, "`q`"),
        ("/search?genre=Comedy", 400, "`genre`"),
        ("/search?k=1&k=2", 400, "twice"),
        ("/search?where=France", 400, "where[COLUMN]"),
        ("/search?q=%FF", 400, "utf-8"),
        ("/search?min_rating=nan", 400, "min_rating"),
        (f"/search?k={MAX_K + 1}", 400, str(MAX_K)),
        ("/search?year_min=null", 400, "year_min"),
        ("/search?offset=10001", 400, "10000"),
        pytest.param(
            f"/search?q={'a' * (MAX_QUERY_LENGTH + 1)}", 400, str(MAX_QUERY_LENGTH), id="long query"
        ),
    ],
)
def test_a_wrong_url_is_told_why(server, path, status, cause):
    answer = server.http.get(path)
    assert answer.status_code == status
    assert cause in answer.json()["error"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{}",
        b"[]",
        b'{"query": "", "k": "3"}',
        b'{"query": "\xff"}',
        b'{"query": "\\ud800"}',
        b'{"where": {"a": ' + b"[" * 100_000,
    ],
    ids=lambda body: repr(body[:20]),
)
def test_a_wrong_body_is_refused(server, body):
    answer = server.http.post("/search", content=body)
    assert answer.status_code == 400
    assert answer.json()["error"].startswith("Bad request")


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(MAX_BODY_BYTES, 200), (MAX_BODY_BYTES + 1, 413)])
def test_the_limit_on_a_body(server, size, status, chunked):
    body = b'{"query": "harbour"}'.ljust(size)
    assert server.http.post("/search", content=iter([body]) if chunked else body).status_code == status


def test_a_url_holds_lists_as_long_as_a_body_does(server):
    unknown = "".join(f"&ids={number:0100}" for number in range(MAX_IDS - 1))
    with urlopen(f"{server.url}/search?ids=7{unknown}") as answer:  # httpx stops at 64 KiB
        assert [hit["id"] for hit in json.load(answer)["hits"]] == ["7"]


def test_endless_headers_are_cut_off(server):
    with socket.create_connection(("127.0.0.1", server.http.base_url.port)) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nPadding: ")
        with pytest.raises(ConnectionError):
            connection.sendall(b"x" * (64 << 20))


def test_a_filter_holds_for_a_suggestion_and_for_a_film(server):
    assert ids(server.http.get("/suggest", params={"q": "harb", "filter": "year > 2008"})) == ["20"]
    statuses = [server.http.get(f"/movies/{id}?filter=country:France").status_code for id in (4, 5)]
    assert statuses == [200, 404]


def test_columns_can_be_faceted_on_in_a_url(server):
    assert {"name": "year", "type": "number", "field": "year"} in server.http.get("/columns").json()[
        "columns"
    ]
    assert server.http.get("/search?facets=country").json()["facets"] == {
        "country": {"Japan": 15, "France": 5}
    }
    assert list(server.http.get("/search?facets=country&facets=year").json()["facets"]) == ["country", "year"]
