"""Filters, facets and sorts through `search`, against plain Python on the catalogue's own rows."""

import csv
import gzip
import json
import random
import re
from collections import Counter
from contextlib import contextmanager
from datetime import date, timedelta
from fnmatch import fnmatchcase
from operator import ge, gt, le, lt

import pytest
from support import servers
from support.command import on, run

import hybrid
from hybrid.errors import RequestError

TODAY = date.today()
WORDS = [
    "bank",
    "heist",
    "river",
    "ghost",
    "robot",
    "love",
    "war",
    "desert",
    "winter",
    "secret",
    "Ocean's",
    "café",
]
COMPARISONS = {">=": ge, ">": gt, "<=": le, "<": lt}


def made_films(count, seed=0, first=0):
    rng = random.Random(seed)

    def offer():
        until = TODAY + timedelta(days=rng.choice([-400, -20, 20, 400]))
        price = rng.choice([None, 0, 2.99, 3.99, 12])
        return {"region": rng.choice(["DE", "FR", "US"]), "price": price, "until": until.isoformat()}

    return [
        {
            "id": f"f{number}",
            "title": f"{rng.choice(['The ', 'A ', ''])}{' '.join(rng.sample(WORDS[:10], 2)).title()}",
            "plot": " ".join(rng.choices(WORDS, k=rng.choice([0, 4, 6]))),
            "released": date(rng.randint(1965, 1975), rng.randint(1, 12), rng.randint(1, 28)).isoformat(),
            "genres": rng.sample(["Drama", "Comedy", "Horror", "Western"], rng.randint(0, 2)),
            "runtime": rng.choice([None, 85, 100, 101, 150]),
            "votes": rng.choice([3, 500, 9000]),
            "rating": rng.choice([None, 5.5, 7.1, 8.4]),
            "studio": rng.choice(
                [None, "A24", "A24", "A24", "a24", "Studio Ghibli", "Pixar", "Pixel: Works"]
            ),
            "free": rng.choice([None, True, False]),
            "offers": [offer() for _ in range(rng.randint(0, 3))],
        }
        for number in range(first, first + count)
    ]


def values(row, column):
    cell = row.get(column)
    return [value for value in (cell if isinstance(cell, list) else [cell]) if value not in (None, "")]


def random_filter(rng, rows, columns, depth=2):
    """A text in KQL, and the same in Python."""
    if depth and rng.random() < 0.6:
        (a, first), (b, second) = (random_filter(rng, rows, columns, depth - 1) for _ in range(2))
        return rng.choice(
            [
                (f"({a} and {b})", lambda row: first(row) and second(row)),
                (f"({a} or {b})", lambda row: first(row) or second(row)),
                (f"not {a}", lambda row: not first(row)),
            ]
        )
    column = rng.choice(columns)
    value, other = rng.choices([value for row in rows for value in values(row, column)], k=2)
    if rng.random() < 0.15:
        return f"{column}:*", lambda row: bool(values(row, column))
    if isinstance(value, dict):
        text, test = random_filter(rng, [each for row in rows for each in row[column]], list(value), 1)
        return f"{column}:{{ {text} }}", lambda row: any(map(test, values(row, column)))
    text, test = _random_test(rng, column, value, other)
    return f"{column} {text}", lambda row: any(map(test, values(row, column)))


def _random_test(rng, column, value, other):
    sign, holds = rng.choice(list(COMPARISONS.items()))
    if column == "plot":
        phrase = " ".join(value.split()[: rng.randint(1, 2)])
        return rng.choice(
            [
                (f':"{phrase.upper()}"', lambda own: f" {phrase} " in f" {own} "),
                (":r*r", lambda own: "river" in own),
            ]
        )
    if column == "until":
        return f"{sign} now+1d/d", lambda own: holds(own, TODAY.isoformat())
    if column in ("released", "date_added") or type(value) in (int, float):
        return rng.choice(
            [(f"{sign} {value}", lambda own: holds(own, value)), (f":{value}", lambda own: own == value)]
        )
    if isinstance(value, str) and re.fullmatch("[A-Za-z]{4}", value[:4]) and rng.random() < 0.3:
        pattern = rng.choice([f"{value[:4]}*", f"*{value[1:3]}*{value[3]}*"]).lower()
        if column in ("studio", "country", "type"):
            return f":{pattern}", lambda own: fnmatchcase(own.lower(), pattern)
    given = {str(value).lower(), str(other).lower()}
    listed = " or ".join(json.dumps(text.upper() if text.isascii() else text) for text in sorted(given))
    return f":({listed})", lambda own: str(own).lower() in given


