"""What an index stores of its inputs, and what `forget` takes out of it, on both stores."""

import pytest
from index.library import FILMS, NEWCOMER, RATINGS

import hybrid
from hybrid.errors import InputError, MissingIndexError, RequestError
from hybrid.index.pseudonyms import pseudonym
from hybrid.index.sources import Clicks, Rated
from hybrid.schema.movie import Movie

ANN, BOB = "ann@example.org", "bob@example.org"
CLICKS = [
    {"query": "storm", "shown": ["1", "2"], "clicked": ["2"], "user": user}
    for user in (ANN, BOB, "cy@example.org", "di@example.org")
]


def seen(library, user):
    index = library.open()
    unseen = {hit.id for hit in index.search("", user=user, unseen=True).hits}
    return {hit.id for hit in index.search("").hits} - unseen


def roles(library):
    return {file["role"] for file in library.store.live().about["files"]}


def test_what_a_rebuild_leaves_out_is_kept(library):
    def answers():
        found = (library.open().search(query, user=ANN).hits for query in ("storm", "droid", "nautical", ""))
        return [[(hit.id, hit.score, hit.votes) for hit in hits] for hits in found]

    films = [
        {"id": key, "title": title, "notes": plot, "code": key} for key, (title, _, plot) in FILMS.items()
    ]
    hybrid.build(
        films,
        library.name,
        library.es,
        ratings=RATINGS,
        tags=[{"film": "3", "tag": "nautical"}],
        judgments=[{"query": "ship", "film": "3", "grade": 2}, {"query": "ship", "film": "1", "grade": 0}],
        clicks=CLICKS,
        synonyms=["droid => robot"],
        fields={"plot": "notes"},
        types={"code": "hidden"},
        seed=5,
        **({"shards": 2} if library.es else {}),
    )
    first, about = answers(), library.store.live().about
    assert all(first)
    assert b"example.org" not in library.stored_bytes()
    assert library.open().users() == []

    # A film that leaves the catalogue for one build has its ratings again in the next.
    for catalog in (None, films[1:], films[::-1]):
        library.build(catalog=catalog)
        if catalog == films[1:]:
            assert seen(library, ANN) == {"2", "4", "5"}
        else:
            assert answers() == first
            assert library.store.live().about | {"built": about["built"]} == about

    library.open().rate([{"user": ANN, "film": "3"}])
    library.build(catalog=None, without=["ratings", "synonyms"])
    assert roles(library) == {"catalogue", "tags", "judgments", "clicks"}
    assert (seen(library, ANN), library.open().movie("1").votes, library.first("droid")) == (
        set(),
        None,
        None,
    )
    library.rollback()
    assert seen(library, ANN) == {"1", "2", "3", "4", "5"}


def test_a_column_hidden_later_is_hidden_in_live_films_too_and_may_then_go(index_name):
    rows = [{"id": 1, "title": "Up", "overview": "Balloons.", "country": "Japan"}]
    index = hybrid.build(rows, index_name)
    index.upsert(
        [{"id": 2, "title": "New", "overview": "Secret.", "country": "Chile"}, {"id": 1, "country": "Peru"}]
    )

    index = hybrid.build(rows, index_name, types={"overview": "hidden", "country": "hidden"}, force=True)
    assert [index.movie("1"), index.movie("2")] == [Movie("1", "Up"), Movie("2", "New")]
    assert [hit.id for hit in index.search("", filter="country:Chile and overview:*").hits] == ["2"]

    index = hybrid.build(rows, index_name, types={"country": "keyword"})
    assert [index.movie(film).countries for film in "12"] == [("Peru",), ("Chile",)]
    hybrid.build([{"id": 1, "title": "Up"}], index_name, force=True, discard_updates=True)
    with pytest.raises(RequestError, match="no such column"):
        hybrid.build(None, index_name, types={"nothing": "hidden"})


def test_one_person_teaches_little_and_a_rare_query_is_not_stored(library):
    def order():
        return [hit.id for hit in library.open().search("astronaut robot").hits]

    rare = [
        {"query": "zebrawood", "shown": ["1", "2"], "clicked": ["1"], "user": user} for user in (ANN, BOB)
    ]
    library.build(clicks=CLICKS[:3] + rare)
    shown = order()
    assert b"zebrawood" not in library.stored_bytes()
    spam = {"query": "astronaut robot", "shown": shown, "clicked": shown[-1:], "user": "spammer"}
    library.build(clicks=CLICKS[:3] + [spam] * 150)
    assert order() == shown

    def stored_queries():
        store = library.store
        return {each.query for each in store.source(store.live().name, "clicks", Clicks).impressions}

    assert stored_queries() == {"storm", ""}
    library.open().forget(ANN)  # which leaves two who typed it
    assert stored_queries() == {""}


