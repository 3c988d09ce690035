"""Sections that set hybrid against its peers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from time import perf_counter

import numpy as np

from bench import peers
from bench.measure import Contender, race
from bench.report import Row, faster
from bench.workspace import Workspace, searching
from hybrid.ingest.load import load_dataset


def embedded(workspace: Workspace) -> Iterator[Row]:
    """Query time on both real catalogues, against LanceDB and bm25s + faiss."""
    for name in ("msrd", "ml-latest"):
        corpus = peers.corpus_of(workspace, name)
        rivals = {"LanceDB": (peers.lance(workspace, corpus), 4), "bm25s + faiss": (peers.glued(corpus), 2)}
        yield from _query_rows(workspace, name, None, rivals)


def judged(workspace: Workspace) -> Iterator[Row]:
    """Query time on MSRD with a ranker and a memory learned from its judgments. No bar is set for it."""
    rivals = {"bm25s + faiss": (peers.glued(peers.corpus_of(workspace, "msrd")), 1)}
    workspace.build("msrd-judged", *workspace.msrd_judged)
    for row in _query_rows(workspace, "msrd-judged", None, rivals):
        yield replace(row, bar="none", holds=None)


def elastic(workspace: Workspace, name: str = "msrd") -> Iterator[Row]:
    """Query time on Elasticsearch, against its stock recipes."""
    stock = peers.StockElasticsearch(workspace, name, peers.corpus_of(workspace, name))
    rivals = {"RRF in the client": (stock.fused_in_the_client, 4), "summed scores": (stock.summed, 1)}
    yield from _query_rows(workspace, name, workspace.es, rivals)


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
    yield faster("`hybrid index`, msrd", workspace.build("msrd").seconds, "MiniLM + LanceDB", theirs, 2)
    learned = workspace.build("msrd-judged", *workspace.msrd_judged)
    yield faster("`hybrid index --judgments`, msrd", learned.seconds, "MiniLM + LanceDB", theirs, 1)


def _query_rows(
    workspace: Workspace, name: str, es: str | None, rivals: Mapping[str, tuple[peers.Search, float]]
) -> Iterator[Row]:
    queries = workspace.queries(es)
    contenders = {peer: Contender(search, queries) for peer, (search, _) in rivals.items()}
    times = race({"hybrid": searching(workspace.index(name, es), queries), **contenders}, workspace.timed)
    for peer, (_, bar) in rivals.items():
        for rank in (50, 99):
            ours, theirs = (np.percentile(times[side], rank) for side in ("hybrid", peer))
            yield faster(
                f"{'Elasticsearch' if es else 'embedded'} query, {name}, p{rank}", ours, peer, theirs, bar
            )
