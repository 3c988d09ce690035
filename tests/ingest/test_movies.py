"""What a catalogue's cells become."""

import json
import subprocess
import sys

import pytest
from ingest.films import load_movies

from hybrid.errors import InputError, RequestError
from hybrid.schema.movie import Movie


@pytest.fixture
def read(write):
    """The film that one row gives, and the warnings."""

    def one(**cells):
        (movie,), report = load_movies(write("film.json", json.dumps([{"id": 1, "title": "Up"} | cells])))
        return movie, report.warnings

    return one


@pytest.mark.parametrize(
    ("cell", "title", "aliases", "year"),
    [
        ("Matrix, The (1999)", "The Matrix", (), 1999),
        ("Enfer, L' (1994) ", "L'Enfer", (), 1994),
        ("Boot, Das (Boat, The) (1981)", "Das Boot", ("The Boat",), 1981),
        ("Tin Drum, The (Blechtrommel, Die) (1979)", "The Tin Drum", ("Die Blechtrommel",), 1979),
        ("Godfather, The: Part II (1974)", "The Godfather: Part II", (), 1974),
        ("Seven (a.k.a. Se7en) (1995)", "Seven", ("Se7en",), 1995),
        ("Island, The (a.k.a. Naked Island) (Hadaka) (1960)", "The Island", ("Naked Island", "Hadaka"), 1960),
        ("(500) Days of Summer (2009)", "(500) Days of Summer", (), 2009),
        ("Serial (Bad) Weddings (2014)", "Serial (Bad) Weddings", (), 2014),
        ("Frontière(s) (2007)", "Frontière(s)", (), 2007),
        ("I Do (but I Don't) (2004)", "I Do (but I Don't)", ("I Do",), 2004),
        ("Die, Mommie, Die (2003)", "Die, Mommie, Die", (), 2003),
        ("I, Robot (2004)", "I, Robot", (), 2004),
        ("Death Note (2006–2007)", "Death Note", (), 2006),
        ("Millions Game, The (Das Millionenspiel)", "The Millions Game", ("Das Millionenspiel",), None),
        ("Blade Runner 2049", "Blade Runner 2049", (), None),
    ],
)
def test_movielens_titles(write, cell, title, aliases, year):
    movies, _ = load_movies(write("movies.csv", f'movieId,title,genres\n1,"{cell}",(no genres listed)\n'))
    assert movies == [Movie("1", title, aliases, year)]


@pytest.mark.parametrize(
    ("cell", "year", "title"),
    [
        ("BPM (Beats per Minute)", 2017, "BPM (Beats per Minute)"),
        ("赤壁(上)", None, "赤壁(上)"),
        ("Live, Let Live, Die", None, "Live, Let Live, Die"),
        ("Class of (1984)", 2012, "Class of (1984)"),
        ("Heat (1995)", 1995, "Heat"),
        ("Matrix, The", 1999, "The Matrix"),
        ("None", None, "None"),
        ("\x1b[32m<b>Up</b>\x1b[0m\n\x00", None, "<b>Up</b>"),
    ],
)
def test_other_catalogues_keep_their_titles(read, cell, year, title):
    assert read(title=cell, year=year) == (Movie("1", title, year=year), [])


@pytest.mark.parametrize(
    ("column", "cells", "field", "value"),
    [
        ("year", [1999, 1999.0, "1999.0", "1,999", "１９９９", "1999年", "1999–2003"], "year", 1999),
        ("year", [0, "0", "", None, "N/A", "\\N", "0000-00-00"], "year", None),
        ("rating", [7.5, "7.5", "7,5", "7,500", "7.5/10", "7.5分", "７．５", "7.5e0"], "rating", 7.5),
        ("rating", [0, "0.0", "NaN", "暂无评分"], "rating", None),
        ("votes", [12000, "12000.0", "12,000", "12.000", "12 000", "12K"], "votes", 12000),
        ("评价人数", ["1.2万", "12000人评价"], "votes", 12000),
        ("cast", ["A B, C D", "A B|C D", "A B / C D", "A B; C D;"], "actors", ("A B", "C D")),
        ("cast", ["['A B' 'C D']", '{"A B",NULL,"C D"}'], "actors", ("A B", "C D")),
        ("cast", ["['A B', 'C D']", ["A B", " C D", "A B", ""]], "actors", ("A B", "C D")),
        ("主演", ["葛优 / 巩俐", "葛优/巩俐", "葛优、巩俐", "葛优，巩俐"], "actors", ("葛优", "巩俐")),
        ("director", ["George Tillman, Jr."], "directors", ("George Tillman, Jr.",)),
        ("tags", ["AC/DC, rock"], "tags", ("AC/DC", "rock")),
        ("genres", ["sci-fi, Science Fiction, Giallo", "Sci-Fi/Giallo"],
         "genres", ("Science Fiction", "Giallo")),
        ("类型", ["剧情 爱情", "劇情片/愛情片"], "genres", ("剧情", "爱情")),
        ("aka", ["Face/Off | I, Robot | Up"], "aliases", ("Face/Off", "I, Robot")),
        ("又名", ["冲天救兵(港) / 天外奇迹(台)"], "aliases", ("冲天救兵", "天外奇迹")),
    ],
)  # fmt: skip
def test_spellings_of_one_value(read, column, cells, field, value):
    for cell in cells:
        assert read(**{column: cell}) == (Movie("1", "Up", **{field: value}), []), cell


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "1999-03-31",
            "3/31/1999",
            "31/03/1999",
            "31.3.1999",
            "31 Mar 1999",
            "March 31st, 1999",
            "31-Mar-99",
        ),
        *("19990331", "36250", 922838400, 922838400000, "1999年3月31日", "1999-03-31T23:30:00-05:00"),
        *(
            "2000-01-14(中国大陆) / 1999-03-31(美国)",
            "March 31, 1999 (United States)",
            "上映时间：1999-03-31",
        ),
    ],
)
def test_a_release_date_gives_the_year_too(read, cell):
    assert read(release_date=cell) == (
        Movie("1", "Up", year=1999, released="1999-03-31", extra={"release_date": cell}),
        [],
    )


