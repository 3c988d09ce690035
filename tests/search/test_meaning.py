"""What a query asks for besides a title."""

import pytest

from hybrid.analysis.genres import genre_key


def people(index, hit):
    return index.movie(hit.id).people


def test_a_person_a_genre_and_a_decade_count_as_such_and_do_not_filter_a_literal_query(sample_index):
    hits = sample_index.search("90s tom hanks comedy", k=30, literal=True).hits
    fits = [
        "Tom Hanks" in people(sample_index, hit) and "Comedy" in hit.genres and 1990 <= hit.year < 2000
        for hit in hits
    ]
    assert all(fits[:4])
    assert "Cast Away" in [hit.title for hit in hits]


@pytest.mark.parametrize("query", ["周星驰的喜剧片", "周星馳 喜劇", "zhouxingchi comedy"])
def test_a_chinese_name_with_a_genre(sample_index, query):
    for hit in sample_index.search(query, k=5).hits:
        assert "周星驰" in people(sample_index, hit)
        assert "喜剧" in hit.genres


@pytest.mark.parametrize("query", ["sci-fi", "Science Fiction", "scifi movies", "科幻片"])
def test_a_genre_has_many_spellings(sample_index, query):
    response = sample_index.search(query, k=20)
    assert all({"Science Fiction", "科幻"} & set(hit.genres) for hit in response.hits)
    assert response.total == sample_index.search("", genres=["sci-fi"]).total


def test_a_bare_genre_means_the_genre_even_if_it_is_a_title(build):
    index = build(
        [
            {"id": "named", "title": "Western", "genres": ["Drama"], "votes": 900},
            {"id": "spoof", "title": "Scary Movie", "genres": ["Comedy"], "votes": 5},
            {"id": "genre", "title": "Dust", "genres": ["Western"], "votes": 10},
            {"id": "horror", "title": "Dread", "genres": ["Horror"], "votes": 900},
        ]
    )
    assert index.search("western").hits[0].id == "genre"
    assert index.search("scary movie").hits[0].id == "spoof"
    assert index.search("scary movies").hits[0].id == "horror"
    assert index.similar("western").similar_to.id == "named"


def test_a_topic_finds_films_that_do_not_have_it_in_their_title(sample_index):
    titles = [hit.title for hit in sample_index.search("funny time travel", k=5).hits]
    assert {"Back to the Future", "Bill & Ted's Excellent Adventure"} <= set(titles)


@pytest.mark.parametrize(
    ("query", "title"),
    [("movies like Heat", "Heat"), ("films similar to alien", "Alien"), ("类似无间道的电影", "无间道")],
)
def test_movies_like_a_film_gives_it_then_its_neighbours(sample_index, query, title):
    first, *others = sample_index.search(query).hits
    assert first.title == title
    assert [hit.id for hit in others] == [hit.id for hit in sample_index.similar(first.id, k=9).hits]


def test_the_film_to_be_like_must_pass_the_filters_too(sample_index):
    hits = sample_index.search("movies like Heat", year_min=2000).hits
    assert hits
    assert all(hit.year >= 2000 for hit in hits)


def test_synonyms(build, tmp_path):
    synonyms = tmp_path / "synonyms.txt"
    synonyms.write_text(
        "big apple, new york\nmotorcar => automobile\n星爷, 周星驰\nthe boat one => das boot\n"
    )
    index = build(
        [
            {"id": "city", "title": "Streets", "plot": "A cabbie in New York."},
            {"id": "new", "title": "Fresh", "plot": "A new start in a big house."},
            {"id": "car", "title": "Wheels", "plot": "An automobile race."},
            {"id": "word", "title": "Old Words", "plot": "Nobody says motorcar."},
            {"id": "chow", "title": "功夫", "actors": ["周星驰"]},
            {"id": "boat", "title": "Das Boot"},
        ],
        "--synonyms",
        synonyms,
    )
    assert index.search("big apple").hits[0].id == "city"
    assert [hit.id for hit in index.search("motorcars", mode="bm25").hits] == ["car"]
    assert index.search("星爷").hits[0].id == "chow"
    assert index.search("the boat one").hits[0].id == "boat"


def test_a_chinese_name_that_only_a_plot_has_finds_the_film(build):
    index = build(
        [{"id": "built", "title": "闹海", "plot": "龙王三太子敖丙被打死"}, {"id": "2", "title": "活着"}]
    )
    index.upsert([{"id": "live", "title": "封神", "plot": "殷寿与妲己"}])
    assert [index.search(name).hits[0].id for name in ("敖丙", "妲己")] == ["built", "live"]
    assert index.search("丙敖").total == 0


@pytest.mark.parametrize("query", ["romcom", "rom com", "rom-coms"])
def test_shorthand_for_two_genres(sample_index, query):
    response = sample_index.search(query, k=5)
    assert response.corrected is None
    assert [{"comedy", "romance"} <= set(map(genre_key, hit.genres)) for hit in response.hits] == [True] * 5
