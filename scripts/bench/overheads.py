"""Sections that set hybrid against a floor: a bare process, a bare endpoint, its own plain query."""

import json
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

import numpy as np

from bench.measure import HYBRID, Contender, race, run
from bench.report import Row, within
from bench.workspace import GENRES, Workspace, filtering, searching
from hybrid.api.index import Index
from hybrid.ingest.load import load_dataset

_STARTS = 15
_GOALS = {
    "filtered": 1.5,
    "a KQL filter": 1.5,
    "constraints in the text": 1.5,
}  # the other kinds may take twice
_CONSTRAINTS = ["{} before {}", "{} after {}, no horror", "{} without romance from {} on"]
_LOAD_ROUNDS, _LOAD_SECONDS = 3, 2
_WRK_SCRIPT = """
local paths, at = {%s}, 0
request = function()
  at = at %% #paths + 1
  return wrk.format("GET", paths[at])
end
"""


def startup(workspace: Workspace) -> Iterator[Row]:
    """`hybrid query` as a new process, against importing numpy."""
    english, chinese = workspace.all_queries, workspace.chinese_queries()
    cases = [("msrd", None, english, 3), ("ml-latest", None, english, 3), ("douban", None, chinese, 12)]
    if workspace.es:
        cases += [("msrd", workspace.es, english, 7), ("douban", workspace.es, chinese, 12)]
    for name, es, queries, goal in cases:
        workspace.index(name, es)
        pairs = [
            (
                run(HYBRID, "query", *workspace.options(name, es), "--", query),
                run(sys.executable, "-c", "import numpy"),
            )
            for query in queries[: _STARTS + 1]
        ]
        ours, floor = np.median(
            [[cost.seconds for cost in pair] for pair in pairs[1:]], axis=0
        )  # 0 fills caches
        yield within(
            f"new process, {name}{', Elasticsearch' * bool(es)}", ours, "`import numpy`", floor, goal
        )


