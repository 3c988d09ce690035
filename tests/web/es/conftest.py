import hashlib
import shutil
import subprocess
from pathlib import Path

import platformdirs
import pytest
from elasticsearch import Elasticsearch, helpers
from filelock import FileLock
from support import servers, unavailable
from support.command import on
from web.es.films import FILMS, MAPPINGS
from web.serving import KEY, serving

import hybrid

NODE = Path(__file__).with_name("node")


@pytest.fixture(scope="package")
def page_origin():
    return f"http://127.0.0.1:{servers.free_port()}"


@pytest.fixture(scope="package")
def embedded(page_origin):
    """The films as "films" on the embedded store, with no key."""
    hybrid.build([row | {"_id": film} for film, row in FILMS.items()], name="films")
    with serving("films", None, "--allow-origin", page_origin) as server:
        yield server


@pytest.fixture(scope="package")
def client(embedded):
    with Elasticsearch(f"{embedded.url}/es", request_timeout=60) as client:
        yield client


@pytest.fixture(scope="package")
def source(es_url):
    """The name of an application's own index of the films."""
    name = servers.unique_name()
    with servers.client(es_url) as cluster:
        cluster.indices.create(index=name, mappings=MAPPINGS)
        helpers.bulk(cluster, [{"_index": name, "_id": film, "_source": row} for film, row in FILMS.items()])
        cluster.indices.refresh(index=name)
    yield name
    servers.delete_indices(es_url, name)


@pytest.fixture(scope="package")
def dropped_in(source, es_url, run_hybrid):
    """The two commands, and a client whose URL was changed."""
    name = f"{source}-hybrid"
    built = run_hybrid("index", f"elasticsearch:{source}", *on(name, es_url))
    assert built.code == 0, built.stderr
    with (
        serving(name, es_url, key=KEY) as server,
        Elasticsearch(f"{server.url}/es", api_key=KEY, request_timeout=60) as client,
    ):
        yield client


@pytest.fixture(scope="package")
def node_project():
    """A folder with the pinned npm packages, installed once for each lock file."""
    if not (npm := shutil.which("npm")):
        unavailable("No Node.js: install version 26 or later.")
    digest = hashlib.sha256((NODE / "package-lock.json").read_bytes()).hexdigest()[:12]
    folder = platformdirs.user_cache_path("hybrid-tests") / f"node-{digest}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            for name in ("package.json", "package-lock.json"):
                shutil.copy(NODE / name, folder)
            command = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if done.returncode:
                unavailable(f"npm could not install the clients: {done.stderr[-500:]}")
            (folder / "installed").touch()
    return folder
