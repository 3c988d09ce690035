"""Rows that a program hands over, and rows that change a live index."""

import datetime

import msgspec
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from ingest.films import load_dataset

from hybrid.errors import InputError
from hybrid.ingest.catalog.patches import with_types
from hybrid.ingest.catalog.source_rows import source_row
from hybrid.ingest.load import extend_columns, parse_synonyms, read_catalog, read_patches, read_rating_rows
from hybrid.schema.columns import Column
from hybrid.schema.movie import Movie

ROWS = [
    {
        "id": 1,
        "title": "Up",
        "year": 2009,
        "genres": ["Family"],
        "score": 7.9,
        "on": datetime.date(2024, 1, 31),
    },
    {"id": 2, "title": "Heat", "year": None, "genres": [], "score": None, "on": None},
]
TABLES = {
    "dicts": lambda rows: rows,
    "a generator": iter,
    "pandas": pd.DataFrame,
    "pandas, indexed": lambda rows: pd.DataFrame(rows).set_index(next(iter(rows[0]))).convert_dtypes(),
    "pandas, from Arrow": lambda rows: pa.Table.from_pylist(rows).to_pandas().astype({"score": np.float32}),
    "polars": pl.DataFrame,
    "arrow": pa.Table.from_pylist,
}


@pytest.mark.parametrize("form", TABLES)
def test_a_table_in_memory_is_read_like_a_file(form):
    dataset = load_dataset(TABLES[form](ROWS), ratings=TABLES[form]([{"user": 7, "film": 1, "score": 4.0}]))
    assert dataset.movies == [
        Movie("1", "Up", year=2009, genres=("Family",), votes=1, rating=7.9, extra={"on": "2024-01-31"}),
        Movie("2", "Heat"),
    ]
    assert (dataset.ratings.user_ids, dataset.ratings.stars.tolist()) == (["7"], [4.0])


def test_what_is_no_table_is_named():
    with pytest.raises(InputError, match="The table of films cannot be a bytes"):
        load_dataset(b"title\nUp\n")
    with pytest.raises(
        InputError, match="The table of ratings has no user column among film: call one 'user'"
    ):
        read_rating_rows([{"film": 1}])


@pytest.fixture
def change():
    """Okja after one row, and the index's columns."""
    okja = {
        "show_id": "s1", "title": "Okja", "release_date": "2017-06-28", "listed_in": "Dramas",
        "cast": "Ahn, Paul", "rating": "TV-MA", "duration": "120 min", "price": 3,
        "imdb": {"rating": 7.3, "id": 9}, "note": "x",
    }  # fmt: skip
    (movie,), columns, *_ = read_catalog([okja])

    def after(rows):
        (patch,), _ = read_patches(rows, columns)
        return patch.onto(movie)

    after.before, after.columns, after.row = movie, columns, okja
    return after


@pytest.mark.parametrize(
    ("row", "fields", "cells"),
    [
        ({"price": 4}, {}, {}),
        ({"rating": "PG"}, {"certificate": "PG"}, {}),
        ({"listed_in": "sci-fi"}, {"genres": ("Science Fiction",)}, {}),
        ({"cast": None}, {"actors": ()}, {}),
        ({"note": None}, {}, {}),
        ({"release_date": "2018-01-02"}, {"released": "2018-01-02", "year": 2018}, {}),
        ({"imdb": {"rating": 8.0}}, {"rating": 8.0}, {"imdb": {"rating": 8.0, "id": 9}}),
    ],
)
def test_a_row_changes_only_what_it_gives(change, row, fields, cells):
    movie = change([{"show_id": "s1", **row}])
    names = set(Movie.__struct_fields__) - {"extra", "source"}
    assert {
        name: getattr(movie, name) for name in names if getattr(movie, name) != getattr(change.before, name)
    } == fields
    assert source_row(movie, change.columns) == change.row | row | cells


def test_a_field_goes_by_its_own_name_too(change):
    movie = change([{"id": "s1", "genres": ["Comedy"], "runtime": 99}])
    assert (movie.genres, movie.runtime, movie.title) == (("Comedy",), 99, "Okja")
    row = source_row(movie, change.columns)
    assert (row["listed_in"], row["duration"]) == (["Comedy"], 99)
    assert not {"id", "genres", "runtime"} & set(row)


def test_a_film_can_be_sent_back_as_it_was_shown(change):
    movie = change([change.before])
    movie.source = change.before.source
    assert movie == change.before