def check_filters(index, rows, columns, times, key="id"):
    rng, found = random.Random(7), 0
    for _ in range(times):
        text, test = random_filter(rng, rows, columns)
        expected = {row[key] for row in rows if test(row)}
        response = index.search("", filter=text, k=250)
        assert response.total == len(expected), text
        assert {hit.id for hit in response.hits} <= expected and len(response.hits) == min(len(expected), 250)
        found += 0 < len(expected) < len(rows)
    assert found > times / 2


def check_counts(index, query, columns, most):
    """Choosing a value gives exactly the count that was shown."""
    facets = index.search(query, facets=columns).facets
    for column in columns:
        shown = list(facets[column].items())
        assert shown, column
        for value, count in shown[:most] + shown[most:][-1:]:
            assert index.search(query, filter=f"{column}:{json.dumps(value)}").total == count, (column, value)


@contextmanager
def built(catalog, es):
    name = servers.unique_name()
    result = run("index", catalog, *on(name, es))
    assert result.code == 0, result.stderr
    yield name, hybrid.open(name, es=es)
    if es:
        servers.delete_indices(es, name)


FILMS = made_films(150)
COLUMNS = ["genres", "runtime", "rating", "released", "studio", "free", "offers", "offers", "plot"]


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    path = tmp_path_factory.mktemp("catalog") / "films.json"
    path.write_text(json.dumps(FILMS))
    return path


@pytest.fixture(scope="module")
def index(catalog, es):
    with built(catalog, es) as (_, index):
        yield index


def test_random_filters_find_what_python_finds(index):
    check_filters(index, FILMS, COLUMNS, 100)


@pytest.mark.parametrize("query", ["", "heist", "ghost robot", "comedy"])
def test_choosing_a_facet_gives_its_count(index, query):
    check_counts(index, query, ["genres", "studio", "free", "offers.region"], 3)
    for decade, count in index.search(query, facets=True).facets["decades"].items():
        assert index.search(query, year_min=int(decade), year_max=int(decade) + 9).total == count


def test_facets_merge_spellings_and_give_the_ends_of_numbers_and_dates(index):
    facets = index.search("", facets=["studio", "offers.price", "released"]).facets
    studios = Counter(film["studio"].replace("a24", "A24") for film in FILMS if film["studio"])
    days = [film["released"] for film in FILMS]
    assert facets == {
        "studio": studios,
        "offers.price": {"min": 0, "max": 12},
        "released": {"min": min(days), "max": max(days)},
    }
    lower_case = next(film["id"] for film in FILMS if film["studio"] == "a24")
    assert index.search("", filter=f"id:{lower_case}", facets=["studio"]).facets == {"studio": {"A24": 1}}


@pytest.mark.parametrize(
    ("sort", "key"),
    [
        ("runtime:asc", lambda film: film["runtime"] or 999),
        ("runtime:desc", lambda film: -(film["runtime"] or 0)),
        ("rating:desc", lambda film: -(film["rating"] or 0)),
        ("year", lambda film: -date.fromisoformat(film["released"]).toordinal()),
        ("title:asc", lambda film: re.sub("^(The|A) ", "", film["title"])),
        ("studio:asc", lambda film: (film["studio"] or "~").lower()),
    ],
)
def test_any_column_sorts_either_way_with_the_unknown_last(index, sort, key):
    keys = {film["id"]: key(film) for film in FILMS}
    assert [keys[hit.id] for hit in index.search("", sort=sort, k=200).hits] == sorted(keys.values())


def test_top_rated_is_not_led_by_films_with_three_votes(index):
    order = list(
        dict.fromkeys((hit.rating, hit.votes) for hit in index.search("", sort="rating", k=200).hits)
    )
    assert order[:2] == [(8.4, 9000), (8.4, 500)]
    assert order.index((5.5, 3)) < order.index((5.5, 500))


def test_a_filter_at_its_limits_is_answered(index):
    deepest = "not " * 17 + "offers:{ not region:*d*e*f*g*h*i*j* }"
    widest = " or ".join(f"not votes < {number}" for number in range(400))
    for text, total in (deepest, sum(not film["offers"] for film in FILMS)), (widest, len(FILMS)):
        assert index.search("", filter=text).total == total
        assert index.search("heist", filter=text, facets=True).total


def test_a_genre_with_a_minus_is_left_out(index):
    others = {film["id"] for film in FILMS if "Horror" not in film["genres"]}
    assert {hit.id for hit in index.search("", genres=["-horror"], k=200).hits} == others
    assert index.search("", filter="genres:-horror").total == 0


