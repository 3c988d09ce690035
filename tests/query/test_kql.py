"""What a filter's text means, and how a wrong one is refused. tests/search/test_filters.py runs filters."""

import random
import time
from datetime import datetime

import pytest

from hybrid.errors import RequestError
from hybrid.query.facets import facets_of
from hybrid.query.filters import filter_of
from hybrid.query.kql import parse_kql, quoted
from hybrid.query.sorting import sort_of
from hybrid.schema.columns import Column, Columns
from hybrid.schema.filters import ALL, And, Equals, Exists, Nested, Not, Or, Phrase, Range, Wildcard
from hybrid.schema.messages import Options

COLUMNS = Columns(
    (
        Column("listed_in", "keyword", field="genres"),
        Column("rating", "keyword", field="certificate"),
        Column("Box Office", "number"),
        Column("free", "boolean"),
        Column("offers", "nested"),
        Column("offers.region", "keyword"),
        Column("offers.margin", "number", hidden=True),
        Column("deal", "keyword", hidden=True),
        Column("deal.name", "keyword"),
    )
)
A, B, C = (Equals(column, ["x"]) for column in ("genres", "tags", "actors"))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (" ", ALL),
        ("genres:x or tags:x AND not actors:x", Or([A, And([B, Not(C)])])),
        ("(genres:x Or tags:x) and cast : x", And([Or([A, B]), C])),
        ("not(listed_in:x)", Not(A)),
        ("genres:(x and not y)", And([A, Not(Equals("genres", ["y"]))])),
        (
            "countries:(South Korea or Andorra or Norway)",
            Equals("countries", ["South Korea", "Andorra", "Norway"]),
        ),
        (r'title:"War and \"Peace\": *"', Equals("title", ['War and "Peace": *'])),
        (r"title:M\*A\:\u00e9*", Wildcard("title", ("M*A:é", ""))),
        ("poster:*", Exists("poster")),
        ("box office >= 1e6", Range("extra.Box Office", gte=1e6)),
        ("title < m", Range("title", lt="m")),
        ("free:TRUE", Equals("extra.free", [True])),
        ("rating:PG", Equals("extra.rating", ["PG"])),
        ('plot:"bank job"', Phrase("plot", "bank job")),
        ("plot:bank job", Or([Phrase("plot", "bank"), Phrase("plot", "job")])),
        ("offers:{ not region:DE }", Nested("extra.offers", Not(Equals("extra.offers.region", ["DE"])))),
        ("offers.*:DE", Equals("extra.offers.region", ["DE"])),
        ("(" * 2000 + "genres:x" + ")" * 2000, A),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_text_means_what_it_does_in_kibana(text, meaning):
    assert parse_kql(text, COLUMNS) == meaning


@pytest.mark.parametrize(
    ("text", "start", "stop"),
    [
        ("2020", "2020-01-01", "2021-01-01"),
        ("2020-02", "2020-02-01", "2020-03-01"),
        ("1969-12-31", "1969-12-31", "1970-01-01"),
        ("2020-01-01T10:00:00+02:00", "2020-01-01T08:00", "2020-01-01T08:00:00.001"),
        ("2020-01-31||+1M/d", "2020-02-29", "2020-03-01"),
        ("2024-05-09||-1y/w", "2023-05-08", "2023-05-15"),
        ('"2020-01-01T10:45:00Z||+30m/h"', "2020-01-01T11:00", "2020-01-01T12:00"),
    ],
)
def test_a_date_is_the_whole_of_the_time_that_it_names(text, start, stop):
    start, stop = (
        round(datetime.fromisoformat(f"{at}T00:00"[: max(len(at), 16)] + "Z").timestamp() * 1000)
        for at in (start, stop)
    )
    ranges = [parse_kql(f"released {sign} {text}", COLUMNS) for sign in (":", ">=", ">", "<=", "<")]
    bounds = [(start, stop), (start, None), (stop, None), (None, stop), (None, start)]
    assert [(each.gte, each.lt) for each in ranges] == bounds


def test_now_is_the_time_of_each_request():
    first = parse_kql("released >= now-2d", COLUMNS).gte
    assert first == pytest.approx((time.time() - 2 * 86400) * 1000, abs=5000)
    time.sleep(0.003)
    assert parse_kql("released >= now-2d", COLUMNS).gte > first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gneres:x", "no column 'gneres': did you mean 'genres'"),
        ("offers:{ regoin:DE }", "did you mean 'offers.region'"),
        ("year:soon", "'year' takes a number, not 'soon'"),
        ("year > nan", "takes a number"),
        ("year:19*", "takes a number"),
        ("released < now+99999y", "takes a date"),
        ("released:2021-02-30", "takes a date"),
        ("free:maybe", "true or false"),
        ("genres > 3", "cannot be compared"),
        ("offers:DE", "holds objects"),
        ("genres:{ name:x }", "no list of objects"),
        ("genres:x and", "ends too soon"),
        ("(genres:x", "ends too soon"),
        ("genres:x tags:y", "character 14"),
        ('title:"x', "character 7"),
        ("year = 2000", "COLUMN:VALUE"),
        ("not " * 21 + "genres:x", "20 deep"),
        (" or ".join(["year>1"] * 401), "400 tests"),
        (" or ".join(["title:*a"] * 33), "32 wildcards"),
        ("title:" + "*a" * 9, "8 wildcards"),
        ("title:" + "a" * 8000, "8,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_filter_is_refused_by_name(text, message):
    with pytest.raises(RequestError, match=message):
        parse_kql(text, COLUMNS)


def test_a_long_list_of_values_is_one_test():
    assert len(parse_kql(f"id:({' or '.join(map(str, range(1000)))})", COLUMNS).values) == 1000


def test_any_value_can_be_quoted_and_any_text_is_read_or_refused():
    rng = random.Random(0)
    atoms = [
        *'():{}<>="\\* \n|-/',
        " and ",
        " or ",
        "not ",
        "year",
        "offers",
        "released",
        "now",
        "1",
        "é",
        "\\u",
    ]
    read = 0
    for _ in range(2000):
        text = "".join(rng.choices(atoms, k=rng.randint(1, 7)))
        assert parse_kql(f"title:{quoted(text)}", COLUMNS) == Equals("title", [text])
        try:
            parse_kql(text, COLUMNS)
            read += 1
        except RequestError:
            pass
    assert 0 < read < 2000


@pytest.mark.parametrize("name", ["offers.margin", "deal", "deal.name"])
def test_a_hidden_column_does_not_exist_for_a_bearer(name):
    uses = [
        lambda name, columns: filter_of(Options(filter=f"{name}:1"), columns),
        lambda name, columns: filter_of(Options(where={name: "1"}), columns),
        lambda name, columns: sort_of(f"{name}:asc", columns),
        lambda name, columns: facets_of([name], columns),
    ]
    for use in uses:
        assert use(name, COLUMNS)
        with pytest.raises(RequestError, match="There is no column"):
            use(name, COLUMNS.public)
        with pytest.raises(RequestError) as refusal:
            use(f"{name}s", COLUMNS.public)
        assert name not in str(refusal.value).partition(": ")[2]
    assert name not in repr(parse_kql("1 or *:1 or offers:{ 1 }", COLUMNS.public))
