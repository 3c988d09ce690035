"""The layouts of well-known data sets, in rows made up for these tests."""

import csv
import gzip
import json
import shutil

import pytest
from ingest.films import load_dataset

from hybrid.errors import InputError
from hybrid.schema.movie import Movie

MOVIELENS = {
    "csv": {
        "movies.csv": "movieId,title,genres\n"
        '1,Toy Story (1995),Animation|Children\n2,"Misérables, Les (1995)",Drama\n',
        "ratings.csv": "userId,movieId,rating,timestamp\n7,2,4.0,20\n7,1,5.0,10\n8,2,3.0,30\n",
        "tags.csv": "userId,movieId,tag,timestamp\n7,2,hugo,20\n",
    },
    "10m": {
        "movies.dat": "1::Toy Story (1995)::Animation|Children\n2::Misérables, Les (1995)::Drama\n",
        "ratings.dat": "7::2::4::20\n7::1::5::10\n8::2::3::30\n",
        "tags.dat": "7::2::hugo::20\n",
    },
    "1m": {
        "movies.dat": "1::Toy Story (1995)::Animation|Children's\n2::Misérables, Les (1995)::Drama\n".encode(
            "latin-1"
        ),
        "ratings.dat": "7::2::4::20\n7::1::5::10\n8::2::3::30\n",
        "users.dat": "7::F::1::10::48067\n",
    },
    "100k": {
        "u.item": (
            f"1|Toy Story (1995)|01-Jan-1995||http://x|0|0|0|1|1{'|0' * 14}\n"
            f"2|Misérables, Les (1995)|14-Feb-1997||http://y{'|0' * 8}|1{'|0' * 10}\n"
        ).encode("latin-1"),
        "u.data": "7\t2\t4\t20\n7\t1\t5\t10\n8\t2\t3\t30\n",
        "u1.base": "7\t2\t4\t20\n",
    },
}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("release", MOVIELENS)
def test_movielens_in_every_layout(write, tmp_path, release, zipped):
    for name, content in (MOVIELENS[release] | {"README.txt": "About"}).items():
        path = write(f"ml/{name}", content).parent
    dataset = load_dataset(shutil.make_archive(tmp_path / "ml", "zip", tmp_path, "ml") if zipped else path)
    assert [(m.id, m.title, m.year, m.genres, m.votes, m.rating) for m in dataset.movies] == [
        ("2", "Les Misérables", 1995, ("Drama",), 2, 3.5),
        ("1", "Toy Story", 1995, ("Animation", "Children"), 1, 5.0),
    ]
    assert dataset.movies[0].tags == (("hugo",) if release in ("csv", "10m") else ())
    assert dataset.ratings.user_ids == ["7", "8"]
    assert dataset.ratings.films.tolist() == [1, 0, 0]
    assert dataset.ratings.times.tolist() == [10, 20, 30]


def test_links_join_and_a_named_file_beats_the_folder(write):
    for name, content in MOVIELENS["csv"].items():
        write(f"ml/{name}", content)
    folder = write("ml/links.csv", "movieId,imdbId,tmdbId\n1,0114709,862\n").parent
    dataset = load_dataset(folder, ratings=write("mine.csv", "user,film\nann,1\n"))
    assert dataset.ratings.user_ids == ["ann"]
    assert dataset.movies[0].extra == {"imdbId": "0114709", "tmdbId": "862"}


