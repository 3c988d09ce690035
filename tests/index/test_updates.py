"""Upsert, delete, rollback and info, on both stores."""

import pytest
from index.library import FILMS, NEWCOMER

from hybrid.errors import InputError, MissingIndexError, StoreError
from hybrid.index.info import describe
from hybrid.index.live.outcomes import Deleted, Upserted
from hybrid.schema.movie import Movie


def test_an_open_index_sees_each_change_at_once(library):
    library.build()
    index = library.open()
    assert index.search("quillifer").hits == []

    assert library.upsert(NEWCOMER, Movie("1", "Quayside Lamps"), replace=True) == Upserted(1, replaced=1)
    assert index.search("quillifer").hits[0].id == "new"  # by a word that the model never saw
    assert index.movie("new") == NEWCOMER
    assert index.movie("1") == Movie("1", "Quayside Lamps")  # replaced whole
    assert "1" not in [hit.id for hit in index.search("harbour lights", mode="bm25").hits]
    assert "new" in [hit.id for hit in index.search("robot rocket", mode="knn", k=4).hits]
    assert index.similar("new").hits[0].id in {"4", "5", "6"}

    assert library.delete("new", "2", "2", "absent") == Deleted(["new", "2"], unknown=["absent"])
    assert index.search("quillifer").hits == []
    assert sorted(library.titles()) == ["1", "3", "4", "5", "6"]

    assert library.upsert(Movie("2", "Calm"), Movie("2", "Calm at Sea")) == Upserted(added=1, replaced=0)
    assert library.titles()["2"] == "Calm at Sea"
    info = describe(library.store)
    assert (info.upserted, info.deleted, info.previous) == (2, 1, None)
    assert (info.live.about["films"], info.live.about["files"][0]["rows"]) == (len(FILMS), len(FILMS))


def test_rollback_returns_to_the_previous_files_and_keeps_the_updates(library):
    library.build({"1": "Oldest"})
    with pytest.raises(StoreError, match="no earlier generation"):
        library.rollback()
    good = library.build().generation
    library.upsert(Movie("3", "Before the Bad Build"))
    bad = library.build({"1": "Mistake", "6": None}, seed=1).generation
    assert library.stored_generations() == {good, bad}
    assert describe(library.store).previous.name == good
    library.upsert(NEWCOMER)
    library.delete("2")

    done = library.rollback()
    assert (done.left.name, done.live.name, done.updates_kept) == (bad, good, 3)
    assert library.titles() == {
        "1": "Harbour Lights",
        "3": "Before the Bad Build",
        "4": "Red Planet",
        "5": "Robot Summer",
        "6": "Cold Orbit",
        "new": "Quillifer Rising",
    }
    with pytest.raises(StoreError, match="no earlier generation"):
        library.rollback()

    def nearest():
        return [(hit.id, hit.score) for hit in library.open().search("robot rocket", mode="knn").hits]

    carried = nearest()
    library.upsert(NEWCOMER)  # by this generation's model beyond doubt, so nothing may move
    assert nearest() == carried

    newest = library.build().generation
    assert library.stored_generations() == {good, newest}


@pytest.mark.parametrize("action", [("upsert", NEWCOMER), ("delete", "1"), ("rollback",)])
def test_a_missing_index_is_not_created_by_an_update(library, action):
    with pytest.raises(MissingIndexError, match="hybrid index"):
        getattr(library, action[0])(*action[1:])
    assert library.store.generations() == []


def test_a_new_film_is_suggested_while_its_title_is_typed(library):
    library.build()
    library.upsert(NEWCOMER, Movie("near", "The Harbout"), Movie("han", "饕餮之夜"))
    index = library.open()
    for typed, film in [("qui", "new"), ("Quillifer Ri", "new"), ("the harbout", "near"), ("饕", "han")]:
        response = index.suggest(typed)
        assert (response.hits[0].id, response.corrected) == (film, None)
    elsewhere = index.suggest("quiz")
    assert (elsewhere.hits, elsewhere.total) == ([], 0)


def test_an_upsert_changes_only_what_it_gives_and_finds_a_film_by_its_title(library):
    films = [{"id": key, "title": "Twins" if key > "4" else film[0], "year": 1990 + int(key), "plot": film[2],
              "shop": {"price": 3, "region": "DE"}} for key, film in FILMS.items()]  # fmt: skip
    library.build(catalog=films)
    index = library.open()
    index.upsert([{"id": 1, "rating": 7.5, "shop": {"price": 4}}, {"id": 2, "plot": None}])
    first = index.movie("1")
    assert (first.rating, first.plot, first.extra) == (
        7.5,
        FILMS["1"][2],
        {"shop": {"price": 4, "region": "DE"}},
    )
    assert (index.movie("2").title, index.movie("2").plot) == (FILMS["2"][0], "")

    rows = [{"title": "red planet", "votes": 9}, {"title": "Twins", "year": 1996, "votes": 8}]
    assert index.upsert(rows) == Upserted(added=0, replaced=2)
    assert (index.movie("4").votes, index.movie("6").votes) == (9, 8)
    remake = {"title": "Twins", "year": 2030, "studio": "Ghibli"}
    assert [index.upsert([remake]) for _ in range(2)] == [Upserted(1, 0), Upserted(0, 1)]
    assert [hit.year for hit in index.search("", where={"studio": "ghibli"}).hits] == [2030]

    for bad, cause in [
        ({"title": "Twins", "votes": 1}, "give its id"),
        ({"id": "nowhere", "rating": 5}, "needs a title"),
        ({"id": "3", "year": "soon"}, "soon"),
    ]:
        with pytest.raises(InputError, match=f"(line|row) 2.*{cause}"):
            index.upsert([{"id": "3", "title": "Spoilt"}, bad])
    assert index.movie("3").title == FILMS["3"][0]

    # Another cell of the same row, and of the same object, changes in the files.
    films[0] |= {"title": "Harbour Nights", "shop": {"price": 3, "region": "FR"}}
    library.build(catalog=films)
    first = library.open().movie("1")
    assert (first.title, first.rating) == ("Harbour Nights", 7.5)
    assert first.extra == {"shop": {"price": 4, "region": "FR"}}
    assert library.open().movie("2").plot == ""
