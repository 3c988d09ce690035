"""Each column's type and values, the film's details, and the row that a film gives back."""

import random
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from hybrid.errors import InputError, RequestError
from hybrid.ingest.catalog.source_rows import source_row
from hybrid.ingest.catalog.values import nested_objects, typed_values
from hybrid.ingest.cells import json_value
from hybrid.ingest.load import extend_columns, read_catalog, read_patches


def moment(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp() * 1000


def column_of(name, cells, **options):
    """The column that these cells make, each film's values for it, and the catalogue."""
    catalog = read_catalog([{"id": n, "title": "Up", name: cell} for n, cell in enumerate(cells)], **options)
    (column,) = [column for column in catalog.columns if column.name == name]
    return column, [typed_values(movie, column) for movie in catalog.movies], catalog


@pytest.mark.parametrize(
    ("name", "cells", "kind", "values"),
    [
        ("price", ["3.99", "1,200", "$5", "N/A", None], "number", [[3.99], [1200], [5], [], []]),
        ("price", ["3,99", "1.200", "1.200,50 €"], "number", [[3.99], [1200], [1200.5]]),
        ("sizes", [[720, 1080], 0], "number", [[720, 1080], [0]]),
        ("code", ["0114709", "862"], "keyword", [["0114709"], ["862"]]),
        ("hd", [True, False, "Yes"], "boolean", [[True], [False], [True]]),
        ("region", ["NO", "NO"], "keyword", [["NO"], ["NO"]]),
        ("added", ["2024-01-31", "25-Sep-21"], "date", [[moment(2024, 1, 31)], [moment(2021, 9, 25)]]),
        ("added", ["01/02/2024", "31/01/2024"], "date", [[moment(2024, 2, 1)], [moment(2024, 1, 31)]]),
        ("added", ["01/02/2024", "01/31/2024"], "date", [[moment(2024, 1, 2)], [moment(2024, 1, 31)]]),
        ("added", ["2024-01-31T12:00:00+02:00"], "date", [[moment(2024, 1, 31, 10)]]),
        ("added", ["45322"], "date", [[moment(2024, 1, 31)]]),
        ("added_at", [1706659200, 1706659200000], "date", [[moment(2024, 1, 31)]] * 2),
        ("studio", ["A24, Film4", "Salt, Inc."], "keyword", [["A24", "Film4"], ["Salt, Inc."]]),
        ("studio", [["A, B"], "Tom &amp; Co"], "keyword", [["A, B"], ["Tom & Co"]]),
        ("tagline", ["Big, bad, and back!", "Run."], "keyword", [["Big, bad, and back!"], ["Run."]]),
        ("listed_in", ["Dramas, sci-fi"], "keyword", [["Drama", "Science Fiction"]]),
    ],
)  # fmt: skip
def test_a_column_is_typed_by_its_values(name, cells, kind, values):
    column, found, catalog = column_of(name, cells)
    assert (column.type, found, catalog.files[0].warnings) == (kind, values, [])


def test_dates_that_could_be_either_way_round_are_not_guessed():
    column, _, catalog = column_of("release_date", ["01/02/2024", "03/04/2024"])
    assert column.type == "keyword"
    assert [(movie.year, movie.released) for movie in catalog.movies] == [(2024, None)] * 2
    assert "'01/02/2024' in 'release_date' may be day first" in catalog.files[0].warnings[0]


def test_a_stray_cell_does_not_make_text_of_numbers():
    column, found, catalog = column_of("budget", [*map(str, range(99)), "/poster.jpg"])
    assert (column.type, found[-2:]) == ("number", [[98], []])
    assert "1 of the cells in 'budget' match no filter" in catalog.files[0].warnings[0]


OFFERS = [
    {
        "id": 1,
        "title": "Up",
        "rights": {"owner": "Pixar", "cost": 9},
        "offers": [{"region": "DE", "price": 3.5, "window": {"from": "2024-01-31"}}, {"region": "FR"}],
    }
]


def test_objects_have_dotted_columns_and_lists_of_them_are_nested():
    (movie,), columns, *_ = read_catalog(OFFERS)
    assert [(column.name, column.type) for column in columns[2:]] == [
        *[("rights.owner", "keyword"), ("rights.cost", "number"), ("offers", "nested")],
        *[("offers.region", "keyword"), ("offers.price", "number"), ("offers.window.from", "date")],
    ]
    assert nested_objects(movie, columns[4], columns) == [
        {"offers.region": ["DE"], "offers.price": [3.5], "offers.window.from": [moment(2024, 1, 31)]},
        {"offers.region": ["FR"]},
    ]


def test_a_type_can_be_named_and_a_hidden_column_fills_no_field():
    assert column_of("zip", [10115], types={"zip": "keyword"})[1] == [["10115"]]
    column, values, catalog = column_of("country", ["France"], types={"country": "hidden"})
    assert (column.hidden, values, catalog.movies[0].countries) == (True, [["France"]], ())
    (movie,), columns, *_ = read_catalog(OFFERS, types={"rights": "hidden", "offers.price": "hidden"})
    offers = [{"region": "DE", "window": {"from": "2024-01-31"}}, {"region": "FR"}]
    assert source_row(movie, columns) == {"id": 1, "title": "Up", "offers": offers}


@pytest.mark.parametrize(
    ("types", "message"),
    [
        ({"ofers": "nested"}, "no such column; the nearest is 'offers'"),
        ({"offers": "text"}, "the types are keyword, number"),
        ({"title": "number"}, "it is the title field"),
        ({"rights.cost": "nested"}, "holds no objects"),
    ],
)
def test_a_type_that_cannot_hold_is_refused(types, message):
    with pytest.raises(RequestError, match=message):
        read_catalog(OFFERS, types=types)


def test_kept_settings_apply_only_where_they_fit():
    kept = {
        "kept_fields": {"title": "Werk", "plot": "about"},
        "kept_types": {"gone": "hidden", "n": "keyword"},
    }
    (movie,), columns, *_ = read_catalog([{"title": "Up", "about": "Balloons", "n": 1}], **kept)
    assert (movie.title, movie.plot, columns[-1].type) == ("Up", "Balloons", "keyword")


@pytest.mark.parametrize(
    ("name", "cells", "field", "value"),
    [
        ("runtime", [107, "107", "107 min", "1h 47min", "1h47", "1 hour 47 minutes"], "runtime", 107),
        ("duration", ["107分钟 / 120分钟(加长版)", "1小时47分"], "runtime", 107),
        ("duration", ["PT1H47M", "PT107M", "1:47", "01:47:10"], "runtime", 107),
        ("duration", [6420, 6_420_000, 64_200_000_000], "runtime", 107),
        ("length (sec)", [300], "runtime", 5),
        ("duration", ["2 Seasons", "10 episodes", 0, "N/A"], "runtime", None),
        ("country", [", France, Italy,", "France / Italy"], "countries", ("France", "Italy")),
        ("制片国家/地区", ["法国 / 意大利", "法国 意大利"], "countries", ("法国", "意大利")),
        ("spoken_languages", [[{"name": "Français", "english_name": "French"}]], "languages", ("French",)),
        ("rating", ["PG-13", "Rated PG-13"], "certificate", "PG-13"),
        ("rating", ["74 min"], "certificate", None),
        ("type", ["TV Show", "tvMiniSeries", "电视剧"], "kind", "series"),
        ("category", ["Movie", "tvMovie"], "kind", "movie"),
        ("url", ["https://example.com/up.jpg"], "poster", "https://example.com/up.jpg"),
        ("url", ["https://example.com/up/"], "poster", None),
    ],
)  # fmt: skip
def test_details_are_read_and_their_columns_kept(name, cells, field, value):
    for cell in cells:
        (movie,) = column_of(name, [cell])[2].movies
        assert (getattr(movie, field), movie.extra, movie.genres) == (value, {name: cell}, ()), cell


def test_a_film_gives_back_its_row():
    rows = [
        {"id": 1, "title": "Matrix, The (1999)", "aka": [], "year": None, "genre": "sci-fi|Action", "x": ""},
        {"id": "2", "title": "Heat (1995)", "director": "Michael Mann", "Star1": ["Al"], "Star2": ["Bob"]},
        {
            "id": "3",
            "title": "Up",
            "year": "2009",
            "runtime": "96 min",
            "imdb": {"rating": 8.3},
            "Star2": "Ed",
        },
        {"id": "4", "title": "Coco", "year": 2017, "genre": ["Family"], "plot": "A boy sings.", "x": [1]},
    ]
    movies, columns, *_ = read_catalog(rows)
    assert [source_row(movie, columns) for movie in movies] == rows
    assert movies[-1].source == {}


NAMES = "name year released genres cast crew rating votes runtime country type poster plot imdb movie x a.b"
CELLS = [
    *(None, True, 0, -1, 7.5, 1994, 10**12, 2**70, 1e300, "", "n/a", "Up", "1,5", "31/12/1999", "1999-13-45"),
    *("1h 47min", "tt0000001", "/a.jpg", "[1, {}]", "导演: 甲 主演: 乙", "&amp;#0;", "(dir.)", "9" * 400),
]


def any_cell(chance, depth=0):
    if (shape := chance.randrange(6 if depth < 2 else 4)) < 4:
        return chance.choice(CELLS)
    items = {name: any_cell(chance, depth + 1) for name in chance.sample(NAMES.split(), chance.randrange(3))}
    return items if shape == 4 else list(items.values())


def test_any_rows_give_films_that_give_them_back():
    chance, read = random.Random(0), 0
    for _ in range(300):
        names = chance.sample(NAMES.split(), 4)
        rows = [{"id": n, "title": "Up"} | {name: any_cell(chance) for name in names} for n in range(2)]
        movies, columns, *_ = read_catalog(rows)
        for movie, row in zip(movies, rows, strict=True):
            assert source_row(movie, columns) == json_value(row)
            read += sum(len(typed_values(movie, column)) for column in columns)
        with suppress(InputError):
            (patch,), _ = read_patches(rows[1:], columns)
            assert extend_columns(columns, [patch.onto(movies[0])])[: len(columns)] == columns
    assert read > 1_500


def test_an_embedding_is_kept_for_the_source_row_alone():
    (movie,), columns, *_ = read_catalog([row := {"id": "1", "title": "Up", "vector": [0.25] * 384}])
    assert (movie.extra, source_row(movie, columns)) == ({}, row)


def test_netflix(shared):
    movies, columns, *_ = read_catalog(shared / "data/netflix/titles.csv.gz")
    film, series = movies[:2]
    assert (film.kind, film.runtime, film.certificate, film.rating) == ("movie", 90, "PG-13", None)
    assert (series.kind, series.runtime, series.countries) == ("series", None, ("South Africa",))
    assert {column.name: column.type for column in columns}["date_added"] == "date"
    assert source_row(film, columns)["listed_in"] == "Documentaries"