def test_where_matches_by_type_and_refuses_an_unknown_column(index):
    expected = sum(film["free"] is True and film["studio"] in ("A24", "a24") for film in FILMS)
    assert index.search("", where={"free": "true", "Studio": "a24"}).total == expected
    with pytest.raises(RequestError, match="did you mean 'studio'"):
        index.search("", where={"stduio": "A24"})


SPELT = """id,title,listed_in,start,price,regions,deal
1,Heat,"Action & Adventure, TV Horror",25/01/2024,"3,99",DE|FR,"{""fee"": 100}"
2,Up,Action,01/02/2024,"1,50",US|DE,"{""fee"": 9}"
3,Alien,Horror Movies,03/04/2024,"2,49",FR|US,"{""fee"": 12}"
"""


@pytest.mark.parametrize("later", [False, True])
def test_a_column_that_is_given_a_type_is_still_read_as_it_is_written(index_name, tmp_path, later):
    (tmp_path / "films.csv").write_text(SPELT)
    types = {"start": "date", "price": "number", "regions": "hidden", "deal": "hidden"}
    if later:
        hybrid.build(tmp_path / "films.csv", name=index_name)
    index = hybrid.build(None if later else tmp_path / "films.csv", name=index_name, types=types)
    expected = {"not regions:DE": "3", "price < 3": "23", "start:2024-02-01": "2", "deal.fee > 10": "13"}
    for kql, ids in expected.items():
        assert sorted(hit.id for hit in index.search("", filter=kql).hits) == list(ids), kql
    assert index.movie("1").extra.keys() == {"start", "price"}


def test_a_genre_that_was_split_is_found_as_the_catalogue_spells_it(es, tmp_path):
    (tmp_path / "films.csv").write_text(SPELT)
    with built(tmp_path / "films.csv", es) as (_, index):
        for fields, ids in [
            ({"filter": 'genres:"Action & Adventure"'}, "1"),
            ({"filter": 'not listed_in:"TV Horror"'}, "2"),
            ({"where": {"listed_in": "Action & Adventure"}}, "1"),
            ({"genres": ["-Action & Adventure"]}, "23"),
        ]:
            assert sorted(hit.id for hit in index.search("", **fields).hits) == list(ids), fields


def test_live_films_and_their_new_columns_are_filtered_and_counted(catalog, es, tmp_path):
    with built(catalog, es) as (name, index):
        assert index.search("", filter="studio:*").total  # so that this reader has seen the columns before
        changed = made_films(30, seed=1, first=135)
        for number, film in enumerate(changed):
            film |= {"studio": ["PIXAR", "Neon"][number % 2], "awards": number}
        (tmp_path / "live.json").write_text(json.dumps(changed))
        result = run("upsert", tmp_path / "live.json", *on(name, es))
        assert result.code == 0, result.stderr

        reopened = hybrid.open(name, es=es)
        check_filters(reopened, FILMS[:135] + changed, [*COLUMNS, "awards"], 30)
        check_counts(reopened, "heist", ["studio", "offers.region"], 5)
        assert reopened.search("", facets=["studio"]).facets["studio"]["Neon"] == 15
        assert reopened.search("", sort="awards:desc", k=1).hits[0].id == "f164"
        if es:
            assert index.search("", filter="awards >= 10").total == 20


def check_netflix(index, rows, times):
    for row in rows:
        if added := row["date_added"].strip():
            row["date_added"] = date.strptime(added, "%B %d, %Y" if "," in added else "%d-%b-%y").isoformat()
        row["release_year"] = int(row["release_year"])
        row["runtime"] = int(row["duration"].split()[0]) if row["duration"].endswith("min") else None
        row["country"] = [country.strip() for country in row["country"].split(",")]
    columns = ["type", "country", "rating", "release_year", "runtime", "date_added"]
    check_filters(index, rows, columns, times, key="show_id")
    for query in ("heist", "love story"):
        check_counts(index, query, ["listed_in", "country", "rating", "type", "cast"], times // 10)


def test_a_published_catalogue_is_filtered_and_counted_under_its_own_names(shared, es, tmp_path):
    with gzip.open(shared / "data/netflix/titles.csv.gz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[::25]  # all of it would take several times as long to index
    (tmp_path / "titles.json").write_text(json.dumps(rows))
    with built(tmp_path / "titles.json", es) as (_, index):
        check_netflix(index, rows, 30)