@pytest.mark.parametrize(("column", "cell"), [("year", "6/9/15"), ("votes", "7.5"), ("votes", "#DIV/0!")])
def test_an_unreadable_cell_is_reported_and_kept_as_it_is(read, column, cell):
    movie, (warning,) = read(**{column: cell})
    assert movie == Movie("1", "Up", extra={column: cell})
    assert warning.startswith(f"1 row kept without {column}") and warning.endswith(
        f"(item 1), such as {cell!r}"
    )


def test_unknown_columns_are_kept(read):
    movie, _ = read(
        imdb="0114709", big=2**70, studio={"name": "Pixar"}, langs='["en", "fr"]', cut="[rec]", no=None
    )
    assert movie.extra == {
        "imdb": "0114709",
        "big": str(2**70),
        "studio": {"name": "Pixar"},
        "langs": ["en", "fr"],
        "cut": "[rec]",
    }


def test_a_misleading_name_gives_way_to_the_next_column(read):
    movie, warnings = read(rating="PG", imdb_rating=8.3, stars=4)
    assert (movie, warnings) == (
        Movie("1", "Up", rating=8.3, certificate="PG", extra={"rating": "PG", "stars": 4}),
        [],
    )


def test_ratings_are_not_taken_for_a_catalogue(write):
    with pytest.raises(InputError, match="has no title column among user, film, rating"):
        load_movies(write("ratings.csv", "user,film,rating\nann,1,4\nann,9,3\n"))


def test_bad_rows_are_counted_with_their_lines(write):
    rows = [
        "id,title,plot",
        '1,Old,"two\nlines"',
        "2,,no title",
        "3,Paris, Texas,unquoted",
        '4,"Weird" Al,stray',
        "5,Short",
        "1,New,again",
        f"{'长' * 171},Long,id",
        "id,title,plot",
        "6,,no title",
        '7,"never closed,x\n8,Lost,x',
    ]
    movies, report = load_movies(write("films.csv", "\n".join(rows)))
    assert movies == [Movie("1", "New", plot="again"), Movie("5", "Short")]
    expected = [
        "2 rows left out for having no title (lines 4, 11)",
        "more cells than the header; quote a cell that holds the separator (line 5)",
        "3 rows left out for a stray quote or a cell that never ends (lines 6, 12, 13)",
        "1 row kept with fewer cells than the header (line 7)",
        "1 row with a duplicate id, replacing the earlier row (line 8), such as '1'",
        "at most 512 bytes (line 9)",
        "1 row left out for repeating the header (line 10)",
    ]
    assert len(report.warnings) == len(expected)
    assert all(any(part in warning for warning in report.warnings) for part in expected), report.warnings


@pytest.mark.parametrize("key", ["id", "title", "plot", "cast", "note"])
def test_a_lone_surrogate_costs_its_row(write, key):
    rows = [{"id": "1", "title": "Up"}, {"id": "2", "title": "Heat", key: "a\ud83d"}]
    movies, report = load_movies(write("films.jsonl", "\n".join(map(json.dumps, rows))))
    assert movies == [Movie("1", "Up")]
    assert "(line 2)" in report.warnings[0].encode().decode()


def test_a_catalogue_without_ids_gets_stable_ones(write):
    first, _ = load_movies(write("a.csv", "title,year,plot\nHeat,1995,Cops\nHeat,1986,Vegas\nTotal,,\n"))
    again, _ = load_movies(
        write("b.csv", "title,year,plot\nHeat,1986,Edited\nHeat,1995,Cops\nHeat,1995,Other\n")
    )
    assert [movie.id for movie in first] == ["cbd933aa68bcf3c5", "3fd0309d3a32420b"]
    assert [movie.id for movie in again[:2]] == [first[1].id, first[0].id]
    assert len({movie.id for movie in again}) == 3


def test_field_settles_what_cannot_be_guessed(write):
    path = write("films.csv", "Ref,name,Work Name,score\n9,Ann,Up,3\n")
    movies, report = load_movies(path, {"id": "Ref", "title": "work_name", "director": "name", "rating": ""})
    assert movies == [Movie("9", "Up", directors=("Ann",), extra={"score": "3"})]
    assert report.columns == {"id": "Ref", "title": "Work Name", "directors": "name"}
    with pytest.raises(
        InputError, match="no column 'Titel' for --field title: choose from Ref, name, Work Name"
    ):
        load_movies(path, {"title": "Titel"})
    with pytest.raises(RequestError, match="--field colour is not a field"):
        load_movies(path, {"colour": "name"})


def test_the_types_import_no_reader():
    code = "import sys, hybrid.schema.dataset, hybrid.analysis.genres; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "hybrid.schema.movie" in loaded
    assert not {"chardet", "pyarrow", "python_calamine", "dateutil"} & set(loaded)
