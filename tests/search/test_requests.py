"""Modes, filters, paging, explanations and the other fields of a request."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hybrid
from hybrid.analysis.genres import genre_key
from hybrid.errors import RequestError

MODES = ["ranked", "fused", "bm25", "knn"]
BROAD = "love war family crime city man"  # matches more films than the pool holds


def ids(response):
    return [hit.id for hit in response.hits]


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_finds_a_title(sample_index, mode):
    assert "Jurassic Park" in [hit.title for hit in sample_index.search("jurassic park", mode=mode, k=3).hits]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("query", "sort"), [(BROAD, None), ("lonely", None), ("", None), ("", "year")])
def test_pages_cover_the_total_once(sample_index, query, mode, sort):
    whole = sample_index.search(query, mode=mode, sort=sort, k=1000)
    pages = [
        sample_index.search(query, mode=mode, sort=sort, k=23, offset=offset)
        for offset in range(0, whole.total + 23, 23)
    ]
    assert [movie_id for page in pages for movie_id in ids(page)] == ids(whole)
    assert len(set(ids(whole))) == whole.total > 0
    assert {page.total for page in pages} == {whole.total}
    scores = [hit.score for hit in whole.hits]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("mode", MODES)
def test_filters_hold_in_every_retriever(sample_index, mode):
    wanted = {"genres": ["cOmEdY"], "year_min": 1990, "year_max": 1999, "min_rating": 3.0}
    hits = sample_index.search("love", mode=mode, k=100, **wanted).hits
    assert hits
    for hit in hits:
        assert "comedy" in map(genre_key, hit.genres)
        assert 1990 <= hit.year <= 1999
        assert hit.rating >= 3.0


def test_unknown_columns_are_returned_and_filter(build):
    index = build(
        [
            {"id": "1", "title": "River", "country": "France / Italy", "director": "Agnès Varda", "year": 0},
            {"id": "2", "title": "River", "country": "Japan", "year": 1960},
        ]
    )
    assert [hit.extra for hit in index.search("river", where={"Country": "italy"}).hits] == [
        {"country": "France / Italy"}
    ]
    assert ids(index.search("river", person="agnes varda")) == ["1"]
    assert ids(index.search("river", year_max=2000)) == ["2"]
    assert ids(index.search("river", sort="year")) == ["2", "1"]


@pytest.mark.parametrize("mode", MODES)
def test_ids_ranks_exactly_those_films(sample_index, mode):
    story, unrelated = (sample_index.search(title).hits[0].id for title in ("toy story", "casablanca"))
    response = sample_index.search("toy story", mode=mode, ids=[unrelated, "no such film", story, story])
    assert (ids(response), response.total) == ([story, unrelated], 2)
    assert ids(sample_index.search("toy story", mode=mode, ids=[unrelated, story], year_max=1950)) == [
        unrelated
    ]
    assert ids(sample_index.search("toy story", mode=mode, ids=[])) == []


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("query", [BROAD, "matrix", "movies like heat"])
def test_an_explanation_adds_up(sample_index, query, mode):
    hits = sample_index.search(query, mode=mode, explain=True, k=150, user=sample_index.users()[0]).hits
    assert hits
    for hit in hits:
        assert sum(part.value for part in hit.explanation) == pytest.approx(hit.score, abs=1e-3)


@pytest.mark.parametrize("query", ["heist", BROAD, "喜剧"])
def test_facets_count_the_films_of_the_total(sample_index, query):
    response = sample_index.search(query, facets=True, k=1000)
    genres = Counter(genre_key(genre) for hit in response.hits for genre in hit.genres)
    assert {genre_key(genre): count for genre, count in response.facets.genres.items()} == genres
    assert response.facets.decades == Counter(str(hit.year // 10 * 10) for hit in response.hits)


@pytest.mark.parametrize(
    ("query", "marked"), [("amelie", ["Amélie"]), ("the toy stories", ["Toy", "Story"]), ("別姬", ["别姬"])]
)
def test_highlights_mark_the_words_as_the_title_writes_them(sample_index, query, marked):
    hit = sample_index.search(query, highlight=True).hits[0]
    assert [hit.title[start:stop] for start, stop in hit.highlights["title"]] == marked


@pytest.mark.elasticsearch
@pytest.mark.parametrize("mode", MODES)
def test_the_stores_agree(embedded_sample, elastic_sample, es_url, mode):
    stores = hybrid.open(embedded_sample), hybrid.open(elastic_sample, es=es_url)
    for query in "funny time travel", "batman", "周星驰 喜剧", "horror", "":
        here, there = (index.search(query, mode=mode) for index in stores)
        assert (ids(here), here.total) == (ids(there), there.total)


@pytest.mark.parametrize(
    "fields",
    [{"k": -1}, {"k": 10**6}, {"offset": 10**6}, {"mode": "best"}, {"colour": "red"}, {"genres": "Drama"}],
)
def test_a_bad_request_is_refused(embedded_sample, fields):
    with pytest.raises(RequestError, match=next(iter(fields))):
        hybrid.open(embedded_sample).search("heat", **fields)


@pytest.mark.parametrize(
    "ask",
    [
        lambda index, text: index.search(text),
        lambda index, text: index.search("heat", user=text),
        lambda index, text: index.search("heat", recent=[text]),
        lambda index, text: index.search("heat", where={"country": text}),
        lambda index, text: index.similar(text),
        lambda index, text: index.similar("Heat", genres=[text]),
        lambda index, text: index.suggest(text),
        lambda index, text: index.movie(text),
    ],
)
@pytest.mark.parametrize("text", ["\ud800", 7])
def test_what_is_not_text_is_refused(embedded_sample, ask, text):
    with pytest.raises(RequestError, match="Bad request"):
        ask(hybrid.open(embedded_sample), text)


@pytest.mark.parametrize("vectors", ["fused", "word2vec", "doc2vec"])
def test_the_vector_retriever_offers_no_film_that_is_unlike_the_query(build, vectors):
    index = build([{"id": "1", "title": "Alien"}, {"id": "2", "title": "Heat"}], "--vectors", vectors)
    assert [ids(index.search("alien", mode=mode)) for mode in MODES] == [["1"]] * len(MODES)
    index.delete(["1"])
    assert [index.search("alien", mode=mode).total for mode in MODES] == [0] * len(MODES)


PIECES = [
    "the",
    "movie",
    "like",
    "2",
    "ii",
    "1995",
    "90s",
    "comedy",
    "star",
    "wars",
    "lotr",
    "alein",
    "的",
    "电影",
    "我想看",
    "周星驰",
    "类似",
    "像",
    "一样",
    "年",
    ":",
    "-",
    "'",
    ".",
    "²",
    "٣",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(query=st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join))
def test_any_text_gets_the_same_sound_answer_twice(sample_index, query):
    first, second = (sample_index.search(query, highlight=True, explain=True) for _ in range(2))
    assert first.hits == second.hits
    assert len(set(ids(first))) == min(first.total, 10)
    assert len(sample_index.suggest(query).hits) <= 8


@pytest.mark.parametrize("others", [3, 600])
def test_a_rare_genre_of_the_catalogues_own_is_understood(build, others):
    films = [{"id": f"{n}", "title": f"Plain {n}", "genres": [f"Kind {n // 2}"]} for n in range(2 * others)]
    films += [{"id": f"again {n}", "title": "Plain", "genres": ["KIND 0"]} for n in range(5)]
    index = build([*films, {"id": "rare", "title": "Evening", "genres": ["Café-Théâtre"]}])
    assert ids(index.search("cafe theatre"))[0] == "rare"
