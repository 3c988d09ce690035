"""Requests in plain words, on a small invented catalogue."""

import csv
import random

import pytest
from support import command, servers

import hybrid
from hybrid.query.constraints.wordings import tables

COLUMNS = "title year genres country certificate runtime type rating votes director cast characters plot"
FILMS = """
Harbour Lights|1955|Drama;Romance|US|G|125|Movie|8.4|900|Ida Marlowe|Tess Okafor||A fisherman's widow waits.
Dry Gulch|1962|Western|US|PG|101|Movie|8.8|4000|Cole Brandt|Cole Brandt||A sheriff stands alone.
Dust and Spurs|1992|Western|US|R|131|Movie|6.1|3000|Ida Marlowe|Cole Brandt||A rancher seeks revenge.
The Long Ride|1994|Western;Comedy|US|PG-13|88|Movie|7.2|2500|Cole Brandt|Tess Okafor||Two cowboys get lost.
Making Marlowe|2015|Documentary|US|NR|70|Movie|6.5|5000|Pat Quill|Ida Marlowe||Ida Marlowe on Marlowe.
Seoul Night|2014|Thriller|KR|R|112|Movie|7.9|3500|Han Jiwoo|Bae Minho||A detective hunts a killer.
The Well|2016|Thriller;Horror|KR|R|105|Movie|7.1|2800|Han Jiwoo|Bae Minho||A ghost haunts a detective.
Slow River|2012|Thriller|KR|R|150|Movie|7.4|1500|Han Jiwoo|Bae Minho||A detective drags a river.
Precinct Nine|2019|Crime|GB|TV-MA||TV Show|8.0|2000|Pat Quill|Rory Finch||Detectives work a city.
Vault|1998|Crime;Thriller|US|R|140|Movie|8.1|6000|Pat Quill|Rory Finch||Thieves plan a bank heist.
Butterfingers|2003|Crime;Comedy|GB|PG-13|92|Movie|6.9|1200|Pat Quill|Rory Finch||Thieves botch a bank heist.
Paris Kisses|2021|Comedy;Romance|FR|PG-13|85|Movie|6.2|800|Luc Verne|Tess Okafor||Two bakers fall in love.
Little Otter|2020|Animation;Family|US|G|75|Movie|7.0|1800|Luc Verne|||An otter finds friendship and joy.
Moon Pup|2008|Animation;Family|JP||80|Movie|7.6|60|Luc Verne|||A puppy flies to the moon.
Dragon Camp|2011|Adventure;Family|US|PG|99|Movie|6.4|1700|Luc Verne|||Children tame a dragon.
Filthy Toons|2016|Animation;Comedy|US||89|Movie|5.5|2600|Pat Quill|||Groceries swear.
18 Year Old Rebel|2009|Comedy|US|R|93|Movie|4.0|700|Pat Quill|||A 5 year old grudge ends a party.
Beachhead|1970|War|US|PG|160|Movie|7.7|3300|Ida Marlowe|||Soldiers fight the Nazis in World War II.
Monsoon Patrol|1987|War|US|R|118|Movie|7.5|3100|Ida Marlowe|||Soldiers are lost in a jungle.
Last Letters|2005|Drama|US|PG-13|110|Movie|7.8|1400|Ida Marlowe|||A dying mother, and her son's grief.
Before Dawn|1995|Romance|US|R|100|Movie|7.3|2200|Luc Verne|||Strangers talk all night.
No Place for Young Men|2007|Thriller|US|R|122|Movie|8.2|5200|Pat Quill|||A hunter finds a suitcase.
Best in Town|2000|Comedy|US|PG-13|90|Movie|5.9|600|Pat Quill|||A baking contest.
Wren Hollis and the Glass Key|2001|Fantasy|GB|PG|120|Movie|7.1|5100|Al Penn|Uma Dray|Wren;Osk|A key.
Wren Hollis and the Salt King|2002|Fantasy|GB|PG|121|Movie|7.0|4900|Al Penn|Uma Dray|Wren;Osk|A king.
Wren Hollis and the Iron Owl|2004|Fantasy|GB|PG|122|Movie|7.2|5300|Al Penn|Uma Dray|Wren;Osk|An owl.
Wren Hollis and the End: Part 2|2006|Fantasy|GB|PG|123|Movie|7.3|4700|Al Penn|Uma Dray|Wren;Osk|An end.
Slugger|1976|Sport|US|PG|119|Movie|7.9|4100|Vic Stroud|Vic Stroud|Mickey Zane|A boxer gets a chance.
Slugger II|1979|Sport|US|PG|117|Movie|7.0|4400|Vic Stroud|Vic Stroud|Mickey Zane|A boxer's rematch.
The Slugger Ghoul Show|1975|Musical|US|R|98|Movie|7.0|3900|Dot Hale|Kip Lorne|Doctor Ghoul|A castle.
"""
COUNTRIES = {"US": "United States", "KR": "South Korea", "GB": "UK", "FR": "FR", "JP": "日本"}
CHINESE = [
    ["片名", "年份", "类型", "制片国家/地区", "语言", "片长", "评分", "导演", "主演", "简介"],
    ["茶楼风云", 1992, "喜剧", "中国香港", "粤语", "95分钟", 8.6, "陈大文", "林小满", "伙计大闹茶楼。"],
    [
        "胡同趣事",
        2015,
        "喜剧 / 爱情",
        "中国大陆",
        "汉语普通话",
        "125分钟",
        6.5,
        "林小满",
        "赵青",
        "邻居相爱。",
    ],
    ["夜半古井", 2018, "恐怖", "韩国", "韩语", "88分钟", 7.0, "朴正浩", "金秀雅", "古井里有鬼。"],
    ["小熊过河", 2020, "动画 / 儿童", "中国大陆", "汉语普通话", "70分钟", 7.5, "赵青", "", "小熊找朋友。"],
    ["远去的信", 2005, "剧情 / 家庭", "日本", "日语", "130分钟", 9.1, "山田一", "", "母亲身患绝症去世。"],
    ["不要回头", 2011, "悬疑", "中国大陆", "汉语普通话", "100分钟", 6.0, "陈大文", "赵青", "侦探追查真相。"],
]
WREN = [f"Wren Hollis and the {end}" for end in ("Glass Key", "Salt King", "Iron Owl", "End: Part 2")]


