"""What the cluster holds."""

import numpy as np
import pytest
from support.planted import film, ids, pack, passes, random_films

from hybrid.schema.aggregations import Terms
from hybrid.schema.filters import ALL, Equals
from hybrid.store.connect import open_store
from hybrid.store.retrieval import Retrieval, TextRetriever, VectorRetriever


def publish(store, films):
    generation = store.create(pack(films), {}, [], {}).name
    store.switch(generation)
    return store.reader(generation)


def test_a_document_reads_as_the_film_and_nothing_else(built, client):
    [hit] = client.search(index=built.name, q='title:"red planet" AND plot:rocket')["hits"]["hits"]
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


def test_three_shards_rank_as_one_does_ties_included(index_name, es_url, client):
    films = random_films(300, lengths=(1, 2, 3))
    for twin in films[100:]:
        twin.vectors = films[0].vectors | {"text": np.eye(16, dtype=np.float32)[0]}
    one = publish(open_store(index_name, es_url), films)
    three = publish(open_store(index_name, es_url, shards=3, replicas=0), films)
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
    generation = store.create(pack([film("1", 0, "word")]), model, [], {}).name
    written = store.model_file(generation).read_bytes()
    monkeypatch.setenv("HYBRID_HOME", str(tmp_path))
    fetched = open_store(index_name, es_url).model_file(generation)
    assert fetched.is_relative_to(tmp_path)
    assert fetched.read_bytes() == written


def test_more_updates_than_one_page_are_all_listed(index_name, es_url):
    store = open_store(index_name, es_url)
    publish(store, [film("built", 0, "word")])
    live, added = store.live().name, [film(f"a{doc_id}", doc_id, "word") for doc_id in range(1, 1101)]
    store.apply(live, pack(added), [f"d{number}" for number in range(1000)])
    updates = store.updates(live)
    assert (len(updates), sum(update.movie is None for update in updates)) == (2100, 1000)
