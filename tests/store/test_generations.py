"""The contract of `Store`, on both stores: generations, locks and live updates."""

import random
import threading
from dataclasses import dataclass

import numpy as np
import pytest
from support.planted import (
    Oracle,
    axis,
    film,
    ids,
    lazily,
    pack,
    random_films,
    random_filter,
    random_text_retriever,
    random_vector,
)

from hybrid.errors import MissingIndexError
from hybrid.schema.arrays import Floats
from hybrid.schema.filters import ALL, Ids
from hybrid.store import bundle
from hybrid.store.connect import open_store
from hybrid.store.protocol import GenerationGoneError, Write
from hybrid.store.retrieval import Retrieval, SortKey, TextRetriever, VectorRetriever

OLD = [
    film("alien", 0, "alien", vectors={"text": axis(0)}),
    film("heat", 1, "heat", vectors={"text": axis(1)}),
]
NEW = [film("up", 0, "up")]


@dataclass
class Model:
    weights: Floats


def found(reader, *words):
    leg = TextRetriever(dict.fromkeys(words, 1.0), 10, match_all=not words)
    return ids(reader.retrieve(Retrieval(ALL, leg)).text)


def names(store):
    return [generation.name for generation in store.generations()]


def test_nothing_is_live_until_the_first_switch(store):
    assert store.generations() == []
    generation = store.create(lazily(OLD), {}, (), {"files": [{"name": "电影.csv"}]})
    with pytest.raises(MissingIndexError, match="hybrid index"):
        store.live(fresh=True)
    assert store.generations() == []

    store.switch(generation.name)

    assert [store.live(fresh=True)] == store.generations() == [generation]
    assert (generation.format, generation.about) == (bundle.FORMAT_VERSION, {"files": [{"name": "电影.csv"}]})


def test_each_generation_keeps_its_own_films_and_model(store, publish, index_name, es):
    old = publish(store, OLD, model=Model(np.zeros(3, np.float32)))
    new = publish(store, NEW, model=Model(np.ones(3, np.float32)))

    other = open_store(index_name, es)
    assert other.live().name == new
    assert (found(other.reader(old)), found(other.reader(new))) == (["alien", "heat"], ["up"])
    assert [bundle.load(Model, other.model_file(name)).weights.sum() for name in (old, new)] == [0, 3]

    store.switch(old)
    assert other.live(fresh=True).name == old
    assert names(other) == [old, new]


def test_cleaning_up_removes_the_rest_and_tells_their_readers(store, publish):
    old = publish(store, OLD)
    reader = store.reader(old)
    new = publish(store, NEW)
    never_live = store.create(lazily(OLD), {}, (), {}).name
    assert names(store) == [old, new]

    store.keep_only([new])

    assert names(store) == [new]
    assert found(store.reader(new)) == ["up"]
    for use in (
        lambda: found(reader),
        lambda: reader.movies(["alien"]),
        lambda: found(store.reader(never_live)),
    ):
        with pytest.raises(GenerationGoneError):
            use()


def test_a_lock_keeps_out_only_its_own_purpose(store, index_name, es):
    entered = threading.Event()

    def write():
        with open_store(index_name, es).lock("write"):
            entered.set()

    waiter = threading.Thread(target=write)
    with store.lock("write"):
        waiter.start()
        with open_store(index_name, es).lock("build"):
            assert not entered.wait(0.3)
    waiter.join()
    assert entered.is_set()


def test_an_open_reader_sees_updates_at_once(store, publish, index_name, es):
    generation = publish(store, OLD)
    reader = open_store(index_name, es).reader(generation)
    assert found(reader, "zyzzyva") == []
    added = film("new", 5, "zyzzyva", vectors={"text": axis(2)})
    replaced = film("heat", 1, "warmth", vectors={"text": axis(3)})

    store.apply(generation, Write(films=pack([replaced, added]), deleted=["alien"]))

    assert (found(reader, "zyzzyva"), found(reader, "warmth")) == (["new"], ["heat"])
    assert found(reader, "heat", "alien") == []
    assert reader.movies(["alien", "heat", "new"]) == {"heat": replaced.movie, "new": added.movie}
    assert sorted(reader.all_movies(), key=lambda movie: movie.id) == [replaced.movie, added.movie]
    assert ids(
        reader.retrieve(Retrieval(ALL, None, [VectorRetriever("text", axis(2), 5, floor=None)])).vectors[0]
    ) == [
        "new",
        "heat",
    ]


