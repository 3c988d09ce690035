"""Indexes as past releases wrote them, one archive for each format. scripts/write-format-fixture adds one.

files/                what they were built from: a few films of the model-written sample
embedded/             the index's folder
elasticsearch.jsonl   the requests that made the index, since a cluster does not give its vectors back

scores.json holds what each archive scores. After a deliberate change, `write-format-fixture --scores`.
"""

import csv
import json
import os
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from elastic.proxy import Proxy
from index.library import NEWCOMER, Library
from support import servers

import hybrid
from hybrid import sample
from hybrid.store.bundle import FORMAT_VERSION
from hybrid.store.connect import home
from hybrid.store.elastic.cluster import Cluster
from hybrid.store.elastic.mappings import NO_SHORTCUTS

FOLDER = Path(__file__).with_name("archives")
_NAME = "{index}"
_FILM_IDS = {str(number) for number in [*range(1, 7), *range(21, 27), 76, 193, 194, 195]}
SCORES = FOLDER / "scores.json"
QUERIES = [
    "toy story",
    "aliens 1986",
    "ridley scott horror",
    "monster in space",
    "tom hanks",
    "shrek 2",
    "功夫",
]


def scores(index):
    return {
        query: {hit.id: round(hit.score, 3) for hit in index.search(query, k=4).hits} for query in QUERIES
    }


def write_scores():
    found = {}
    for version in range(1, FORMAT_VERSION + 1):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["HYBRID_HOME"] = scratch
            shutil.unpack_archive(FOLDER / f"format-{version}.tar.xz", scratch)
            restore(Path(scratch), "archived", None)
            found[version] = scores(hybrid.open("archived"))
    SCORES.write_text(json.dumps(found, indent=1, ensure_ascii=False) + "\n", "utf-8")
    return SCORES


def index_arguments(files):
    options = [(f"--{path.stem}", path) for path in sorted(files.iterdir()) if path.stem != "films"]
    return ["index", files / "films.csv", *(part for option in options for part in option)]


def restore(unpacked, name, es):
    if not es:
        shutil.copytree(unpacked / "embedded", home() / "indexes" / name)
        return
    send = Cluster(es).writer.perform_request
    for line in (unpacked / "elasticsearch.jsonl").read_text("utf-8").replace(_NAME, name).splitlines():
        method, target, content_type, body = json.loads(line)
        if target.endswith("/_settings") and json.loads(body) == NO_SHORTCUTS:
            continue  # recorded on version 9, and unknown to 8
        headers = {"accept": "application/json"} | ({"content-type": content_type} if body else {})
        answer = send(method, target, headers=headers, body=body.encode() or None).body
        assert not answer.get("errors"), answer


def write():
    with tempfile.TemporaryDirectory() as scratch, servers.any_server() as url, closing(Proxy(url)) as proxy:
        os.environ.pop("HYBRID_ES_URL", None)
        os.environ.update(HYBRID_HOME=scratch, HYBRID_ENCODER="none")  # no pretrained model is committed
        archive, name = Path(scratch, "archive"), servers.unique_name()
        files = _write_files(archive / "files")
        try:
            for es in (None, proxy.url):
                _build(Library(name, es, archive), files)
        finally:
            servers.delete_indices(url, name)
        shutil.copytree(home() / "indexes" / name, archive / "embedded")
        lines = "".join(_line(request) for request in proxy.requests if _changes_the_index(request))
        (archive / "elasticsearch.jsonl").write_text(lines.replace(name, _NAME), "utf-8")
        return shutil.make_archive(FOLDER / f"format-{FORMAT_VERSION}", "xztar", archive)


def _write_files(folder):
    folder.mkdir(parents=True)
    for source, column in [(sample.FILMS, 0), (sample.RATINGS, 1), (sample.JUDGMENTS, 1)]:
        with source.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        kept = [row for row in rows if row[column] in _FILM_IDS]
        with (folder / source.name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *kept[:200]])
    (folder / "synonyms.txt").write_text("xenomorph => alien\n")
    return folder


def _build(library, files):
    """Two generations, the later with a film added, a film deleted, and the other kinds of live change."""
    for _ in range(2):
        built = library.run(*index_arguments(files))
        assert built.code == 0, built.stderr
    library.upsert(NEWCOMER)
    library.delete("2")
    index = library.open()
    index.rate([{"user": "newcomer", "film": "1"}])
    index.set_synonyms("xenomorph => alien\nplaythings => toy story\n")
    index.set_rules([{"query": "kung fu", "pin": ["76"]}])


def _changes_the_index(request):
    """The locks' own documents name this machine, and are gone by the end."""
    return request.method != "GET" and not any(
        part in request.path for part in ("/_doc/", "/_mget", "/_search")
    )


def _line(request):
    content_type = "application/x-ndjson" if request.path == "/_bulk" else "application/json"
    return json.dumps([request.method, request.target, content_type, request.body.decode()]) + "\n"


if __name__ == "__main__":
    if "--scores" not in sys.argv:
        print(write())
    print(write_scores())
