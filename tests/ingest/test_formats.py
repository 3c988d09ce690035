"""One table, saved in every way that people save it, gives the same films."""

import bz2
import csv
import datetime
import gzip
import io
import json
import lzma
import os
import threading
import zipfile
from compression import zstd

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ingest.films import load_dataset, load_movies

from hybrid.errors import InputError
from hybrid.schema.movie import Movie

HEADER = ["id", "title", "year", "genres", "rating", "votes", "country"]
ROWS = [
    ["007", "Amélie", 2001, "Comedy|Romance", 7.9, 11234, "France"],
    ["7", "Paris, Texas", 1984, "Drama", 8.1, 950, "Germany"],
    ["12", "1917", 2019, "War", 8.0, 30, "UK"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FILMS = [
    Movie(
        key,
        title,
        (),
        year,
        tuple(genres.split("|")),
        votes=votes,
        rating=rating,
        countries=(country,),
        extra={"country": country},
    )
    for key, title, year, genres, rating, votes, country in ROWS
]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def as_zip(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_workbook(**sheets):
    workbook, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(saved)
    return saved.getvalue()


def as_parquet(table):
    saved = io.BytesIO()
    pq.write_table(table, saved)
    return saved.getvalue()


CSV = as_csv()
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAVED = {
    "csv": CSV,
    "windows line ends": as_csv(lineterminator="\r\n"),
    "old mac line ends": as_csv(lineterminator="\r"),
    "no last line end": CSV.rstrip(),
    "tabs": as_csv(delimiter="\t"),
    "quoted tabs": as_csv(delimiter="\t", quoting=csv.QUOTE_ALL),
    "bars": as_csv(delimiter="|"),
    "german": "sep=;\n" + as_csv(delimiter=";").replace(".", ",").replace("11234", "11.234"),
    "grouped digits": CSV.replace("11234", '"11,234"'),
    "spaces after commas": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "a title above": "My films\nTitle,Export of May\n\n" + CSV,
    "empty rows": CSV.replace("\n7,", "\n\n  \n,,,,,,\n7,") + ",,,,,,\n\n",
    "an empty last column": CSV.replace("\n", ",\n"),
    "reversed columns": as_csv(row[::-1] for row in [HEADER, *ROWS]),
    "other names": CSV.replace(
        "id,title,year,genres,rating", "Movie ID ,TITLE,Release-Year,Genre,Rating (0-10)"
    ),
    "byte order mark": CSV.encode("utf-8-sig"),
    "utf-16": as_csv(delimiter="\t").encode("utf-16"),
    "windows-1252": CSV.encode("cp1252"),
    "decomposed accents": CSV.replace("é", "e\u0301"),
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
    "zstandard": zstd.compress(CSV.encode()),
    "zip made on a mac": as_zip(**{"a/films.csv": CSV, "__MACOSX/a/._films.csv": "x", "README.txt": "x"}),
    "json lines": LINES,
    "json lines with commas": LINES.replace("}\n", "},\n"),
    "json array": json.dumps(RECORDS, indent=2),
    "json from powershell": json.dumps(RECORDS).encode("utf-16"),
    "json in a fence": f"```json\n// films\n{json.dumps(RECORDS)}\n```\n",
    "json from jq": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "json from an api": json.dumps({"name": "Top films", "page": 1, "results": RECORDS}),
    "json by id": json.dumps({row[0]: dict(zip(HEADER[1:], row[1:], strict=True)) for row in ROWS}),
    "json from pandas": json.dumps({name: dict(enumerate(r[name] for r in RECORDS)) for name in HEADER}),
    "parquet": as_parquet(pa.Table.from_pylist(RECORDS)),
    "xlsx": as_workbook(Films=[[], ["My films"], HEADER, *ROWS], Empty=[]),
    "xlsx in a zip": as_zip(**{"films.xlsx": as_workbook(Films=[HEADER, *ROWS])}),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(write, way):
    dataset = load_dataset(write("films", SAVED[way]))
    assert dataset.movies == FILMS
    assert dataset.files[0].warnings == (
        ["not UTF-8, so read as cp1252 (--encoding NAME overrides it)"] if way == "windows-1252" else []
    )


def test_a_pipe_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[SAVED["gzip"]], daemon=True).start()
    assert load_movies(pipe)[0] == FILMS


def test_one_json_object_is_one_film(write):
    film = {"title": "Up", "id": 1, "cast": [{"id": 5, "name": "Ed Asner", "character": "Carl", "order": 0}]}
    movies, _ = load_movies(write("up.json", json.dumps(film, indent=2)))
    assert movies == [Movie("1", "Up", actors=("Ed Asner",), characters=("Carl",))]


@pytest.mark.parametrize("line", [1, 2, 4])
@pytest.mark.parametrize("broken", ["oops", '{"id": 5, "title": "Cut', "null"])
def test_a_broken_json_line_costs_that_line(write, line, broken):
    lines = LINES.splitlines()
    lines.insert(line - 1, broken)
    movies, report = load_movies(write("films.jsonl", "\n".join(lines)))
    assert movies == FILMS
    assert report.warnings == [f"1 row left out for not being a whole JSON object (line {line})"]


def test_json_keys_may_come_and_go(write):
    early = "".join(f'{{"id": {number}, "name": "Film {number}"}}\n' for number in range(3000))
    movies, _ = load_movies(
        write("late.jsonl", early + '{"id": 3000.0, "name": "Up", "year": 2009, "rating": NaN}')
    )
    assert movies[-2:] == [Movie("2999", "Film 2999"), Movie("3000", "Up", year=2009)]


def test_the_first_accent_may_be_far_down(write):
    rows = "".join(f"{number},Film number {number} in the long list\n" for number in range(9000))
    movies, _ = load_movies(write("late.csv", f"id,title\n{rows}x,Les Misérables\n", "cp1252"))
    assert movies[-1].title == "Les Misérables"


def test_a_damaged_byte_costs_one_row_once_the_encoding_is_named(write):
    rows = "".join(f"{number},霸王别姬\n" for number in range(900)).encode()
    path = write("torn.csv", b"id,title\n" + rows + b"x,\xe9\x9c\n")
    with pytest.raises(InputError, match=r"encoding cannot be told.*--encoding utf-8"):
        load_movies(path)
    movies, report = load_movies(path, encoding="utf-8")
    assert {movie.title for movie in movies} == {"霸王别姬"}
    assert report.warnings == ["1 row left out for holding bytes or escapes that are not text (line 902)"]


def test_a_sheet_keeps_its_numbers_dates_and_row_numbers(write):
    rows = [
        [],
        [],
        ["id", "title", "released", "seen", "runs"],
        [1, 300, datetime.date(2006, 12, 9), True, 117],
        [2],
    ]
    movies, report = load_movies(write("films.xlsx", as_workbook(Notes=[["Made in May"]], Films=rows)))
    assert movies == [
        Movie(
            "1",
            "300",
            year=2006,
            released="2006-12-09",
            extra={"released": "2006-12-09", "seen": True, "runs": 117},
        )
    ]
    assert report.warnings == [
        "only the sheet 'Films' was read, not 'Notes'",
        "1 row left out for having no title (row 5)",
    ]


def test_parquet_types_become_json_values(write):
    table = pa.table(
        {
            "id": [1],
            "title": ["Up"],
            "genres": [["Animation", "kids"]],
            "rating": pa.array([7.9], pa.float32()),
            "added": pa.array([10**18 + 1], pa.timestamp("ns")),
            "size": [{"width": float("nan")}],
        }
    )
    extra = {"added": "2001-09-09T01:46:40", "size": {"width": None}}
    assert load_movies(write("films.parquet", as_parquet(table)))[0] == [
        Movie("1", "Up", genres=("Animation", "Children"), rating=7.9, extra=extra)
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "films is empty: give a file with at least one row."),
        (" \n\n", "films is empty"),
        ("[]", "films is empty"),
        (as_workbook(Empty=[]), "films is empty"),
        ("id,title\n", "films has a header but no rows"),
        ("id,label\n1,Up\n", "films has no title column among id, label: name it with --field title=COLUMN."),
        ("id,title\n1,\n", r"films has no usable row: 1 row left out for having no title \(line 2\)"),
        ('[\n{"title": "Up"},\n{"title": ', "films, line 3: the JSON is broken"),
        (SAVED["gzip"][:-20], "films is damaged or cut short"),
        (SAVED["xlsx in a zip"][:-40], "films is damaged or cut short"),
        (SAVED["parquet"][:-40], "films is damaged Parquet"),
        (SAVED["utf-16"][:-1], "films is damaged or cut short"),
        (bytes(range(256)) * 4, "films is not a table"),
        (as_zip(**{"a.csv": CSV, "b.csv": CSV}), r"several files \(a.csv, b.csv\)"),
        (as_zip(**{"poster.jpg": "x"}), "holds no CSV"),
    ],
    ids=range(15),
)
def test_a_file_that_cannot_be_used_says_why(write, content, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write("films", content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv: No such file"):
        load_dataset(tmp_path / "nowhere.csv")


quick = settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@quick
@given(
    titles=st.lists(
        st.text("ab é\"',;|:中", min_size=1).map(lambda text: " ".join(["T", *text.split()])), min_size=1
    ),
    delimiter=st.sampled_from(",;\t|"),
)
def test_any_title_survives_any_delimiter(write, titles, delimiter):
    path = write("films.csv", as_csv([("id", "title"), *enumerate(titles)], delimiter=delimiter))
    assert [movie.title for movie in load_movies(path)[0]] == titles


@quick
@given(way=st.sampled_from(list(SAVED)), where=st.floats(0, 1), noise=st.binary(max_size=4))
def test_damage_gives_films_or_a_message_never_a_crash(write, way, where, noise):
    content = SAVED[way].encode() if isinstance(SAVED[way], str) else SAVED[way]
    at = int(where * len(content))
    try:
        movies, _ = load_movies(write("films", content[:at] + noise + content[at + 2 :]))
    except InputError as error:
        assert "films" in str(error)
    else:
        assert all(movie.id.encode() and movie.title.encode() for movie in movies)
