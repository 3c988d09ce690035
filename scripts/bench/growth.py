"""Sections on size: ten times the films, a million on Elasticsearch, and 32 million ratings."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from bench import generate
from bench.measure import race
from bench.report import Row, duration, gigabytes, under, within
from bench.workspace import Workspace, filtering, searching
from hybrid.api.index import Index
from hybrid.schema.messages import Request
from hybrid.store.candidates import Candidates
from hybrid.store.embedded.generation import GenerationFolder
from hybrid.store.embedded.segment import Segment

_ML_LATEST = 86_537
_KNN_QUERIES = 200
_FILTERS = {
    "no filter": {},
    "comedies": {"genres": ["Comedy"]},
    "1990s": {"year_min": 1990, "year_max": 1999},
    "westerns": {"genres": ["Western"]},
    "horror of 2015": {"genres": ["Horror"], "year_min": 2015, "year_max": 2015},
}


def knn(workspace: Workspace) -> Iterator[Row]:
    """How much of the exact top ten approximate kNN keeps on ml-latest."""
    twin = workspace.index("ml-latest")
    for store, es in workspace.stores.items():
        yield _knn_row(workspace, f"ml-latest, {store}", workspace.index("ml-latest", es), twin)


def tenfold(workspace: Workspace, es: str | None = None) -> Iterator[Row]:
    """Index time, memory, query time and kNN recall with ten times the films of ml-latest."""
    count = round(10 * _ML_LATEST * workspace.scale)
    catalogue = [_films(workspace, count)]
    small, large = workspace.build("ml-latest", es=es), workspace.build("tenfold", *catalogue, es=es)
    films, baseline = f"{count:,} films, {'Elasticsearch' if es else 'embedded'}", f"{_ML_LATEST:,} films"
    yield within(f"index time, {films}", large.seconds, baseline, small.seconds, 12)
    yield within(f"index memory, {films}", large.memory, baseline, small.memory, 12, gigabytes)
    indexes = {name: workspace.index(name, es) for name in ("tenfold", "ml-latest")}
    for kind, asking in ("query", searching), ("filtered query", filtering):
        queries = workspace.queries(es if asking is searching else None)
        times = race({name: asking(index, queries) for name, index in indexes.items()}, workspace.timed)
        for rank in (50, 99):
            ours, before = (np.percentile(seconds, rank) for seconds in times.values())
            yield within(f"{kind}, {films}, p{rank}", ours, baseline, before, 3)
    yield _knn_row(workspace, films, indexes["tenfold"], workspace.index("tenfold", None, catalogue))


def elastic_tenfold(workspace: Workspace) -> Iterator[Row]:
    """The same on Elasticsearch."""
    return tenfold(workspace, workspace.es)


def million(workspace: Workspace) -> Iterator[Row]:
    """Memory to index a million films with plots and people into Elasticsearch, and to query them."""
    count = round(1_000_000 * workspace.scale)
    write = partial(generate.write_described_films, workspace.catalogue("msrd"), count)
    catalogue = workspace.cached(f"described-{count}.jsonl", write)
    cost = workspace.build("million", catalogue, "--encoder", "none", es=workspace.es)
    yield under(f"indexing {count:,} films into Elasticsearch, in {duration(cost.seconds)}", cost.memory, 4e9)
    querying = workspace.batch("million", workspace.es, workspace.queries())
    each = duration(querying.seconds / len(workspace.queries()))
    yield under(f"a process that queries them, at {each} a query from cold", querying.memory, 1e9)


def ratings(workspace: Workspace) -> Iterator[Row]:
    """Memory and time to train on 32 million ratings."""
    movies, users = workspace.catalogue("ml-latest") / "movies.csv", round(200_000 * workspace.scale)
    costs = []
    for count in (users // 4, users):
        path = workspace.cached(f"ratings-{count}.csv", partial(generate.write_ratings, movies, count))
        costs.append(workspace.build(f"ratings-{count}", movies, "--ratings", path))
    what = f"{users * 160:,} ratings from {users:,} users"
    yield under(f"training on {what}", costs[1].memory, 8e9)
    # Linear, with the allowance that ten times the films has. The catalogue's own time is no part of it.
    quarter, whole = (cost.seconds - workspace.build("ml-latest").seconds for cost in costs)
    yield within("the time that they add", whole, "a quarter of them", quarter, 4.8)


def _films(workspace: Workspace, count: int) -> Path:
    source = workspace.catalogue("ml-latest") / "movies.csv"
    return workspace.cached(f"movies-{count}.csv", partial(generate.write_films, source, count))


def _knn_row(workspace: Workspace, what: str, index: Index, twin: Index) -> Row:
    """`twin` is an embedded index of the same files and seed, and so of the same vectors."""
    segment = GenerationFolder(twin.store.model_file(twin.store.live().name).parent).load(Segment, "films")
    segment.vectors["text"] = replace(segment.vectors["text"], codes=None, row_codes=None)
    queries = workspace.all_queries[:_KNN_QUERIES]
    shares = {
        name: _share_kept(index, segment, [Request(query=query, mode="knn", **fields) for query in queries])
        for name, fields in _FILTERS.items()
    }
    worst = min(shares.values())
    each = ", ".join(f"{name} {share:.3f}" for name, share in shares.items())
    return Row(f"kNN recall@10, {what}", each, "exact search", f"{worst:.3f} at worst", "0.95", worst >= 0.95)


def _share_kept(index: Index, exact: Segment, requests: list[Request]) -> float:
    """A film that ties with the tenth is as good as the tenth."""
    vectors, kept, wanted = exact.vectors["text"].vectors, 0, 0
    for request in requests:
        recall = index.searcher().plan(request).retrieval
        if recall.vectors and recall.vectors[0].space == "text":
            found, best = (
                vectors[Candidates(reader.retrieve(recall).vectors[0][:10]).doc_ids]
                @ recall.vectors[0].vector
                for reader in (index.searcher().reader, exact)
            )
            kept += np.count_nonzero(found >= best.min(initial=np.inf) - 1e-6)
            wanted += len(best)
    return kept / wanted
