"""What the sections share: the data, the queries, and indexes that are built when first needed."""

import csv
import gzip
import json
import os
import random
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from elasticsearch import Elasticsearch

import hybrid
from bench.measure import HYBRID, Contender, Cost, run
from hybrid.api.index import Index
from hybrid.store.connect import home, open_store

CATALOGUES = {
    "msrd": "msrd/movies.jsonl.gz",
    "ml-latest": "ml-latest",
    "ml-latest-small": "ml-latest-small",
    "douban": "douban/movies.csv",
}
GENRES = ["Action", "Animation", "Comedy", "Crime", "Documentary", "Drama", "Horror", "Romance", "Western"]


def say(text: object) -> None:
    print(text, file=sys.stderr, flush=True)


def searching(index: Index, queries: list[str], **fields: object) -> Contender:
    """The whole default pipeline, from text to ranked titles."""
    return Contender(lambda query: [hit.title for hit in index.search(query, **fields).hits], queries)


def filtering(index: Index, queries: list[str]) -> Contender:
    """Each query with one of MovieLens's genres and a span of years, drawn at random."""
    rng, requests = random.Random(0), []
    for query in queries:
        start = rng.randrange(1950, 2011, 10)
        years = {"year_min": start, "year_max": start + rng.choice([9, 19, 49])}
        requests.append({"query": query, "genres": [rng.choice(GENRES)], **years})
    return Contender(lambda request: index.search(**request).hits, requests)


@dataclass
class Workspace:
    shared: Path
    folder: Path
    es: str | None
    timed: int  # queries timed for each figure
    scale: float  # of the generated data; below 1 only to try the benchmark itself
    reuse: bool
    cleanup: ExitStack
    _costs: dict[tuple[str, str | None], Cost] = field(default_factory=dict)
    _run: str = field(default_factory=lambda: f"benchmark-{os.urandom(4).hex()}")

    @property
    def stores(self) -> dict[str, str | None]:
        return {"embedded": None} | ({"Elasticsearch": self.es} if self.es else {})

    @property
    def judgments(self) -> Path:
        return self.shared / "data/msrd/judgments.tsv.gz"

    @property
    def msrd_judged(self) -> list[object]:
        return [self.catalogue("msrd"), "--judgments", self.judgments]

    def catalogue(self, name: str) -> Path:
        return self.shared / "data" / CATALOGUES[name]

    @cached_property
    def all_queries(self) -> list[str]:
        """MSRD's real queries, distinct and shuffled."""
        with gzip.open(self.judgments, "rt", encoding="utf-8") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            return _shuffled({row["query"] for row in rows})

    def queries(self, es: str | None = None) -> list[str]:
        """Those to warm up with, then those to time. A JVM goes on compiling for thousands of queries."""
        return self.all_queries[-self.timed * (9 if es else 2) :]

    def chinese_queries(self) -> list[str]:
        with gzip.open(self.shared / "relevance/titles-zh/cases.jsonl.gz", "rt", encoding="utf-8") as file:
            queries = {json.loads(line)["request"]["query"] for line in file}
        return _shuffled({query for query in queries if not query.isascii()})

    def descriptions(self) -> list[str]:
        """Real ones, from a sentence to a page."""
        with gzip.open(self.shared / "relevance/describe/cases.jsonl.gz", "rt", encoding="utf-8") as file:
            return _shuffled({json.loads(line)["request"]["query"] for line in file})

    def cached(self, name: str, make: Callable[[Path], None]) -> Path:
        """A file that is made once and kept between runs."""
        path = self.folder / name
        if not path.exists():
            say(f"Making {name}")
            draft = path.with_name(f"draft-{name}")
            make(draft)
            draft.replace(path)
        return path

    def name(self, label: str, es: str | None) -> str:
        """On a server, names are this run's own."""
        return f"{self._run}-{label}" if es else label

    def options(self, label: str, es: str | None) -> list[str]:
        return ["--index", self.name(label, es), *(["--es", es] if es else [])]

    def build(self, label: str, *arguments: object, es: str | None = None) -> Cost:
        """Run `hybrid index`, once in a run. With no arguments, `label` is one of the real catalogues."""
        if (label, es) not in self._costs:
            say(f"Indexing {label}" + (" on Elasticsearch" if es else ""))
            if es:
                self.cleanup.callback(self._remove_indices, self.name(label, es))
            else:
                self._drop(label)  # or this would be a rebuild
            arguments = arguments or (self.catalogue(label),)
            self._costs[label, es] = run(HYBRID, "index", *arguments, *self.options(label, es))
        return self._costs[label, es]

    def index(self, label: str, es: str | None = None, arguments: Sequence[object] = ()) -> Index:
        name = self.name(label, es)
        if es or not (self.reuse and open_store(name, es).generations()):
            self.build(label, *arguments, es=es)
        return hybrid.open(name, es=es)

    def batch(self, label: str, es: str | None, queries: list[str]) -> Cost:
        """Run `hybrid query --batch`."""
        path = self.folder / "queries.jsonl"
        path.write_text("".join(json.dumps({"query": query}) + "\n" for query in queries))
        return run(HYBRID, "query", "--batch", path, *self.options(label, es))

    def _drop(self, label: str) -> None:
        shutil.rmtree(home() / "indexes" / label, ignore_errors=True)

    def _remove_indices(self, name: str) -> None:
        with Elasticsearch(self.es, server_mode="serverless", request_timeout=120) as client:
            for index in client.indices.get_settings(index=f"{name}.*", expand_wildcards="all").body:
                client.indices.delete(index=index)


def _shuffled(queries: set[str]) -> list[str]:
    return random.Random(0).sample(sorted(queries), len(queries))
