"""Columns known by their values, and what other programs export, in rows made up for these tests."""

import json

import pytest
from ingest.films import load_dataset, load_movies

from hybrid.errors import InputError, RequestError

PLOT = "A lighthouse keeper hides a smuggler for one winter."
OTHER = "Two children build a rocket in a laundry, and fly it."
CREDITS = "导演: 林远舟 Lin Yuanzhou   主演: 周明岚 Zhou Minglan /... 1994 / 美国 英国 / 犯罪 剧情"
SALT = {"title": "Salt", "year": 1994}

# What a file holds, and what its first film must have.
LAYOUTS = {
    "unknown names": (
        f'Nr,Wer,Werk,Jg,Text,Ref\n1,Mara Ellison,Salt,1994,{PLOT},tt9900001\n'
        f'2,Luis Ferrand,Paper Comet,2007,"{OTHER}",tt9900002\n',
        SALT | {"id": "tt9900001", "plot": PLOT, "rating": None},
    ),
    "no header": ("Salt\t1994\t8.1\nComet\t2007\t6.9\n", SALT | {"rating": 8.1}),
    "a rank": ("rating,film,rating_kp\n1,Salt,8.1\n2,Comet,7\n3,Orchard,6\n", {"rating": 8.1}),
    "the viewer's own": ("title,year_watched,my_rating\nSalt,2024,4.5\n", {"year": None, "rating": None}),
    "money is no length": ('title,Worldwide\nSalt,"$546,388,108"\n', {"runtime": None}),
    "german": (
        "Titel;Jahr;Regie;Laufzeit;FSK;Bewertung\nSalt;1994;Mara E;1 Std. 47 Min.;12;7,1\n",
        SALT | {"directors": ("Mara E",), "runtime": 107, "certificate": "12", "rating": 7.1},
    ),
    "entities": (
        "title,cast\nSalt &amp; R&B,Ren&eacute; O&amp;#39;Dell\n",
        {"title": "Salt & R&B", "actors": ("René O'Dell",)},
    ),
    "remarks": (
        'title,writer,cast\nSalt,"Owen T (novel, story), Ann (II)","Mara E (dir.), Lee (IU), Bo (voice)"\n',
        {"writers": ("Owen T", "Ann"), "directors": ("Mara E",), "actors": ("Lee (IU)", "Bo")},
    ),
    "credits in one cell": (
        'title,stars\nSalt,"\n Director:\nMara E\n| \n Stars:\nTom V, \nIda B\n"\n',
        {"directors": ("Mara E",), "actors": ("Tom V", "Ida B")},
    ),
    "douban's line": (
        f"片名,相关信息\n雾港,{CREDITS}\n",
        {"year": 1994, "directors": ("林远舟",), "actors": ("周明岚",), "countries": ("美国", "英国")},
    ),
    "compound genres": (
        'title,genre\nSalt,"Sci-Fi Horror, Stand-Up Comedy"\n',
        {"genres": ("Science Fiction", "Horror", "Stand-Up Comedy")},
    ),
    "markdown": ("| Title | Year |\n|---|---|\n| Salt | 1994 |\n", SALT),
    "a sheet as json": ({"range": "A1:B2", "values": [["Title", "Year"], ["Salt", "1994"]]}, SALT),
    "tmdb": (
        [{**SALT, "belongs_to_collection": {"id": 9, "name": "Spices", "poster_path": "/c.jpg"},
          "credits": {"cast": [{"name": "Tom V"}], "crew": [{"name": "Mara E", "job": "Director"}]},
          "keywords": {"keywords": [{"id": 1, "name": "sea"}]}}],
        {"poster": None, "actors": ("Tom V",), "directors": ("Mara E",), "tags": ("sea",)},
    ),
    "tvmaze": (
        [{"name": "Salt", "rating": {"average": 6.5}, "summary": "<p><b>Salt</b> stings.</p>",
          "network": {"name": "CBS", "country": {"name": "United States"}}}],
        {"rating": 6.5, "plot": "Salt stings.", "countries": ()},
    ),
    "plex": (
        {"MediaContainer": {"size": 1, "Metadata": [
            {**SALT, "ratingKey": "5", "duration": 6600000, "Role": [{"tag": "Tom V", "role": "Keeper"}]}
        ]}},
        SALT | {"id": "5", "runtime": 110, "actors": ("Tom V",), "characters": ("Keeper",)},
    ),
    "plex's xml": (
        '<MediaContainer><Video title="Salt" year="1994"><Genre tag="Drama"/></Video></MediaContainer>',
        SALT | {"genres": ("Drama",)},
    ),
    "an rss feed": (
        "<rss><channel><title>Mine</title><item><title>Salt</title><year>1994</year></item></channel></rss>",
        SALT,
    ),
    "kodi's nfo": (
        "<movie><title>Salt</title><actor><name>Tom V</name></actor><year>1994</year></movie>",
        SALT | {"actors": ("Tom V",)},
    ),
    "search hits": (
        {"took": 1, "hits": {"hits": [{"_id": "5", "_score": 1.5, "_source": SALT}]}},
        SALT | {"id": "5", "rating": None},
    ),
    "bulk lines": ('{"index": {"_id": "5"}}\n' + json.dumps(SALT), SALT | {"id": "5"}),
    "mongodb": (
        [{"title": "Salt", "released": {"$date": {"$numberLong": "763344000000"}}}],
        SALT | {"released": "1994-03-11"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_needs_no_option(write, layout):
    content, expected = LAYOUTS[layout]
    movies, _ = load_movies(write("films", content if isinstance(content, str) else json.dumps(content)))
    assert {field: getattr(movies[0], field) for field in expected} == expected


def test_the_summary_marks_each_guess(write):
    _, report = load_movies(write("films", LAYOUTS["a rank"][0]))
    assert report.columns == {"title": "film", "rating": "rating_kp (guessed)"}
    assert report.types == {"rating": "number"}


def test_a_rewatch_is_not_a_second_film():
    film = {"title": "Salt", "year": 1994, "ids": {"imdb": "tt9900001"}}
    movies, _ = load_movies([{"id": n, "watched_at": f"2024-02-0{n}", "movie": film} for n in (1, 2)])
    assert [(movie.id, movie.title) for movie in movies] == [("tt9900001", "Salt")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("movies:\n  - title: Salt\n    year: 1994\n", "is not a table with a header"),
        ("<!DOCTYPE html>\n<html><title>Not found</title></html>", "is a web page"),
        ('<?xml version="1.0"?>\n<Error><Code>Denied</Code></Error>', "is XML that holds no table"),
        ("<films>\n<movie><title>Salt</movie>", "line 2: the XML is broken"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a><movie title="&b;"/></a>', "declares entities"),
        ('{"title": "Unauthorized", "status": 401, "detail": "No key."}', "answer with the error 401"),
        ("Dear all, here is the list.\nWe saw a film, and liked it.\n", "has no title column"),
        ("Salt\nPaper Comet\nNight Orchard\n", "or add a header"),
        ("query,doc_id,grade\nbank heist,1,1\ntom hanks,2,0\n", "has no title column"),
    ],
)
def test_what_is_no_catalogue_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        load_movies(write("films", content))


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("cp1252", ["Amélie", "Ocean’s Eleven", "Les Misérables"]),
        ("cp1250", ["Obecná škola", "Pelíšky", "Ostře sledované vlaky"]),
        ("cp1251", ["Иваново детство", "Летят журавли", "Москва слезам не верит", "Белое солнце пустыни"]),
        ("gbk", ["霸王别姬", "活着", "让子弹飞"]),
        ("big5", ["悲情城市", "臥虎藏龍", "無間道"]),
        ("cp932", ["千と千尋の神隠し", "七人の侍"]),
        ("cp949", ["기생충", "올드보이", "살인의 추억"]),
    ],
)
def test_an_encoding_is_told_or_named(write, encoding, titles):
    path = write("films.csv", "title,year\n" + "".join(f"{title},1999\n" for title in titles), encoding)
    for named in (None, encoding):
        assert [movie.title for movie in load_movies(path, encoding=named)[0]] == titles


def test_a_doubtful_encoding_is_not_guessed(write):
    path = write("films.csv", "title,year\nAmélie,1999\nDéjà Vu,1999\n", "cp1252")  # or Amйlie, in cp1251
    with pytest.raises(InputError, match="--encoding"):
        load_movies(path)


@pytest.mark.parametrize("encoding", ["klingon", "zip"])
def test_an_unknown_encoding_is_refused(write, encoding):
    with pytest.raises(RequestError, match="no such encoding"):
        load_movies(write("films.csv", "title\nUp\n"), encoding=encoding)


def test_ratings_in_another_id_space_stop_the_build():
    films = [{"id": n, "title": f"Film {n}"} for n in range(10)]
    ratings = [{"user": 1, "film": n} for n in range(8, 100)]
    with pytest.raises(InputError, match=r"unknown films in 98% of its rows \(row 3, \.\.\.\)"):
        load_dataset(films, ratings=ratings)
    assert len(load_dataset(films[8:], ratings=ratings).ratings.films) == 2  # a part of the same catalogue


def test_stars_that_say_there_are_none_are_no_rating(train_on):
    dataset = train_on(ratings="user,film,stars\nann,7,n/a\nann,12,3\nbob,7,\n")
    assert dataset.ratings.stars.tolist() == [3, 5]
    assert dataset.files[1].warnings == ["1 row left out for having no rating (line 2)"]


def test_events_name_their_visitor_and_may_show_nothing(train_on):
    events = [
        {"query": "zzz", "shown": [], "visitor": "v1"},
        {"query": "up", "shown": ["12"], "visitor": "v1", "variant": "b", "filters": {"year_min": 2000}},
    ]
    dataset = train_on(clicks="\n".join(map(json.dumps, events)))
    assert [(click.user, click.visitor, click.variant) for click in dataset.clicks] == [(None, "v1", "b")]
    assert dataset.files[1].warnings == []
