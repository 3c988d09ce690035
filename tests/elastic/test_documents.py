"""What the cluster holds."""

import numpy as np
import pytest
from support.planted import OFFERS, film, ids, lazily, passes, random_films

from hybrid.errors import RequestError
from hybrid.query.facets import facets_from, facets_of
from hybrid.query.filters import filter_of
from hybrid.query.sorting import sort_of
from hybrid.schema.aggregations import Terms
from hybrid.schema.columns import MAX_COLUMNS, Column
from hybrid.schema.filters import ALL, Equals
from hybrid.schema.messages import Options
from hybrid.store.connect import open_store
from hybrid.store.retrieval import Retrieval, TextRetriever, VectorRetriever


def publish(store, films, **layout):
    generation = store.create(lazily(films), {}, [], {}, **layout).name
    store.switch(generation)
    return store.reader(generation)


def test_a_document_reads_as_the_film_and_nothing_else(built, client):
    [hit] = client.search(index=built.name, q='title:"red planet" AND plot:rocket')["hits"]["hits"]
    hit["_source"].pop("source", None)
    assert hit["_source"] == {
        "id": "4",
        "title": "Red Planet",
        "genres": ["Science Fiction"],
        "plot": "An astronaut flies a rocket to a planet of robots.",
    }


def test_any_columns_come_back_and_none_enters_the_mapping(index_name, es_url, client):
    extras = [
        {f"column {number}": number for number in range(2000)},
        {"a": 1, "a.b": "two", "": "no name", ".": "dot", "..x": None, "_id": "x", "search": {"terms": "x"}},
        {
            "a": {"b": [{}, [], {"c": None}]},
            "empty": {},
            "none": [],
            "big": 2**70,
            "small": 1e-300,
            "whole": 2.0,
        },
    ]
    films = [film(str(doc_id), doc_id, "word", extra=extra) for doc_id, extra in enumerate(extras)]
    reader = publish(open_store(index_name, es_url), films)
    assert [movie.extra for movie in reader.movies(["0", "1", "2"]).values()] == extras
    [described] = client.indices.get_mapping(index=index_name).body.values()
    assert described["mappings"]["properties"]["extra"] == {"type": "object", "enabled": False}


def test_kibana_finds_columns_typed_and_spelt_as_they_are(index_name, es_url, client):
    names = {
        "box office": "number",
        "box.office": "date",
        "_id": "keyword",
        "?": "boolean",
        "search": "keyword",
    }
    columns = (*OFFERS, *(Column(name, kind) for name, kind in names.items()))
    extra = dict(zip(names, [1.5, "1970-01-01", "A24", True, "x"], strict=True)) | {
        "offers": [{"region": "DE"}]
    }
    store = open_store(index_name, es_url)
    store.switch(store.create(lazily([film("1", 0, "word", extra=extra)], columns), {}, [], {}).name)
    query = (
        "columns.box_office:>1 AND columns.box_office_:<1971-01-01 AND columns.id:A24 AND columns.column:true"
    )
    assert client.count(index=index_name, q=query)["count"] == 1
    chart = client.search(index=index_name, aggs={"by": {"terms": {"field": "columns.offers.region"}}})
    assert chart["aggregations"]["by"]["buckets"] == [{"key": "DE", "doc_count": 1}]


def test_the_widest_catalogue_fits_the_mapping(index_name, es_url):
    columns = tuple(Column(f"c{number}", "keyword") for number in range(MAX_COLUMNS + 1))
    films = lazily([film("1", 0, "word", extra={column.name: "x" for column in columns})], columns)
    store = open_store(index_name, es_url)
    reader = store.reader(store.create(films, {}, [], {}).name)
    options = Options(filter=f"c{MAX_COLUMNS - 1}:x", where={f"c{MAX_COLUMNS}": "x"})
    assert (
        reader.retrieve(Retrieval(filter_of(options, reader.columns()), TextRetriever({"word": 1}, 1))).total
        == 1
    )
    with pytest.raises(RequestError, match=f"first {MAX_COLUMNS} columns"):
        filter_of(Options(filter=f"c{MAX_COLUMNS}:x"), reader.columns())