def test_an_empty_cell_gives_nothing_and_a_null_clears(change, write):
    movie = change(write("new.csv", "show_id,title,cast,price\ns1,,\\N,\n"))
    assert (movie.title, movie.actors, movie.extra["price"]) == ("Okja", (), 3)
    assert change(pd.DataFrame({"show_id": ["s1"], "price": [np.nan]})) == change.before


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"show_id": "s1", "year": "soon"}, "the cell in 'year' is unreadable"),
        ({"show_id": "s1", "votes": -3}, "the cell in 'votes' is unreadable"),
        ({"show_id": "s1", "runtime": "long"}, "the cell in 'runtime' is unreadable"),
        ({"show_id": "s1", "price": "free"}, "'price' is not a number"),
        ({"show_id": "s1", "title": None}, "refused for having no title"),
        ({"show_id": {"a": 1}}, "refused for an id that is not exact text"),
        ({"price": 3}, "refused for having no title and no id"),
        ("s1", "refused for not being a whole JSON object"),
    ],
)
def test_a_bad_row_is_an_error_that_names_it(change, row, cause):
    with pytest.raises(InputError, match=f"the films, row 2: {cause}"):
        read_patches([{"show_id": "s1", "price": 5}, row], change.columns)


def test_a_rating_that_is_no_number_is_refused():
    columns = read_catalog([{"id": 1, "title": "Up", "score": 8}]).columns
    with pytest.raises(InputError, match="row 1: the cell in 'rating' is unreadable"):
        read_patches([{"id": 1, "rating": "great"}], columns)


def test_new_columns_are_added_and_known_ones_keep_their_type(change):
    movie = change([{"show_id": "s1", "hd": True, "country": "Korea", "note": "12"}])
    assert extend_columns(change.columns, [movie]) == [
        *change.columns,
        Column("hd", "boolean"),
        Column("country", "keyword", "countries", notation="list"),
    ]
    hidden = with_types(change.columns, [change.before], {"price": "hidden"})
    assert [(column.name, column.type) for column in hidden if column.hidden] == [("price", "number")]


def test_a_field_given_by_its_own_name_changes_the_column_that_it_came_from():
    rows = [{"id": 1, "title": "Up", "rated": "PG", "imdb": {"rating": 8.3, "votes": 9}}]
    [before], columns, *_ = read_catalog(rows)
    [patch], _ = read_patches([{"id": 1, "rating": 1.1, "certificate": "R"}], columns)
    after = patch.onto(before)
    assert (after.rating, after.certificate) == (1.1, "R")
    assert source_row(after, columns) == rows[0] | {"rated": "R", "imdb": {"rating": 1.1, "votes": 9}}


@pytest.mark.parametrize("edit", [{"certificate": "R"}, {"runtime": 200}, {"rating": 1.5}])
def test_a_film_sent_back_with_a_field_at_odds_with_its_column_is_refused(change, edit):
    with pytest.raises(InputError, match=f"one value for '{next(iter(edit))}' and another"):
        change([msgspec.to_builtins(change.before) | edit])


def test_a_column_in_another_letter_case_is_the_same_column(change):
    assert change([{"show_id": "s1", "PRICE": 4}]).extra == change.before.extra | {"price": 4}


def test_an_empty_list_stays_one_though_its_keys_are_hidden():
    rows = [{"id": 1, "title": "Up", "offers": []}, {"id": 2, "title": "Heat", "offers": [{"cost": 1}]}]
    movies, columns, *_ = read_catalog(rows, types={"offers.cost": "hidden"})
    assert source_row(movies[0], columns) == rows[0]


def test_live_ratings():
    rows = [{"user": 7, "film": "s1", "stars": "8", "time": "2024-01-31"}, {"user": "ann", "film": 2}]
    assert [row[:4] for row in read_rating_rows(rows)] == [("7", "s1", 8, 1706659200), ("ann", "2", None, 0)]
    for bad in ({"film": 1}, {"user": 7, "film": 1, "stars": "n/a"}, {"user": 7, "film": 1, "time": "soon"}):
        with pytest.raises(InputError, match="the ratings, row 3: "):
            read_rating_rows([*rows, bad])


def test_synonyms_from_text():
    assert parse_synonyms("# short\r\nlotr => lord of the rings") == [("lotr", ("lord of the rings",), True)]
    with pytest.raises(InputError, match="the synonyms, line 2: "):
        parse_synonyms("a, b\nalone\n")
