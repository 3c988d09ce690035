"""Whatever `--index` says, what the product did not create stays as it is."""

import pytest
from index.library import Library


@pytest.mark.parametrize(
    "name",
    [
        "*",
        "_all",
        "a,b",
        "a*",
        "-a",
        "A",
        "a/b",
        "..",
        "",
        "<a-{now}>",
        "far:a",
        "a b",
        "a.hybrid-locks",
        "a" * 200,
    ],
)
def test_a_name_that_is_not_one_plain_name_never_reaches_the_server(proxy, tmp_path, name):
    proxy.handle = lambda request: None
    library = Library(name, proxy.url, tmp_path)
    for command in (["index", library.catalogue()], ["delete", "1"], ["rollback"], ["query", "robot"]):
        result = library.run(*command)
        assert result.code == 2
        assert "cannot name an index" in result.stderr
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("index", "alias"),
    [("{}", None), ("other-{}", "{}"), ("{}.hybrid-locks", None), ("other-{}", "{}.hybrid-published")],
)
def test_a_name_that_is_taken_is_refused(library, client, index, alias):
    index = index.format(library.name)
    client.indices.create(index=index, aliases={alias.format(library.name): {}} if alias else None)
    client.index(index=index, id="1", document={"title": "Theirs"}, refresh=True)
    before = client.indices.get(index=index).body

    result = library.run("index", library.catalogue())
    assert result.code == 1
    assert "choose another name" in result.stderr
    for command in (["upsert", library.catalogue()], ["delete", "1"], ["rollback"]):
        assert library.run(*command).code == 1
    assert client.indices.get(index=index).body == before
    assert [hit["_source"] for hit in client.search(index=index)["hits"]["hits"]] == [{"title": "Theirs"}]


def test_cleaning_up_spares_look_alikes_and_copies(library, client):
    library.build()
    [(films, described)] = client.indices.get_mapping(index=library.name).body.items()
    look_alike, copy = f"{library.name}.hybrid-000007-0123abcd-films", f"{films}-backup"
    client.indices.create(index=look_alike)
    client.indices.create(index=copy, mappings={"_meta": described["mappings"]["_meta"]})
    library.build()
    library.build()
    assert not client.indices.exists(index=films)
    assert client.indices.exists(index=[look_alike, copy])


def test_a_name_can_be_chinese(index_name, es_url, tmp_path):
    library = Library(f"电影-{index_name}", es_url, tmp_path)
    library.build()
    assert library.first("red planet") == "4"
