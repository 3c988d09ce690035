"""Several writers and readers at once, on both stores."""

import time
from concurrent.futures import ThreadPoolExecutor

from index import children
from index.library import FILMS, finish, start


def test_writers_on_two_machines_lose_no_update(library, monkeypatch, tmp_path):
    library.build()
    batches = [[f"{writer}{number}" for number in range(8)] for writer in "ab"]
    writers = []
    for machine, ids in enumerate(batches):
        if library.es:  # nothing but the cluster is shared
            monkeypatch.setenv("HYBRID_HOME", str(tmp_path / f"home{machine}"))
        writers.append(start(children.act, library, "build", {"1": "Edited"}))
        writers.append(start(children.upsert_one_by_one, library, ids))
    assert [finish(writer) for writer in writers] == [0] * 4
    titles = library.titles()
    assert set(titles) == {*FILMS, *batches[0], *batches[1]}
    assert titles["1"] == "Edited"
    assert len(library.stored_generations()) == 2


def test_a_query_that_races_a_switch_is_answered_from_one_generation(library):
    def ask(index):
        return tuple((hit.id, hit.title, hit.score) for hit in index.search("robot ship", mode="knn").hits)

    def keep_asking():
        seen = set()
        while len(whole) < 4:
            seen.add(ask(index))
            time.sleep(0.002)
        return seen

    library.build()
    index = library.open()
    whole = [ask(index)]
    with ThreadPoolExecutor(2) as pool:
        askers = [pool.submit(keep_asking) for _ in range(2)]
        try:
            for seed in (1, 2, 3):  # each seed gives vectors of its own
                library.build({"5": f"Robot Summer {seed}"}, seed=seed)
                whole.append(ask(library.open()))
        finally:
            whole += [None] * 4
    assert set.union(*(asker.result() for asker in askers)) <= set(whole)


def test_a_reader_whose_generation_was_cleaned_up_moves_on(library, monkeypatch):
    monkeypatch.setattr("hybrid.store.elastic.store._LIVE_FOR", 3600)
    library.build()
    index = library.open()
    index.search("harbour")
    library.build()
    library.build({"1": "Harbour Nights"})
    assert index.search("harbour nights").hits[0].title == "Harbour Nights"