def save_rows(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


@pytest.mark.parametrize(
    ("movies", "credits", "spell"),
    [
        ("tmdb_5000_movies.csv", "tmdb_5000_credits.csv", json.dumps),
        ("movies_metadata.csv", "credits.csv", repr),
    ],
)
def test_kaggle_tmdb(tmp_path, movies, credits, spell):
    film = {
        "genres": spell([{"id": 18, "name": "Drama"}, {"id": 878, "name": "Science Fiction"}]),
        "id": 9,
        "keywords": spell([{"id": 1, "name": "man's fate, in space"}]),
        "original_title": "Солярис",
        "overview": "A planet thinks.",
        "production_countries": spell([{"name": "Soviet Union"}]),
        "release_date": "1972-03-20",
        "title": "Solaris",
        "vote_average": 7.7,
        "vote_count": 357.0,
    }
    cast = [{"character": "Kris", "name": "Donatas Banionis", "profile_path": None}]
    crew = [{"job": "Director", "name": "A. Tarkovsky"}, {"job": "Editor", "name": "L. F."}]
    save_rows(tmp_path / movies, film)
    save_rows(tmp_path / credits, {"cast": spell(cast), "crew": spell(crew), "id": 9})
    save_rows(tmp_path / "ratings.csv", {"userId": 1, "movieId": 9, "rating": 4})
    dataset = load_dataset(tmp_path)
    assert dataset.movies == [
        Movie(
            "9", "Solaris", ("Солярис",), 1972, ("Drama", "Science Fiction"), "A planet thinks.",
            directors=("A. Tarkovsky",), actors=("Donatas Banionis",), characters=("Kris",),
            tags=("man's fate, in space",), votes=357, rating=7.7,
            released="1972-03-20", countries=("Soviet Union",),
            extra={"production_countries": [{"name": "Soviet Union"}], "release_date": "1972-03-20"},
        )
    ]  # fmt: skip
    assert dataset.ratings is None  # its ids are MovieLens's
    assert dataset.files[0].warnings == ["not read, though beside it: ratings.csv"]


def test_kaggle_netflix(write):
    text = (
        "show_id,type,title,director,cast,date_added,release_year,rating,listed_in,description\n"
        's1,Movie,Okja,Bong Joon Ho,"Ahn Seo-hyun, Paul Dano","June 28, 2017",2016,TV-MA,'
        '"Action & Adventure, TV Dramas, Children & Family Movies, Faith & Spirituality",A big pig.\n'
    )
    dataset = load_dataset(write("netflix_titles.csv", text))
    genres = ("Action", "Adventure", "Drama", "Children", "Family", "Faith & Spirituality")
    extra = {"type": "Movie", "date_added": "June 28, 2017", "rating": "TV-MA"}
    people = ("Bong Joon Ho",), ("Ahn Seo-hyun", "Paul Dano")
    assert dataset.movies == [
        Movie(
            "s1",
            "Okja",
            (),
            2016,
            genres,
            "A big pig.",
            *people,
            certificate="TV-MA",
            kind="movie",
            extra=extra,
        )
    ]
    assert dataset.files[0].warnings == []


def test_imdb_has_no_quoting(write):
    text = (
        "tconst\ttitleType\tprimaryTitle\toriginalTitle\tstartYear\tendYear\tgenres\n"
        'tt01\tmovie\t"Giliap"\t"Giliap"\t1975\t\\N\tCrime,Drama\n'
        'tt02\tshort\t"Open\tOuvert\t\\N\t\\N\t\\N\n'
        'tt03\tshort\tShut"\tShut"\t\\N\t\\N\t\\N\n'
    )
    write("imdb/title.ratings.tsv", "tconst\taverageRating\tnumVotes\ntt01\t6.2\t700\n")
    assert load_dataset(write("imdb/title.basics.tsv.gz", gzip.compress(text.encode())).parent).movies == [
        Movie(
            "tt01",
            '"Giliap"',
            (),
            1975,
            ("Crime", "Drama"),
            votes=700,
            rating=6.2,
            kind="movie",
            extra={"titleType": "movie"},
        ),
        Movie("tt02", '"Open', ("Ouvert",), kind="movie", extra={"titleType": "short"}),
        Movie("tt03", 'Shut"', kind="movie", extra={"titleType": "short"}),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
@pytest.mark.parametrize("title", ["电影名称", "片名"])
def test_chinese_exports(write, encoding, title):
    text = (
        f"豆瓣ID,{title},导演,主演,类型,年份,简介,评分,评价人数\r\n"
        "42,活着,张艺谋,葛优 / 巩俐,剧情、历史,1994,福贵的一生，起起落落。,9.3,850000\r\n"
    )
    dataset = load_dataset(write("电影.csv", text, encoding))
    people = ("张艺谋",), ("葛优", "巩俐")
    assert dataset.movies == [
        Movie(
            "42",
            "活着",
            (),
            1994,
            ("剧情", "历史"),
            "福贵的一生，起起落落。",
            *people,
            votes=850000,
            rating=9.3,
        )
    ]
    assert dataset.files[0].columns["title"] == title


def test_two_catalogues_in_one_folder_are_not_guessed_between(write):
    write("both/movies.csv", "title\nUp\n")
    with pytest.raises(InputError, match=r"Both movies\.csv and movies\.json could be meant"):
        load_dataset(write("both/movies.json", '[{"title": "Heat"}]').parent)


def test_real_files_lose_no_row(shared):
    data = shared / "data"
    small = load_dataset(data / "ml-latest-small")
    assert [report.rows for report in small.files] == [9742, 9742, 3683, 100_836]
    assert (small.movies[0].title, small.movies[0].votes) == ("Forrest Gump", 329)
    msrd = load_dataset(data / "msrd/movies.jsonl.gz", judgments=data / "msrd/judgments.tsv.gz")
    douban = load_dataset(data / "douban/movies.csv")
    assert [(report.rows, report.warnings) for report in msrd.files + douban.files] == [
        (9750, []),
        (244_924, []),
        (2065, []),
    ]
