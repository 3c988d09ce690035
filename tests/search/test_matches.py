"""What counts as a match, how a list is sorted, and what an operator's rules do to it."""

import pytest
from support import servers

import hybrid

FILMS = [
    {"id": "big", "title": "Big", "actors": ["Tom Hanks"], "rating": 7.3, "votes": 900, "year": 1988},
    {
        "id": "apollo",
        "title": "Apollo 13",
        "actors": ["Tom Hanks"],
        "rating": 7.7,
        "votes": 800,
        "year": 1995,
    },
    {"id": "short", "title": "A Short", "actors": ["Tom Hanks"], "rating": 10, "votes": 3, "year": 2001},
    {"id": "gun", "title": "Top Gun", "actors": ["Tom Cruise"], "rating": 9, "votes": 999, "year": 1986},
    {
        "id": "cage",
        "title": "The Birdcage",
        "actors": ["Hank Azaria"],
        "rating": 6,
        "votes": 700,
        "year": 1996,
    },
    *({"id": f"{n}", "title": f"Filler {n}", "rating": 5, "votes": 600, "year": 1970} for n in range(12)),
]


@pytest.fixture(scope="module")
def built(es):
    name = servers.unique_name()
    yield hybrid.build(FILMS, name, es)
    if es:
        servers.delete_indices(es, name)


@pytest.fixture
def index(built):
    yield built
    if built.rules():
        built.set_rules([])


def ids(response):
    return [hit.id for hit in response.hits]


def test_half_of_a_name_is_no_match(index):
    found = index.search("tom hanks")
    assert (set(ids(found)), found.total) == ({"big", "apollo", "short"}, 3)


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("rating", ["apollo", "big", "short"]),
        ("rating:desc", ["short", "apollo", "big"]),
        ("title:asc", ["apollo", "big", "short"]),
        ("year:asc", ["big", "apollo", "short"]),
    ],
)
def test_a_sorted_list_keeps_to_the_query(index, sort, expected):
    assert ids(index.search("tom hanks", sort=sort)) == expected


def test_a_rule_pins_buries_and_hides(index):
    index.set_rules([{"query": "Tom  HANKS", "pin": ["gun", "cage"], "bury": ["big"], "hide": ["short"]}])
    found = index.search("tom hanks", explain=True, facets=True)
    assert (ids(found), found.total) == (["gun", "cage", "apollo", "big"], 4)
    assert found.facets.decades == {"1980": 2, "1990": 2}
    assert [hit.score for hit in found.hits] == sorted((hit.score for hit in found.hits), reverse=True)
    parts = [{part.name for part in hit.explanation} for hit in found.hits]
    assert "pinned by a rule" in parts[0] and "buried by a rule" in parts[-1]
    assert [ids(index.search("tom hanks", k=1, offset=at)) for at in range(4)] == [[it] for it in ids(found)]
    assert ids(index.search("tom hanks", filter="year >= 1990")) == ["cage", "apollo"]
    assert ids(index.search("tom hanks", sort="year:asc")) == ["big", "apollo"]


@pytest.mark.parametrize(
    ("dates", "holds"),
    [
        ({"from": "2001-01-01", "until": "2999-01-01"}, True),
        ({"until": "2001-01-01"}, False),
        ({"from": "2999-01-01"}, False),
    ],
)
def test_a_rule_holds_between_its_dates(index, dates, holds):
    index.set_rules([{"query": "zzyzx", "pin": ["gun"], **dates}])
    assert ids(index.search("zzyzx")) == ["gun"] * holds


def test_a_correction_does_not_give_away_a_film_outside_the_scope(index):
    assert index.search("the birdcgae").corrected == "the birdcage"
    found = index.within("year < 1990").search("the birdcgae")
    assert found.corrected is None and "cage" not in ids(found)
