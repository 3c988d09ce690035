"""Ratings, tags, judgments, clicks and synonyms. Films 0, 1 and 2 have the ids 007, 7 and 12."""

import json
import random

import pytest

from hybrid.errors import InputError
from hybrid.ingest.load import load_dataset
from hybrid.schema.dataset import Impression, Judged, Synonym


def rows(ratings):
    users = [ratings.user_ids[user] for user in ratings.users]
    return list(
        zip(users, ratings.films.tolist(), ratings.stars.tolist(), ratings.times.tolist(), strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "user,film,stars\nbob,007,4.5\nann,7,1\nann,12,5\n",
        "user,film,stars\nbob,007,9\nann,7,2\nann,12,10\n",
        "user,film,stars\nbob,007,90\nann,7,20\nann,12,100\n",
        "user,film,stars\nbob,007,4.5\nann,7.0,1\nann,12.0,\n",
        "bob,007,4.5\nann,7,1\nann,12,5\n",
        "Rating;Movie ID;User ID\n4,5;007;bob\n1;7;ann\n5;12;ann\n",
        "用户ID,电影ID,评分\nbob,007,4.5\nann,7,很差\nann,12,力荐\n",
        "user,title,stars\nbob,alien,4.5\nann,Heat (1995),1\nann,Up,5\n",
        '[{"user": "bob", "film": "007", "stars": 4.5}, {"user": "ann", "film": 7, "stars": 1}, '
        '{"user": "ann", "film": 12}]',
    ],
)
def test_ratings_teach_the_same_in_any_form(train_on, text):
    dataset = train_on(ratings=text)
    assert rows(dataset.ratings) == [("ann", 1, 1, 0), ("ann", 2, 5, 0), ("bob", 0, 4.5, 0)]
    assert dataset.files[1].warnings == []


def test_thumbs_are_the_ends_of_the_scale(train_on):
    assert train_on(ratings="user,film,liked\na,007,true\na,7,0\na,12,-1\n").ratings.stars.tolist() == [
        5,
        0.5,
        0.5,
    ]


def test_stars_under_an_unfamiliar_name_are_pointed_out(train_on):
    text = "user,film,verdict\nann,7,2\n"
    assert "--field ratings.stars=COLUMN names one of verdict" in train_on(ratings=text).files[1].warnings[0]
    assert rows(train_on({"ratings.stars": "verdict"}, ratings=text).ratings) == [("ann", 1, 2, 0)]


@pytest.mark.parametrize(
    "times",
    [
        ("1706659200", "1704153600"),
        ("1706659200000", "1704153600000.0"),
        ("1.706.659.200", "1.704.153.600"),
        ("2024-01-31", "2024-01-02T08:00:00+08:00"),
        ("31/01/2024", "02/01/2024"),
        ("1/31/2024 0:00", "1/2/2024 0:00"),
        ("31 Jan 2024", "2024年1月2日"),
        ("45322", "45293"),
    ],
)
def test_times_in_any_spelling(train_on, times):
    ratings = train_on(ratings="user,film,time\nann,7,{}\nann,12,{}\n".format(*times)).ratings
    assert rows(ratings) == [("ann", 2, 5, 1704153600), ("ann", 1, 5, 1706659200)]


def test_an_ambiguous_date_is_not_guessed(train_on):
    with pytest.raises(InputError, match="ratings, line 3: '01/02/2024' may be day first or month first"):
        train_on(ratings="user,film,time\nann,7,01/01/2024\nann,12,01/02/2024\n")


def test_bad_ratings_are_counted_with_their_lines(train_on):
    good = "".join(f"u{number},007,3,1\n" for number in range(40))
    bad = "ann,7,2,20\nann,7,4,10\nbob,07,3,1\nbob,99,3,1\n,7,3,1\ncat,7,good,1\ncat,12,55,1\ndan,7,3,soon\n"
    dataset = train_on(ratings=f"user,film,stars,time\n{bad}{good}")
    assert rows(dataset.ratings)[:3] == [("ann", 1, 2, 20), ("dan", 1, 3, 0), ("u0", 0, 3, 1)]
    assert len(dataset.ratings.user_ids) == 42
    assert dataset.files[1].warnings == [
        "1 row kept without a time, which is unreadable (line 9), such as 'soon'",
        "1 row left out for naming no user (line 6)",
        "2 rows left out for naming an unknown film (lines 4, 5)",
        "2 rows left out for stars that are not a number up to 5 (lines 7, 8)",
        "1 row replaced by the same user's later rating of the film (line 3)",
    ]


def test_many_ratings_agree_with_a_plain_reading(write):
    rng = random.Random(0)
    given = [
        (f"u{rng.randrange(90)}", str(rng.randrange(60)), rng.randint(1, 10), rng.randint(1, 9))
        for _ in range(5000)
    ]
    catalog = write("films.csv", "id,title\n" + "".join(f"{film},Film {film}\n" for film in range(61)))
    dataset = load_dataset(
        catalog, ratings=write("r.csv", "".join("{},{},{},{}\n".format(*row) for row in given))
    )

    ordered = sorted(enumerate(given), key=lambda entry: (entry[1][0], entry[1][3], entry[0]))
    last = {row[:2]: line for line, row in ordered}
    kept = [row for line, row in ordered if last[row[:2]] == line]
    movies = dataset.movies
    assert [
        (user, movies[film].id, stars * 2, time) for user, film, stars, time in rows(dataset.ratings)
    ] == kept
    assert movies == sorted(movies, key=lambda movie: (-(movie.votes or 0), movie.id))
    best = [stars for _, film, stars, _ in kept if film == movies[0].id]
    assert (movies[0].votes, movies[0].rating) == (len(best), pytest.approx(sum(best) / len(best)))
    assert (movies[-1].id, movies[-1].votes, movies[-1].rating) == ("60", None, None)