@pytest.mark.parametrize(
    "options", [{"sed": 1}, {"seed": -1}, {"without": "films"}, {"ratings": [], "without": "ratings"}]
)
def test_a_wrong_option_is_refused(options):
    with pytest.raises(RequestError):
        hybrid.build([], "never-built", **options)


def test_a_rating_counts_at_once_and_lasts(library):
    library.build()
    index = library.open()
    library.upsert(NEWCOMER)
    assert index.rate([{"user": 7, "film": 1, "stars": 5}, {"user": 7, "film": "new"}]) == 2
    for bad in ({"film": "nowhere"}, {"stars": 6}, {"user": ""}):
        with pytest.raises(InputError, match=r"(line|row) 2"):
            index.rate([{"user": 7, "film": 2}, {"user": 7, "film": 3} | bad])
    assert seen(library, "7") == {"1", "new"}

    library.build(ratings=RATINGS, discard_updates=True)
    library.open().rate([{"user": ANN, "film": "3"}, {"user": ANN, "film": "1", "stars": 1}])
    assert (seen(library, "7"), seen(library, ANN)) == ({"1"}, {"1", "2", "3", "4", "5"})
    [disliked] = library.open().search("ship", user=ANN, ids=["1"], explain=True).hits
    assert "rated it low" in str(disliked.explanation)
    library.rollback()
    assert (seen(library, "7"), seen(library, ANN)) == ({"1", "new"}, {"1", "3"})


def test_a_forgotten_user_never_comes_back(library):
    def check(user, ratings=()):
        store = library.store
        assert seen(library, user) == set(ratings)
        for name in (generation.name for generation in store.generations()):
            assert pseudonym(user) not in store.source(name, "ratings", Rated).ratings.user_ids
            assert pseudonym(user) not in [
                each.user for each in store.source(name, "clicks", Clicks).impressions
            ]

    def forget_meanwhile(step):
        if step.startswith("Writing"):
            library.open().forget(BOB)

    inputs = {"ratings": [*RATINGS, {"user": "cy", "film": "6", "stars": 4}], "clicks": CLICKS}
    for _ in range(2):
        library.build(**inputs)
    index = library.open()
    index.rate([{"user": ANN, "film": "3"}])
    assert index.searcher().reader.profile(ANN)
    assert library.open().forget(ANN).ratings == 5
    assert index.searcher().reader.profile(ANN) is None
    assert library.stored_bytes().count(pseudonym(ANN).encode()) <= 2  # the mark that keeps her out
    check(ANN)
    library.rollback()
    check(ANN)
    assert seen(library, BOB) == {"1", "2", "4", "5"}

    library.open().rate([{"user": ANN, "film": "6"}])
    library.build(**inputs, discard_updates=True, progress=forget_meanwhile)
    check(ANN, ["6"])
    check(BOB)
    assert seen(library, "cy") == {"6"}


def test_synonyms_and_rules_reach_other_readers_and_outlast_builds(library, monkeypatch):
    monkeypatch.setattr("hybrid.api.live._CURATION_FOR", 0)
    library.build(synonyms=["droid => robot"])
    index, other = library.open(), library.open()
    assert (index.synonyms(), index.rules(), other.search("haven").hits) == ("droid => robot\n", [], [])
    index.set_synonyms("haven => harbour lights")
    index.set_rules([{"query": "Red Planet", "hide": [4], "until": "9999-12-31"}])
    with pytest.raises(InputError, match="lonely"):
        index.set_synonyms("a, b\nlonely")

    def check(reader):
        assert (reader.search("haven").hits[0].id, reader.search("droid").hits) == ("1", [])
        assert "4" not in [hit.id for hit in reader.search("red planet").hits]

    check(other)
    library.build(synonyms=["droid => robot"], discard_updates=True)
    check(library.open())
    library.build(synonyms=["droid => astronaut"])
    assert (library.open().synonyms(), library.first("haven")) == ("droid => astronaut\n", None)
    library.rollback()
    check(library.open())


def test_a_dropped_index_leaves_nothing_to_the_next_of_its_name(library):
    library.build(ratings=RATINGS)
    library.delete("1")
    library.store.drop()
    assert (library.stored_generations(), library.stored_bytes() in (b"", b"[[],{}]")) == (set(), True)
    with pytest.raises(MissingIndexError):
        library.store.drop()
    library.build()
    assert (set(library.titles()), roles(library)) == (set(FILMS), {"catalogue"})