def _indexed(rows, es, folder):
    name, path = servers.unique_name(), folder / "films.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    built = command.run("index", path, *command.on(name, es))
    assert built.code == 0, built.stderr
    yield hybrid.open(name, es=es)
    if es:
        servers.delete_indices(es, name)


@pytest.fixture(scope="module")
def index(es, tmp_path_factory):
    rows = [line.split("|") for line in FILMS.strip().splitlines()]
    rows = [[COUNTRIES.get(cell, cell).replace(";", "|") for cell in row] for row in rows]
    yield from _indexed([COLUMNS.split(), *rows], es, tmp_path_factory.mktemp("english"))


@pytest.fixture(scope="module")
def chinese(es, tmp_path_factory):
    yield from _indexed(CHINESE, es, tmp_path_factory.mktemp("chinese"))


def titles(index, query, **options):
    return [hit.title for hit in index.search(query, k=50, **options).hits]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("westerns without comedy", "Dry Gulch, Dust and Spurs"),
        ("non-comedy westerns", "Dry Gulch, Dust and Spurs"),
        ("war films not about WWII", "Monsoon Patrol"),
        ("korean thrillers, no ghosts", "Seoul Night, Slow River"),
        ("westerns without tess okafor", "Dry Gulch, Dust and Spurs"),
        ("crime, but not a series or a comedy", "Vault"),
        ("westerns, I don't want anything funny", "Dry Gulch, Dust and Spurs"),
        ("westerns, I don't want anything longer than 2 hours", "Dry Gulch, The Long Ride"),
        ("westerns, no movies with tess okafor", "Dry Gulch, Dust and Spurs"),
        ("korean thrillers, shouldn't be scary", "Seoul Night, Slow River"),
        ("5 year old movies", "Little Otter, Moon Pup, Harbour Lights"),
        ("anything with tess okafor is a no, westerns", "Dry Gulch, Dust and Spurs"),
        ("westerns between '90 and '93", "Dust and Spurs"),
        ("animation that won't scare my 5 year old", "Little Otter, Moon Pup"),
        ("korean thrillers, not too violent", "Seoul Night, Slow River"),
        ("westerns before 1980", "Dry Gulch"),
        ("early 90s westerns", "Dust and Spurs, The Long Ride"),
        ("crime 1995-2000", "Vault"),
        ("war movies from the 70s or 80s", "Beachhead, Monsoon Patrol"),
        ("new comedies", "Paris Kisses"),
        ("classic war films", "Beachhead"),
        ("last year", "Little Otter"),
        ("westerns under an hour and a half", "The Long Ride"),
        ("thrillers over 2h15", "Slow River, Vault"),
        ("a short western", "The Long Ride"),
        ("french or british comedy", "Paris Kisses, Butterfingers"),
        ("cartoons from japan", "Moon Pup"),
        ("crime series", "Precinct Nine"),
        ("pg-13 westerns", "The Long Ride"),
        ("movies for a 5 year old", "Little Otter, Moon Pup, Harbour Lights"),
        ("animation for my kids", "Little Otter, Moon Pup"),
        ("directed by cole brandt", "Dry Gulch, The Long Ride"),
        ("starring cole brandt", "Dry Gulch, Dust and Spurs"),
        ("westerns marlowe directed", "Dust and Spurs"),
        ("westerns rated above 7", "Dry Gulch, The Long Ride"),
        ("hidden gems", "Harbour Lights, Precinct Nine, Last Letters, Beachhead, Moon Pup"),
        ("westerns made in 1993 or later", "The Long Ride"),
        ("my daughter is 4, what can she watch", "Little Otter, Moon Pup, Harbour Lights"),
        ("something scary", "The Well"),
        ("play something with bae minho", "Seoul Night, The Well, Slow River"),
        ("korean thriller under 2 hours from the 2010s, no horror", "Seoul Night"),
        ("韩国恐怖片", "The Well"),
    ],
)
def test_a_request_gives_just_the_films_that_pass(index, query, wanted):
    assert set(titles(index, query)) == set(wanted.split(", "))


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("喜剧片不要爱情", "茶楼风云"),
        ("2010年以后的喜剧", "胡同趣事"),
        ("八九十年代的港片", "茶楼风云"),
        ("两小时以上", "胡同趣事 远去的信"),
        ("粵語喜劇", "茶楼风云"),
        ("适合小孩看的", "小熊过河"),
        ("林小满导演的电影", "胡同趣事"),
        ("评分9分以上", "远去的信"),
        ("九分以上的电影", "远去的信"),
        ("喜剧，香港的不要", "胡同趣事"),
        ("喜剧，别给我推香港的", "胡同趣事"),
        ("korean movies", "夜半古井"),
    ],
)
def test_a_chinese_catalogue_is_read_the_same_way(chinese, query, wanted):
    assert set(titles(chinese, query)) == set(wanted.split())


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("best westerns", ["Dry Gulch", "The Long Ride", "Dust and Spurs"]),
        ("tearjerker", ["Last Letters"]),
        ("like Vault but funny", ["Butterfingers"]),
        ("wren hollis 2", WREN[1:2]),
        ("the third wren hollis movie", WREN[2:3]),
        ("latest wren hollis", WREN[3:]),
        ("wren hollis in order", WREN),
        ("first slugger", ["Slugger"]),
        ("um can you find me that one with the otter", ["Little Otter"]),
    ],
)
def test_what_was_asked_for_leads(index, query, wanted):
    assert titles(index, query)[: len(wanted)] == wanted


