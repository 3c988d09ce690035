"""Three nodes on loopback. Too heavy for every run, so only scripts/check-cluster collects this file."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from elastic.nodes import node
from index.library import NEWCOMER
from support import command, servers

import hybrid
from hybrid import sample

QUERIES = [
    "toy story",
    "funny time travel",
    "90s tom hanks comedy",
    "comedy",
    "周星驰的喜剧片",
    "godfathr",
    "",
]
OPTIONS = [{}, {"mode": "bm25"}, {"mode": "knn"}, {"user": "11"}, {"year_min": 1995, "offset": 20}]


@pytest.fixture
def nodes():
    names = ["a", "b", "c"]
    with ExitStack() as stack:
        nodes = {name: stack.enter_context(node({"node.name": name})) for name in names}
        for each in nodes.values():
            each.settings |= {
                "discovery.type": "multi-node",
                "discovery.seed_hosts": ",".join(
                    f"127.0.0.1:{n.settings['transport.port']}" for n in nodes.values()
                ),
                "cluster.initial_master_nodes": ",".join(names),
            }
            each.start()
        for each in nodes.values():
            each.wait(nodes=3)
        yield nodes


def ranking(index, query, options):
    response = index.search(query, **options)
    return response.total, [hit.id for hit in response.hits]


def test_shards_rank_as_one_and_queries_outlive_the_master(nodes):
    url = ",".join(each.url for each in nodes.values())

    def build(name, *layout):
        done = command.run(
            "index", sample.FILMS, "--ratings", sample.RATINGS, *layout, *command.on(name, url)
        )
        assert done.code == 0, done.stderr
        return hybrid.open(name, es=url)

    one, three = build("one"), build("three", "--shards", 3, "--replicas", 1)
    cases = list(itertools.product(QUERIES, OPTIONS))
    expected = [ranking(one, *case) for case in cases]
    assert [ranking(three, *case) for case in cases] == expected

    with servers.client(url.split(",")) as client:
        client.cluster.health(wait_for_status="green")
        master = client.cat.master(format="json")[0]["node"]
        assert len(client.cat.shards(index="three", format="json").body) == 6
    stop = threading.Event()

    def keep_asking():
        rounds = 0
        while not stop.is_set():
            assert [ranking(three, *case) for case in cases] == expected
            rounds += 1
        return rounds * len(cases)

    with ThreadPoolExecutor(2) as pool:
        askers = [pool.submit(keep_asking) for _ in range(2)]
        stop.wait(2)
        nodes.pop(master).kill()
        stop.wait(15)
        stop.set()
    print(
        f"\n{sum(asker.result() for asker in askers)} queries, all right, while master {master} was killed."
    )

    # Two nodes go on taking updates and builds, with the dead one still in the URL.
    three.upsert([NEWCOMER], replace=True)
    assert build("three", "--shards", 3, "--replicas", 1).search("quillifer").hits[0].id == "new"
