import json
import random

import pytest
from personal.clubs import CLUBS, FILMS, SIZE, clubs, ids, write_films
from support.command import on

import hybrid
from hybrid.errors import NotFoundError, RequestError


@pytest.mark.parametrize("film", ["owl2", "owl4", "lark2", "lark8"])
def test_neighbours_are_what_the_same_people_watch(index, film):
    found = index.similar(film, k=5)
    assert clubs(found) == {film[:-1]}
    assert film not in ids(index.similar(film, k=100))


@pytest.mark.parametrize("club", CLUBS)
def test_an_unrated_film_has_the_neighbours_of_its_director(index, club):
    found = index.similar(f"{club}25", k=10)
    assert clubs(found) == {club}
    # Only what the director's films share with these, in sessions, can have brought them near.
    parts = {hit.id: hit.explanation for hit in index.similar(f"{club}25", k=100, explain=True).hits}
    audience = {film: part.value for film in parts for part in parts[film] if part.name == "same audience"}
    own, other = (
        [audience[f"{name}{n}"] for n in range(0, SIZE, 2)] for name in sorted(CLUBS, key=club.__ne__)
    )
    assert min(own) > max(other)


def test_a_title_as_typed_finds_the_film(index):
    title = FILMS["owl2"]["title"]
    for typed in (title, title.upper(), title[:2] + title[3:]):
        found = index.similar(typed)
        assert found.similar_to.id == "owl2"
        assert found.hits == index.similar("owl2").hits


@pytest.mark.parametrize("unknown", ["owl99", "", "vera night", "The Great Garden Robbery of Comedy", "xqzv"])
def test_no_film_is_guessed(index, unknown):
    with pytest.raises(NotFoundError, match="search for it"):
        index.similar(unknown)


def test_bad_options_are_refused(index):
    with pytest.raises(RequestError, match="k"):
        index.similar("owl2", k=-1)


def test_filters_apply_inside_recall(index):
    found = index.similar("owl2", genres=["comedy"], year_min=2000, k=100, facets=True)
    wanted = {id for id, film in FILMS.items() if film["genres"] == "Comedy" and film["year"] >= 2000}
    assert set(ids(found)) == wanted
    assert found.total == found.facets.genres["Comedy"] == len(wanted)
    assert index.similar("owl2", year_min=2050).hits == []
    assert index.similar("owl2", user="owl1", unseen=True).total < index.similar("owl2").total


def test_pages_sorting_and_explanations(index):
    whole = index.similar("owl2", k=20, user="lark1", explain=True)
    assert ids(index.similar("owl2", offset=10, user="lark1")) == ids(whole)[10:]
    for hit in whole.hits:
        assert sum(part.value for part in hit.explanation) == pytest.approx(hit.score, abs=1e-3)
    years = [hit.year for hit in index.similar("owl2", sort="year").hits]
    assert years == sorted(years, reverse=True)


def test_without_sessions_the_text_serves(unrated_index):
    assert unrated_index.similar("Toy Story").hits[0].title.startswith("Toy Story")
    assert unrated_index.similar("功夫").hits[0].extra["language"] != "English"


def test_a_film_added_live_has_neighbours_and_steers_taste(run_hybrid, club_files, tmp_path, index_name, es):
    where = on(index_name, es)
    assert run_hybrid("index", *club_files, *where).code == 0
    new = FILMS["lark25"] | {"id": "lark99", "title": "Unheard Of"}
    assert run_hybrid("upsert", write_films(tmp_path / "new.csv", [new]), *where).code == 0
    assert run_hybrid("delete", "lark1", *where).code == 0
    index = hybrid.open(index_name, es=es)
    assert clubs(index.similar("lark99", k=5)) == {"lark"}
    assert "lark99" in ids(index.similar("lark25", k=5))
    assert "lark99" in ids(index.search("", user="lark2", k=100))
    assert clubs(index.search("", recent=["lark99"], k=3)) == {"lark"}
    assert "lark1" not in ids(index.similar("lark3", k=100))
    with pytest.raises(NotFoundError):
        index.similar("lark1")


def test_clicks_alone_teach_neighbours(run_hybrid, tmp_path, index_name):
    rng = random.Random(0)
    with (tmp_path / "clicks.jsonl").open("w") as log:
        for club in list(CLUBS) * 150:
            shown = [f"{club}{number}" for number in rng.sample(range(SIZE), 5)]
            print(
                json.dumps({"query": "", "shown": shown, "clicked": shown[:2], "watched": shown[2]}), file=log
            )
    built = run_hybrid(
        "index", write_films(tmp_path / "films.csv"), "--clicks", log.name, *on(index_name, None)
    )
    assert "300 viewing sessions" in built.stdout + built.stderr
    assert clubs(hybrid.open(index_name).similar("owl2", k=5)) == {"owl"}