def test_an_index_without_columns_answers_what_format_1_could(index_name, es_url):
    films = [
        film(
            "1", 0, "Heat", genres=("Crime", "Sci-Fi"), directors=("M. Mann",), year=1995, extra={"a": "x, y"}
        ),
        film("2", 1, "Alien", genres=("科幻",), year=1979),
        film("3", 2, "Solaris", genres=("Sci-Fi",), year=1972),
    ]
    store = open_store(index_name, es_url)
    reader = store.reader(store.create(lazily(films, typed=False), {}, [], {}).name)

    def search(**fields):
        options, columns = Options(**fields), reader.columns()
        text = TextRetriever({}, 5, match_all=True, sort=sort_of(options.sort, columns))
        found = reader.retrieve(
            Retrieval(filter_of(options, columns), text, (), facets_of(options.facets, columns))
        )
        return ids(found.text), facets_from(options.facets, found.aggregations, columns)

    assert search(person="m mann", where={"A": "Y", "year": "1995"}, filter="title:heat") == (["1"], {})
    assert search(genres=["science fiction", "-crime"], sort="year", facets=True) == (
        ["2", "3"],
        {"genres": {"Sci-Fi": 2}, "decades": {"1970": 2}},
    )
    for fields in {"filter": "a:x"}, {"filter": "tags:a*"}, {"facets": ["actors"]}, {"sort": "title:asc"}:
        with pytest.raises(RequestError, match="rebuild"):
            search(**fields)


def test_three_shards_rank_as_one_does_ties_included(index_name, es_url, client):
    films = random_films(300, lengths=(1, 2, 3))
    for twin in films[100:]:
        twin.vectors = films[0].vectors | {"text": np.eye(16, dtype=np.float32)[0]}
    one = publish(open_store(index_name, es_url), films)
    three = publish(open_store(index_name, es_url), films, shards=3, replicas=0)
    [described] = client.indices.get_settings(index=index_name).body.values()
    assert described["settings"]["index"]["number_of_shards"] == "3"
    for word in ("w0", "w1", "w7"):
        near = VectorRetriever("text", films[-1].vectors["text"], 20)
        request = Retrieval(ALL, TextRetriever({word: 1.0, "w3": 2.0}, 30), [near])
        assert three.retrieve(request) == one.retrieve(request)
    near = VectorRetriever("text", -films[-1].vectors["text"], 20, pre_filter=ALL)
    counts = {"actors": Terms("actors", 3)}
    request = Retrieval(Equals("genres", ["Drama"]), TextRetriever({"w9": 1.0}, 30), [near], counts)
    assert three.retrieve(request) == one.retrieve(request)


@pytest.mark.parametrize(("is_huge", "kind"), [(False, "hnsw"), (True, "int8_hnsw")])
def test_a_large_space_is_a_graph_that_finds_the_nearest(
    index_name, es_url, client, monkeypatch, is_huge, kind
):
    monkeypatch.setattr("hybrid.store.elastic.mappings.HUGE_FROM", 1000 if is_huge else 10_000)
    monkeypatch.setattr("hybrid.store.elastic.mappings.EXACT_UP_TO", 1000)
    films = random_films(2500, lengths=(1,))
    reader = publish(open_store(index_name, es_url), films)
    [described] = client.indices.get_mapping(index=index_name).body.values()
    field = described["mappings"]["properties"]["search"]["properties"]["text_vector"]
    assert field["index_options"]["type"] == kind
    [node] = client.nodes.info(metric="jvm")["nodes"].values()
    if node["version"].startswith("9"):  # its shortcuts lose only on far more films
        [own] = client.indices.get_settings(index=index_name).body.values()
        wanted = {"hnsw_filter_heuristic": "fanout", "hnsw_enable_early_termination": "false"}
        assert own["settings"]["index"]["dense_vector"] == wanted
    for wanted in (ALL, Equals("genres", ["Drama"]), Equals("actors", ["P 7"])):
        allowed = [each for each in films if "text" in each.vectors and passes(each, wanted)]
        shares = []
        for vector in (each.vectors["text"] for each in allowed[:10]):
            nearest = sorted(allowed, key=lambda each, vector=vector: -(each.vectors["text"] @ vector))[:10]
            [records] = reader.retrieve(
                Retrieval(wanted, vectors=[VectorRetriever("text", vector, 10)])
            ).vectors
            shares.append(len({each.movie.id for each in nearest} & set(ids(records))) / 10)
        assert np.mean(shares) >= 0.95


def test_a_model_of_many_chunks_reaches_another_machine(index_name, es_url, monkeypatch, tmp_path):
    store = open_store(index_name, es_url)
    model = {"weights": np.random.default_rng(0).random(300_000)}
    generation = store.create(lazily([film("1", 0, "word")]), model, [], {}).name
    written = store.model_file(generation).read_bytes()
    monkeypatch.setenv("HYBRID_HOME", str(tmp_path))
    fetched = open_store(index_name, es_url).model_file(generation)
    assert fetched.is_relative_to(tmp_path)
    assert fetched.read_bytes() == written


def test_more_films_than_one_page_are_all_listed(index_name, es_url):
    films = [film(f"a{doc_id}", doc_id, "word") for doc_id in range(1100)]
    assert len({movie.id for movie in publish(open_store(index_name, es_url), films).all_movies()}) == 1100
