"""Titles as people type them, in English and Chinese."""

import random

import pytest
from support.command import on


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("the matrix", "The Matrix"),
        ("MATRIX", "The Matrix"),
        ("heat", "Heat"),
        ("the heat", "The Heat"),
        ("alien", "Alien"),
        ("aliens", "Aliens"),
        ("amelie", "Amélie"),
        ("it", "It"),
        ("up movie", "Up"),
        ("1917", "1917"),
        ("pride and prejudice", "Pride & Prejudice"),
        ("oceans 11", "Ocean's Eleven"),
        ("spiderman", "Spider-Man"),
        ("wall e", "WALL-E"),
        ("walle", "WALL-E"),
        ("ghost busters", "Ghostbusters"),
        ("rocky 2", "Rocky II"),
        ("rocky four", "Rocky IV"),
        ("toy story iii", "Toy Story 3"),
        ("godfather 2", "The Godfather Part II"),
        ("shrek2", "Shrek 2"),
        ("seven", "Se7en"),
        ("watch inception full movie online", "Inception"),
        ("cast away", "Cast Away"),
        ("full metal jacket", "Full Metal Jacket"),
        ("the shawshank redem", "The Shawshank Redemption"),
        ("home alo", "Home Alone"),
        ("lebo", "The Big Lebowski"),
        ("霸王别姬", "霸王别姬"),
        ("霸王別姬", "霸王别姬"),
        ("無間道", "无间道"),
        ("shaolinzuqiu", "少林足球"),
        ("shao lin zu qiu", "少林足球"),
        ("战狼２", "战狼2"),
        ("战狼二", "战狼2"),
        ("我想看让子弹飞", "让子弹飞"),
        ("电影活着在线观看", "活着"),
        ("月光宝盒", "大话西游之月光宝盒"),
        ("一起追的女", "那些年，我们一起追的女孩"),
        ("我想看我不是", "我不是药神"),
        ("流浪地球 full movie", "流浪地球"),
    ],
)
def test_the_typed_title_leads(sample_index, query, title):
    response = sample_index.search(query)
    assert response.hits[0].title == title


@pytest.mark.parametrize(
    ("query", "year"), [("dune 1984", 1984), ("2021 dune", 2021), ("倩女幽魂 2011", 2011)]
)
def test_a_year_tells_remakes_apart(sample_index, query, year):
    assert sample_index.search(query).hits[0].year == year


@pytest.mark.parametrize("query", ["lotr", "LOTR movie"])
def test_initials_find_the_series(sample_index, query):
    assert all(hit.title.startswith("The Lord of the Rings") for hit in sample_index.search(query, k=3).hits)


@pytest.mark.parametrize(
    ("query", "corrected", "title"),
    [
        ("intersteller", "interstellar", "Interstellar"),
        ("pulp ficton", "pulp fiction", "Pulp Fiction"),
        ("tom hnaks apollo", "tom hanks apollo", "Apollo 13"),
        ("dinosuars", "dinosaurs", "Jurassic Park"),
        ("gladiator", None, "Gladiator"),
        ("gladiator in hindi", None, "Gladiator"),
        ("spiderman", None, "Spider-Man"),
    ],
)
def test_only_a_mended_spelling_is_reported(sample_index, query, corrected, title):
    response = sample_index.search(query)
    assert (response.corrected, response.hits[0].title) == (corrected, title)


def test_one_slip_anywhere_in_a_long_title_still_finds_it(sample_index):
    rng = random.Random(1)
    titles = [
        hit.title for hit in sample_index.search("", k=300).hits if hit.title.replace(" ", "").isalpha()
    ]
    for title in rng.sample([title for title in titles if title.isascii() and len(title) > 12], 30):
        at = rng.choice(
            [
                at
                for at in range(1, len(title) - 1)
                if title[at : at + 2].islower() and " " not in title[at : at + 2]
            ]
        )
        a, b = title[at : at + 2]
        typed = title[:at] + rng.choice([b, a + a + b, b + a, "q" + b]) + title[at + 2 :]
        assert sample_index.search(typed).hits[0].title == title, typed


@pytest.mark.parametrize("mode", ["ranked", "fused", "bm25", "knn"])
@pytest.mark.parametrize("query", ["xqzjvkw", "blorptang", "florbix wuzzle", "镕鼐瘊耧", "桌跑蓝酸", "?!"])
def test_nonsense_finds_nothing(sample_index, query, mode):
    response = sample_index.search(query, mode=mode)
    assert (response.hits, response.total, response.corrected) == ([], 0, None)


def test_among_equal_titles_the_better_known_leads(build):
    index = build([{"id": str(votes), "title": "Crash", "votes": votes} for votes in (3, 900, 40)])
    assert index.search("crash").hits[0].id == "900"


def test_a_title_of_symbols_or_stop_words_can_be_found(build):
    titles = ["$", "Us", "The The", "的"]
    index = build([{"id": title, "title": title} for title in titles])
    assert [index.search(title).hits[0].id for title in titles] == titles


@pytest.mark.parametrize(
    ("typed", "title"), [("toy st", "Toy Story"), ("interst", "Interstellar"), ("少林", "少林足球")]
)
def test_suggestions_start_with_what_was_typed(sample_index, typed, title):
    assert sample_index.suggest(typed).hits[0].title.startswith(title)


def test_a_film_added_live_is_found_by_a_title_that_reads_as_something_else(
    build, run_hybrid, tmp_path, index_name, es
):
    index = build(
        [{"id": str(year), "title": "Dread", "genres": ["Horror"], "year": year} for year in (1998, 1999)]
    )
    titles = ["Scary Movie", "No Horror Before 2000", "Watch", "1999", "Dreadz"]
    added = tmp_path / "added.csv"
    added.write_text("id,title,year\n" + "".join(f"new {title},{title},2031\n" for title in titles))
    assert run_hybrid("upsert", added, *on(index_name, es)).code == 0
    responses = [index.search(title) for title in titles]
    assert [(response.hits[0].title, response.corrected) for response in responses] == [
        (t, None) for t in titles
    ]
    assert index.search("2031").total == len(titles)