def test_chinese_moods_and_quality(chinese):
    assert titles(chinese, "推荐几部催泪的电影")[0] == "远去的信"
    assert titles(chinese, "高分喜剧") == ["茶楼风云", "胡同趣事"]


def test_a_director_s_own_films_lead_one_about_her(index):
    assert titles(index, "marlowe movies").index("Making Marlowe") == 5


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("before dawn", "Before Dawn"),
        ("no place for young men", "No Place for Young Men"),
        ("no place for you", "No Place for Young Men"),
        ("no plase for young men", "No Place for Young Men"),
        ("best in town 2000", "Best in Town"),
        ("can you play the long ride", "The Long Ride"),
        ("last letters", "Last Letters"),
        ("slugger 2", "Slugger II"),
    ],
)
def test_a_title_wins(index, query, title):
    response = index.search(query)
    assert (response.hits[0].title, response.understood) == (title, [])


def test_a_chinese_title_wins(chinese):
    response = chinese.search("不要回头")
    assert (response.hits[0].title, response.understood) == ("不要回头", [])


def test_each_constraint_is_told_as_typed_and_as_a_filter(index):
    response = index.search("Korean thriller under 2 hours, NO horror")
    assert [(each.text, each.filter) for each in response.understood] == [
        ("Korean", 'countries:"South Korea"'),
        ("thriller", "genres:Thriller"),
        ("under 2 hours", "runtime < 120"),
        ("NO horror", "not genres:Horror"),
    ]


