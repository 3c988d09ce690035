"""Sections that set hybrid against its peers."""

import random
import shutil
from collections.abc import Iterator, Mapping
from time import perf_counter

import numpy as np

from bench import peers
from bench.measure import HYBRID, Contender, race, run
from bench.report import Row, faster
from bench.workspace import GENRES, Workspace, searching
from hybrid.ingest.load import load_dataset
from hybrid.store.connect import home

type Rivals = Mapping[str, tuple[peers.Search, float, float]]  # each with our goals at p50 and p99


def embedded(workspace: Workspace, name: str = "msrd") -> Iterator[Row]:
    """Query time on MSRD, against LanceDB and bm25s + faiss."""
    corpus = peers.corpus_of(workspace, name)
    rivals = {
        "LanceDB": (peers.lance(workspace, corpus), 4, 4),
        "bm25s + faiss": (peers.glued(corpus), 2, 1.5),
    }
    return _query_rows(workspace, name, None, rivals)


def embedded_large(workspace: Workspace) -> Iterator[Row]:
    """As `embedded`, on ml-latest."""
    return embedded(workspace, "ml-latest")


def judged(workspace: Workspace) -> Iterator[Row]:
    """Query time on MSRD, with a ranker and a query log learned from its judgments."""
    rivals = {"bm25s + faiss": (peers.glued(peers.corpus_of(workspace, "msrd")), 2, 1.5)}
    workspace.index("msrd-judged", None, workspace.msrd_judged)
    return _query_rows(workspace, "msrd-judged", None, rivals)


def described(workspace: Workspace) -> Iterator[Row]:
    """Time to answer a description, against bm25s + faiss on the same text."""
    texts, peer = workspace.descriptions(), peers.glued(peers.corpus_of(workspace, "msrd"))
    contenders = {"hybrid": searching(workspace.index("msrd"), texts), "peer": Contender(peer, texts)}
    times = race(contenders, min(workspace.timed, len(texts) // 2))
    ours, theirs = (np.median(times[side]) for side in contenders)
    yield faster("a description, msrd, p50", ours, "bm25s + faiss", theirs, 1.25)


def elastic(workspace: Workspace, name: str = "msrd") -> Iterator[Row]:
    """Query time on Elasticsearch, against its stock recipes; then with a filter, a sort and three facets."""
    stock = peers.StockElasticsearch(workspace, name, peers.corpus_of(workspace, name))
    rivals = {"RRF in the client": (stock.fused_in_the_client, 4, 4), "summed scores": (stock.summed, 2, 1)}
    yield from _query_rows(workspace, name, workspace.es, rivals)

    rng, index = random.Random(0), workspace.index(name, workspace.es)
    requests = [(query, rng.choice(GENRES), rng.randrange(1950, 2000, 10)) for query in workspace.queries()]

    def browse(request: tuple[str, str, int]) -> list[object]:
        wanted = f"not genres:{request[1]} and year >= {request[2]}"
        found = index.search(
            request[0], filter=wanted, sort="year:desc", facets=["genres", "directors", "year"]
        )
        return [found.facets]

    times = race(
        {"hybrid": Contender(browse, requests), "stock": Contender(stock.faceted, requests)}, workspace.timed
    )
    ours, theirs = map(np.median, times.values())
    yield faster(
        f"Elasticsearch filter, sort and three facets, {name}, p50", ours, "the stock query", theirs, 1.5
    )


def elastic_large(workspace: Workspace) -> Iterator[Row]:
    """As `elastic`, on ml-latest."""
    return elastic(workspace, "ml-latest")


def index(workspace: Workspace) -> Iterator[Row]:
    """Time to index MSRD, against MiniLM and LanceDB."""
    encoder = peers.minilm()  # its download and the peer's imports are not timed, though ours are
    started = perf_counter()
    movies = load_dataset(workspace.catalogue("msrd")).movies
    peers.lance(
        workspace, peers.Corpus(movies, encoder.encode_all([peers.text_of(movie) for movie in movies]))
    )
    theirs = perf_counter() - started
    shutil.rmtree(home() / "embeddings", ignore_errors=True)  # the cache of the films' vectors
    catalogue = workspace.catalogue("msrd")
    builds = [
        ("a first build, with the encoder", workspace.build("msrd"), 1),
        ("a rebuild", run(HYBRID, "index", catalogue, *workspace.options("msrd", None)), 4),
        ("a first build, `--encoder none`", workspace.build("msrd-plain", catalogue, "--encoder", "none"), 4),
        ("a rebuild with `--judgments`", workspace.build("msrd-judged", *workspace.msrd_judged), 1),
    ]
    for what, cost, goal in builds:
        yield faster(f"{what}, msrd", cost.seconds, "MiniLM + LanceDB", theirs, goal)


def _query_rows(workspace: Workspace, name: str, es: str | None, rivals: Rivals) -> Iterator[Row]:
    queries = workspace.queries(es)
    contenders = {peer: Contender(search, queries) for peer, (search, *_) in rivals.items()}
    times = race({"hybrid": searching(workspace.index(name, es), queries), **contenders}, workspace.timed)
    for peer, (_, *goals) in rivals.items():
        for rank, goal in zip((50, 99), goals, strict=True):
            ours, theirs = (np.percentile(times[side], rank) for side in ("hybrid", peer))
            yield faster(
                f"{'Elasticsearch' if es else 'embedded'} query, {name}, p{rank}", ours, peer, theirs, goal
            )