def batch(workspace: Workspace) -> Iterator[Row]:
    """A line of `hybrid query --batch`, against the same query from Python. The start is not counted."""
    queries = workspace.all_queries[: 4 * workspace.timed]
    for store, es in workspace.stores.items():
        in_process = searching(workspace.index("msrd", es), queries)
        theirs = race({"hybrid": in_process}, len(queries) // 2)["hybrid"].mean()
        half, whole = (workspace.batch("msrd", es, queries[: len(queries) // part]) for part in (2, 1))
        ours = (whole.seconds - half.seconds) / (len(queries) / 2)
        yield within(f"`--batch`, {store}, mean", ours, "Python", theirs, 1.25)


def serve(workspace: Workspace) -> Iterator[Row]:
    """Requests a second, against a bare JSON endpoint plus the query's own time. Needs wrk."""
    queries = workspace.queries()
    in_process = searching(workspace.index("msrd"), queries)
    script = workspace.folder / "queries.lua"
    paths = (json.dumps(f"/search?q={quote(query)}") for query in queries[-workspace.timed :])
    script.write_text(_WRK_SCRIPT % ",".join(paths))
    with (
        _server(HYBRID, "serve", "--port", "0", *workspace.options("msrd", None)) as url,
        _server(sys.executable, str(Path(__file__).with_name("bare_server.py"))) as bare_url,
    ):
        rounds = [
            (
                _load(url, script),
                _load(bare_url, script),
                race({"hybrid": in_process}, workspace.timed)["hybrid"].mean(),
            )
            for _ in range(_LOAD_ROUNDS + 1)
        ]
    ours, bare, query_time = np.median(rounds[1:], axis=0)
    ideal = 1 / (1 / bare + query_time)
    against = f"bare endpoint ({bare:,.0f}/s) plus the query: {ideal:,.0f}/s"
    yield Row(
        "`hybrid serve`, msrd", f"{ours:,.0f}/s", against, f"{ours / ideal:.0%}", "70%", ours >= 0.7 * ideal
    )


def drop_in(workspace: Workspace) -> Iterator[Row]:
    """A search under /es, against the same under /search."""
    for store, es in workspace.stores.items():
        workspace.index("msrd", es)
        with _server(HYBRID, "serve", "--port", "0", *workspace.options("msrd", es)) as url:
            connection = HTTPConnection(urlsplit(url).netloc)

            def post(path: str, body: dict, connection: HTTPConnection = connection) -> list[bool]:
                connection.request("POST", path, json.dumps(body), {"content-type": "application/json"})
                answer = connection.getresponse()
                return [True] if answer.read() and answer.status == 200 else []

            path, queries = f"/es/{workspace.name('msrd', es)}/_search", workspace.queries()
            contenders = {
                "/es": Contender(
                    partial(post, path), [{"query": {"match": {"title": it}}} for it in queries]
                ),
                "/search": Contender(partial(post, "/search"), [{"query": it} for it in queries]),
            }
            ours, plain = map(np.median, race(contenders, workspace.timed).values())
        yield within(f"`/es`, {store}, p50", ours, "`/search`", plain, 1.25)


def kinds(workspace: Workspace) -> Iterator[Row]:
    """Each kind of query, similar and suggest, against a plain query."""
    for store, es in workspace.stores.items():
        queries, chinese = workspace.queries(), workspace.chinese_queries()
        contenders = _kinds_of_query(workspace, workspace.index("ml-latest-small", es), queries)
        contenders["Chinese"] = searching(workspace.index("douban", es), chinese)
        times = race(contenders, min(workspace.timed, len(chinese) // 2))
        plain = np.median(times.pop("plain"))
        for kind, seconds in times.items():
            yield within(
                f"{kind}, {store}, p50", np.median(seconds), "plain query", plain, _GOALS.get(kind, 2)
            )


def _kinds_of_query(workspace: Workspace, index: Index, queries: list[str]) -> dict[str, Contender]:
    rng = random.Random(0)
    dataset = load_dataset(workspace.catalogue("ml-latest-small"))
    ids = [movie.id for movie in dataset.movies]
    genres = [genre.lower() for movie in dataset.movies for genre in movie.genres]
    filters = [f"not genres:{genre} and year >= {year}" for genre in GENRES for year in (1950, 1970, 1990)]
    users = dataset.ratings.user_ids

    def asking(requests: list[dict]) -> Contender:
        return Contender(lambda request: index.search(**request).hits, requests)

    return {
        "plain": searching(index, queries),
        "personal": asking([{"query": query, "user": rng.choice(users)} for query in queries]),
        "personal, a genre word, unseen": asking(
            [{"query": rng.choice(genres), "user": rng.choice(users), "unseen": True} for _ in queries]
        ),
        "five recent likes": asking(
            [{"query": query, "recent": rng.sample(ids[:2000], 5)} for query in queries]
        ),
        "filtered": filtering(index, queries),
        "a KQL filter": asking([{"query": query, "filter": rng.choice(filters)} for query in queries]),
        "facets": asking([{"query": query, "facets": True} for query in queries]),
        "sorted": asking([{"query": rng.choice(genres), "sort": "rating"} for _ in queries]),
        "constraints in the text": searching(
            index, [rng.choice(_CONSTRAINTS).format(query, rng.randrange(1980, 2010)) for query in queries]
        ),
        "misspelt": searching(index, [_misspell(query, rng) for query in queries]),
        "`similar`": Contender(lambda movie_id: index.similar(movie_id).hits, rng.sample(ids, len(queries))),
        "`suggest`": Contender(
            lambda text: index.suggest(text).hits, [query[: rng.randint(1, len(query))] for query in queries]
        ),
    }


def _misspell(query: str, rng: random.Random) -> str:
    """Swap two neighbouring letters of the longest word."""
    word = max(query.split(), key=len)
    at = rng.randrange(max(len(word) - 1, 1))
    return query.replace(word, word[:at] + word[at : at + 2][::-1] + word[at + 2 :], 1)


@contextmanager
def _server(*command: str) -> Iterator[str]:
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            if not (url := re.search(r"http://[\d.:]+\d", line)):
                sys.exit(f"`{' '.join(command)}` did not start: {line}")
            yield url[0]
        finally:
            process.terminate()


def _load(url: str, script: Path) -> float:
    command = [
        "wrk",
        "--threads=1",
        "--connections=8",
        f"--duration={_LOAD_SECONDS}",
        f"--script={script}",
        url,
    ]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if "Non-2xx" in output or "Socket errors" in output:
        sys.exit(f"Requests to {url} failed:\n{output}")
    return float(re.search(r"Requests/sec:\s*([\d.]+)", output)[1])