@pytest.mark.parametrize(
    "query", ["for a 9 year old", "westerns not from the 90s", "comedy or war, 80s and 90s", "hidden gems"]
)
def test_the_filters_told_give_the_same_films(index, query):
    kql = " and ".join(f"({each.filter})" for each in index.search(query).understood)
    assert set(titles(index, "", filter=kql)) == set(titles(index, query)) != set()


def test_the_weakest_constraint_is_given_up_but_never_an_audience(index):
    response = index.search("short war films")
    assert [(each.text, each.relaxed) for each in response.understood][:2] == [
        ("short", True),
        ("war", False),
    ]
    assert set(titles(index, "horror for a 5 year old")) <= set(titles(index, "for a 5 year old"))


def test_a_certificate_that_the_build_never_saw_passes_no_audience(index_name):
    film = {"title": "Otter", "genres": "Family"}
    index = hybrid.build([film | {"id": 1, "certificate": "G"}, film | {"id": 2}], index_name)
    index.upsert([film | {"id": 3, "certificate": "NC-17"}])
    assert {hit.id for hit in index.search("movies for a 5 year old").hits} == {"1", "2"}


def test_ruling_out_a_person_does_not_tell_that_one_exists_outside_the_scope(index):
    for query in "not bae minho", "westerns, not bae minho":
        assert "minho" in str(index.search(query).understood)
        assert "minho" not in str(index.within("year < 2000").search(query).understood)


def test_an_audience_holds_beside_a_long_description(index):
    query = "for a 5 year old: a lonely animal meets strangers, flies far away, hunts a killer and finds joy"
    assert {"Little Otter"} <= set(titles(index, query)) <= set(titles(index, "for a 5 year old"))


@pytest.mark.parametrize(
    "query", ["a movie about kids", "a kid with a dragon", "a man with no friends", "movies set in the 90s"]
)
def test_a_subject_is_no_constraint(index, query):
    assert {each.filter for each in index.search(query).understood} <= {"kind:movie"}


def test_facets_are_true_under_a_sort_that_gave_up_a_constraint(index):
    response = index.search("funny detective movies", sort="year", facets=["genres"])
    assert response.facets["genres"]
    for genre, count in response.facets["genres"].items():
        assert index.search("funny detective movies", sort="year", filter=f"genres:{genre}").total == count


def test_a_constraint_on_a_missing_column_is_words(chinese):
    assert chinese.search("pg-13 喜剧").understood == []


def test_any_jumble_of_wordings_is_answered(index):
    rng = random.Random(0)
    words = [
        word.strip("()[],")
        for file in ("english.txt", "chinese.txt")
        for line in tables.lines(file)
        if line.startswith(" ")
        for word in line.replace("|", " ").split()
    ]
    words += ["0", "3", "90", "1995", "7.5", "9" * 30, "vault", "cole brandt", "ß", "½", "٣", ",", "-"] * 60
    for _ in range(150):
        query = " ".join(rng.choices(words, k=rng.randint(1, 7)))
        assert all(each.text in query for each in index.search(query).understood), query
