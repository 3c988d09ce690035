"""What any release stored opens in this one, and what a later one stores is left alone."""

import csv
import json
import re
import shutil

import pytest
from index import formats
from index.library import NEWCOMER

from hybrid.analysis.wordlists import CHATTER, STOP
from hybrid.index.info import describe
from hybrid.schema.movie import Movie
from hybrid.store.bundle import FORMAT_VERSION


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def version(request, library, tmp_path):
    """Restores that format's archive as the library's index."""
    shutil.unpack_archive(formats.FOLDER / f"format-{request.param}.tar.xz", tmp_path)
    formats.restore(tmp_path, library.name, library.es)
    return request.param


def test_its_weights_and_terms_mean_what_they_meant(library, tmp_path, version):
    """Fails if two features change places, or if a word is analysed into another term."""
    index, expected = library.open(), json.loads(formats.SCORES.read_text("utf-8"))[str(version)]
    for query, found in formats.scores(index).items():
        assert found == pytest.approx(expected[query], abs=0.02), query

    with (tmp_path / "files" / "films.csv").open(encoding="utf-8", newline="") as file:
        plots = {row["id"]: row["plot"] for row in csv.DictReader(file) if row["id"] in ("1", "21", "76")}
    for movie_id, plot in plots.items():
        for word in set(re.findall(r"\b[a-z]{4,}\b", plot)) - STOP - CHATTER:
            found = index.search(word, mode="bm25", literal=True, k=20)
            assert (found.corrected, movie_id in [hit.id for hit in found.hits]) == (None, True), word


def test_an_index_of_each_format_can_be_queried_updated_and_rebuilt(library, tmp_path, version):
    user = (tmp_path / "files" / "ratings.csv").read_text().splitlines()[1].split(",")[0]
    info, index = describe(library.store), library.open()
    assert (info.live.format, info.upserted, info.deleted) == (version, 1, 1)
    for query, movie_id in {"toy story": "1", "haet": "76", "功夫": "195", "quillifer": "new"}.items():
        assert index.search(query).hits[0].id == movie_id
    assert index.search("xenomorph").hits[0].title.startswith("Alien")
    assert "Animation" in index.search("toys", mode="knn").hits[0].genres
    assert index.similar("1").hits
    assert index.movie("new") == NEWCOMER
    assert index.search("", user=user, unseen=True).total < index.search("").total

    assert "xenomorph => alien" in index.synonyms()
    if version > 1:
        assert (library.first("playthings"), library.first("kung fu")) == ("1", "76")
        assert index.search("", user="newcomer").user_known

    def unseen():
        return library.open().search("", user=user, unseen=True).total

    library.upsert(Movie("1", "Plaything Tale"))
    expected, before = library.titles(), unseen()
    index.rate([{"user": user, "film": "new"}])
    assert library.rollback().live.name == info.previous.name
    assert (library.titles(), unseen()) == (expected, before - 1)
    if version == 1:
        for given, lacking in [([], "films.csv"), ([tmp_path / "files" / "films.csv"], "ratings.csv")]:
            refused = library.run("index", *given)
            assert refused.code and lacking in refused.stderr
    rebuild = formats.index_arguments(tmp_path / "files") if version == 1 else ["index"]
    assert "3 kept" in library.run(*rebuild).stderr
    assert (library.titles(), unseen()) == (expected, before - 1)

    library.open().forget(user)
    library.rollback()
    assert (library.titles(), unseen()) == (expected, len(expected))


def test_a_later_format_is_refused_and_left_alone(library, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("hybrid.store.bundle.FORMAT_VERSION", FORMAT_VERSION + 1)
        library.build()
    stored = library.stored_generations()
    for command in (["query", "robot"], ["delete", "1"], ["index", library.catalogue()]):
        result = library.run(*command)
        assert result.code == 1
        assert "upgrade hybrid" in result.stderr
    assert library.stored_generations() == stored
    assert library.run("info", "--json").json()["live"]["format"] == FORMAT_VERSION + 1