def test_a_catalogue_keeps_its_own_votes_and_scale(write):
    catalog = write("films.csv", "id,title,votes,rating\n1,Up,900,8.3\n2,Heat,,\n")
    movies = load_dataset(catalog, ratings=write("r.csv", "user,film,stars\na,1,2\na,2,4\n")).movies
    assert [(movie.votes, movie.rating) for movie in movies] == [(900, 8.3), (None, None)]


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("ratings", "user,film\na,99\n"),
        ("tags", "film,tag\n99,a\n"),
        ("judgments", "query,film,grade\na,99,1\n"),
    ],
)
def test_a_file_about_other_films_is_refused(train_on, role, text):
    with pytest.raises(
        InputError, match=f"{role} has no usable row: 1 row left out for naming an unknown film"
    ):
        train_on(**{role: text})


def test_tags_are_distinct_and_most_used_first(train_on):
    text = 'film,tag\n7,"long, slow"\n7,Heist\n7,heist\n7,heist\n7,la\n7,la\n99,x\n7,\n'
    dataset = train_on(tags=text + "".join(f"12,tag {number:02}\n" for number in range(60)) + "12,tag 59\n")
    assert dataset.movies[1].tags == ("heist", "la", "long, slow")
    assert dataset.movies[2].tags == ("tag 59", *(f"tag {number:02}" for number in range(49)))
    assert dataset.files[1].warnings == [
        "only the 50 most used tags were kept for 1 of the films",
        "1 row left out for naming an unknown film (line 8)",
        "1 row left out for having no readable tag (line 9)",
    ]


def test_judgments_gather_by_query(train_on):
    text = 'query_id\tquery\tdoc_id\tgrade\n1\t"heist\t7\t3\n'
    text += '2\t1979\t007\t1\n1\t"heist\t12\t-1\n1\t"heist\t7\t2\n3\tup\t12\t?\n'
    dataset = train_on(judgments=text)
    assert dataset.judgments == [Judged('"heist', {1: 2.5, 2: 0}), Judged("1979", {0: 1})]
    assert dataset.files[1].warnings == [
        "1 row averaged with an earlier grade for the same query and film (line 5)",
        "1 row left out for having no readable grade (line 6)",
    ]


def log(*events):
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events).encode()


def test_clicks(train_on):
    dataset = train_on(
        clicks=log(
            {"query": "heist", "shown": ["7", "12"], "clicked": [], "search_id": "a", "time": 5},
            {"query": "", "shown": ["gone", 12], "clicked": [12, "gone", "7"], "user": 42, "watched": "12"},
            {"query": "heist", "shown": ["7", "12"], "clicked": ["7"], "search_id": "a", "time": 9.5},
            {"query": "old", "shown": ["gone"], "clicked": []},
        )
    )
    assert dataset.clicks == [
        Impression("heist", (1, 2), (1,), time=9),
        Impression("", (-1, 2), (2,), "42", 2),
    ]
    assert dataset.files[1].warnings == [
        "1 row kept without the unknown films named there (line 2)",
        "1 row kept without the clicks on films that were not shown (line 2)",
        "1 row left out for showing no known film (line 4)",
    ]


def test_a_click_log_may_be_torn_anywhere(train_on):
    line = log({"query": "英雄", "shown": ["7"], "clicked": ["7"]})
    assert train_on(clicks="").clicks == []
    for cut in range(1, len(line) - 1):
        for before, after in [(0, 0), (1, 0), (0, 1)]:
            dataset = train_on(clicks=line * before + line[:cut] + (b"\n" + line) * after)
            assert dataset.clicks == [Impression("英雄", (1,), (1,))] * (before + after)
            assert dataset.files[1].warnings == [
                f"1 row left out for not being a whole JSON object (line {before + 1})"
            ]


def test_solr_synonyms(train_on):
    text = "# films\n\nSci Fi, sf\nlotr, rings => lord of the rings\n"
    text += "sf => san francisco\n1\\,000 => 1\\,000, 1k\n星爷，周星驰\na => \n"
    dataset = train_on(synonyms=text)
    assert dataset.synonyms == [
        Synonym("sci fi", ("sf",), False),
        Synonym("sf", ("sci fi", "san francisco"), False),
        Synonym("lotr", ("lord of the rings",), True),
        Synonym("rings", ("lord of the rings",), True),
        Synonym("1,000", ("1k",), False),
        Synonym("星爷", ("周星驰",), False),
        Synonym("周星驰", ("星爷",), False),
    ]
    assert dataset.files[1].warnings == [
        "1 row left out for being neither `a, b` nor `a => b` (line 8), such as 'a =>'"
    ]


@pytest.mark.parametrize(
    "odd", ["", "ann,7", '"ann",7,2,3', "ann,7,,3", "ann,7,2,2024-01-31", "user,film,stars,time"]
)
def test_the_fast_way_through_ratings_agrees_with_the_careful_one(train_on, monkeypatch, odd):
    rng = random.Random(0)
    lines = [
        f"u{rng.randrange(99)},{rng.choice(['007', 7, 12, 5])},{rng.randint(1, 5)},{at}" for at in range(300)
    ]
    text = "\n".join(["Ratings", "user,film,stars,time", *lines[:200], odd, *lines[200:], "", ""])
    careful = train_on(ratings=text)
    monkeypatch.setattr("hybrid.ingest.formats.delimited._BULK_BYTES", 0)
    for block in (1, 500, 10**6):
        monkeypatch.setattr("hybrid.ingest.formats.bulk._BLOCK", block)
        fast = train_on(ratings=text)
        assert (rows(fast.ratings), fast.files) == (rows(careful.ratings), careful.files)
