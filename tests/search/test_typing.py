"""Titles that are unfinished, misspelt, pasted, or typed in another script."""

import pytest
from support import servers

import hybrid

TITLES = [
    *["Pirates of the Caribbean: Dead Man's Chest", "Harry Potter and the Goblet of Fire", "Peter Pan"],
    *["Interstellar", "Interstella 5555", "A Clockwork Orange", "Open Range", "Her", "The Watch", "Clockers"],
    *["L'Adieu à la nuit", "功夫", "少林功夫", "となりのトトロ", "기생충", "괴물", "แฟนฉัน", "พี่มากพระโขนง"],
    *["?", "...", "!!!", "—", "海上钢琴师 The Legend of 1900"],
]
FILMS = [
    {"id": title, "title": title, "year": 2013, "votes": 5000 - at, "plot": "Harry and Peter wind a clock."}
    for at, title in enumerate(TITLES)
] + [
    {"id": "green", "title": "绿皮书", "aliases": "Green Book", "year": 2018, "imdbId": "6966692"},
    {"id": "old", "title": "Green Book", "year": 1950, "votes": 2, "tmdb_id": 490132},
    {"id": "stray", "title": "Deep Space", "votes": 5, "plot": "An intersteller voyage."},
    {"id": "older", "title": "Her", "year": 1970, "votes": 9000},
]


@pytest.fixture(scope="module")
def index(es):
    name = servers.unique_name()
    yield hybrid.build(FILMS, name, es)
    if es:
        servers.delete_indices(es, name)


@pytest.mark.parametrize(
    ("query", "film"),
    [
        ("pirates of the carrib", TITLES[0]),
        ("harry poter", TITLES[1]),
        ("intersteller", "Interstellar"),
        ("clockwork range", "A Clockwork Orange"),
        ("Her 2013", "Her"),
        ("her 1970", "older"),
        ("The Watch 2013", "The Watch"),
        ("绿皮书 Green Book", "green"),
        ("[字幕组]绿皮书.Green.Book.2018.1080p.BluRay.mkv", "green"),
        ("/films/Green_Book_(1950)_REMASTERED_x264-GRP.avi", "old"),
        ("the legend of 1900", TITLES[-1]),
        ("海上钢琴师", TITLES[-1]),
        ("tt6966692", "green"),
        ("https://m.imdb.com/title/tt6966692/?ref_=fn", "green"),
        ("https://www.themoviedb.org/movie/490132-green-book", "old"),
        ("adieu", "L'Adieu à la nuit"),
        *[(typed, "となりのトトロ") for typed in ("ととろ", "となりのととろ", "トナリノトトロ")],
        *[(typed, "기생충") for typed in ("깃", "기새", "기생ㅊ")],
        ("고", "괴물"),
        ("แฟน", "แฟนฉัน"),
        ("พระโขนง", "พี่มากพระโขนง"),
        *[(title, title) for title in ("?", "...", "!!!", "—")],
        ("？", "?"),
    ],
)
def test_the_film_that_was_meant_leads(index, query, film):
    assert index.search(query).hits[0].id == film


def test_one_chinese_character_finds_every_title_that_has_it(index):
    assert {hit.id for hit in index.search("功").hits[:2]} == {"功夫", "少林功夫"}


def test_an_id_that_no_film_has_finds_nothing(index):
    assert index.search("tt0000001").total == 0


@pytest.mark.parametrize("ask", ["search", "suggest"])
def test_a_film_that_leads_stays_there_with_each_further_letter(sample_index, ask):
    films = sample_index.search("", k=300, sort="votes").hits
    titles = {film.title.lower().removeprefix("the ") for film in films}
    for film in films[:25]:
        typed = [film.title[:end] for end in range(4, len(film.title) + 1)]
        typed = [text for text in typed if text.lower().strip(" :").removeprefix("the ") not in titles]
        answers = [getattr(sample_index, ask)(text, k=1).hits for text in typed]
        leads = [bool(hits) and hits[0].id == film.id for hits in answers]
        assert leads == sorted(leads), list(zip(typed, leads, strict=True))