def test_the_log_belongs_to_the_index_and_the_films_to_a_generation(store, publish):
    other, generation = publish(store, OLD), publish(store, OLD, [("ann", b"built"), ("bob", b"built")])
    reader = store.reader(generation)
    assert store.log() == {}
    store.apply(
        generation, Write(log={"a": b"1", "b": b"1", "长" * 200: b"1"}, deleted=["alien", "never held"])
    )
    store.apply(generation, Write(log={"a": b"2", "b": None}, profiles={"ann": b"live", "cy": b"live"}))
    assert (found(reader), found(store.reader(other))) == (["heat"], ["alien", "heat"])
    assert [reader.profile(user) for user in ("ann", "bob", "cy")] == [b"live", b"built", b"live"]

    store.erase_profiles(generation, ["ann"])
    assert [reader.profile(user) for user in ("ann", "bob", "cy")] == [None, b"built", b"live"]
    store.keep_only([publish(store, NEW)])
    assert store.log() == {"a": b"2", "长" * 200: b"1"}
    assert store.log(["a", "b"]) == {"a": b"2"}


def test_a_source_of_any_size_is_stored_and_replaced(store):
    large = Model(np.arange(300_000, dtype=np.float32))
    generation = store.create(lazily(OLD), {}, (), {}, {"ratings": large}).name
    assert np.array_equal(store.source(generation, "ratings", Model).weights, large.weights)
    store.replace_source(generation, "ratings", Model(large.weights[:2]))
    assert store.source(generation, "ratings", Model).weights.tolist() == [0, 1]
    assert store.source(generation, "clicks", Model) is None


def test_a_film_added_live_scores_as_its_twin_in_the_build(store, publish):
    films = random_films(50, lengths=[3, 8])
    generation = publish(store, films)
    store.apply(generation, Write(films=pack([film("twin", 99, films[7].movie.title)])))

    leg = TextRetriever(dict.fromkeys(films[7].words, 1.0), 5)
    answer = store.reader(generation).retrieve(Retrieval(Ids(["twin", "m7"]), leg))

    assert ids(answer.text) == ["m7", "twin"]
    assert answer.text_scores[0] == pytest.approx(answer.text_scores[1])


def test_every_film_can_be_deleted(store, publish):
    generation = publish(store, OLD)
    store.apply(generation, Write(deleted=["alien", "heat"]))
    request = Retrieval(
        ALL, TextRetriever({"heat": 1}, 5, match_all=True), [VectorRetriever("text", axis(0), 5)]
    )
    answer = store.reader(generation).retrieve(request)
    assert (answer.text, answer.total, answer.vectors) == ([], 0, [[]])


def test_every_film_can_be_replaced(store, publish):
    generation = publish(store, OLD)
    reader = store.reader(generation)
    columns = reader.columns().source
    store.apply(generation, Write(films=pack([film("alien", 0, "ship"), film("heat", 1, "bank")])))
    found = reader.retrieve(Retrieval(ALL, TextRetriever({"bank": 1}, 5, match_all=True)))
    assert (ids(found.text), reader.columns().source) == (["heat", "alien"], columns)


def test_after_any_updates_recall_is_that_of_the_films_that_remain(store, publish):
    rng = random.Random(4)
    films = {each.movie.id: each for each in random_films(80)}
    generation = publish(store, list(films.values()))
    reader = store.reader(generation)
    for seed in range(1, 5):
        batch = sorted(rng.sample(random_films(110, seed), 15), key=lambda each: each.doc_id)
        films |= {each.movie.id: each for each in batch}
        deleted = rng.sample(sorted(films.keys() - {each.movie.id for each in batch}), 8)
        films = {movie_id: each for movie_id, each in films.items() if movie_id not in deleted}
        store.apply(generation, Write(films=pack(batch), deleted=deleted))

        oracle = Oracle(list(films.values()))
        for _ in range(15):
            # Sorted, because BM25's statistics may still count the films that are gone.
            text = TextRetriever(random_text_retriever(rng).terms, 20, sort=[SortKey("year", True)])
            near = VectorRetriever("taste", random_vector(rng, "taste"), 10, among_matches=rng.random() < 0.5)
            request = Retrieval(random_filter(rng, 110), text, [near])
            answer = reader.retrieve(request)
            oracle.check(request, answer)
