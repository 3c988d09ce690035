"""What any release stored opens in this one, and what a later one stores is left alone."""

import shutil

import pytest
from index import formats
from index.library import NEWCOMER

from hybrid.index.info import describe
from hybrid.schema.movie import Movie
from hybrid.store.bundle import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_index_of_each_format_can_be_queried_updated_and_rebuilt(library, tmp_path, version):
    shutil.unpack_archive(formats.FOLDER / f"format-{version}.tar.xz", tmp_path)
    formats.restore(tmp_path, library.name, library.es)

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
