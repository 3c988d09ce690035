"""Finds or starts a real Elasticsearch for the tests."""

import os
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from support import ROOT, unavailable

SCRIPT = ROOT / "scripts" / "elasticsearch"
VERSION = os.environ.get("HYBRID_TEST_ES_VERSION", "9")
RELEASES = {"8": "8.19.21", "9": "9.5.3"}
IMAGE = f"docker.elastic.co/elasticsearch/elasticsearch:{RELEASES[VERSION]}"
JAVA_OPTIONS = (
    "-Xms1g -Xmx1g -XX:TieredStopAtLevel=1"  # the optimising compiler does not pay in so short a life
)
MISSING_TOOL = 3  # the script's exit status when Java, Maven or the download is not to be had
_RUN_FOLDER = "HYBRID_TEST_RUN_FOLDER"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def unique_name():
    return f"test-{uuid.uuid4().hex[:12]}"


def docker_problem():
    """Why no Docker engine answers, or None if one does."""
    import docker

    try:
        docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError) as error:
        return str(error)
    return None


def container():
    from testcontainers.community.elasticsearch import ElasticSearchContainer

    return ElasticSearchContainer(IMAGE).with_envs(
        **{
            "ES_JAVA_OPTS": JAVA_OPTIONS,
            "discovery.type": "single-node",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
    )


def script(*args):
    """Run scripts/elasticsearch and return the last line it prints, which for `start` is the URL."""
    settings = {"ES_JAVA_OPTS": JAVA_OPTIONS, **os.environ}
    done = subprocess.run([SCRIPT, *map(str, args)], env=settings, capture_output=True, text=True)
    if done.returncode == MISSING_TOOL:
        unavailable(done.stderr.strip())
    assert done.returncode == 0, done.stderr
    return done.stdout.strip().rpartition("\n")[2]


@contextmanager
def any_server():
    """The server that the environment names, else a container, else the local one of this run."""
    if url := os.environ.get("HYBRID_TEST_ES_URL"):
        yield url
    elif docker_problem() is None:
        with container() as server:
            yield f"http://{server.get_container_host_ip()}:{server.get_exposed_port(server.port)}"
    else:
        with one_run() as folder:
            with FileLock(folder / "lock"):  # whichever worker comes first starts it
                if not (port := folder / "port").exists():
                    port.write_text(str(free_port()))
                url = script("start", "--port", port.read_text(), "--version", VERSION)
            yield url


@contextmanager
def one_run():
    """Within this, a process and its children share one local server. Gives the folder that says which."""
    if inherited := os.environ.get(_RUN_FOLDER):
        yield Path(inherited)
        return
    with tempfile.TemporaryDirectory(prefix="hybrid-tests-") as folder:
        os.environ[_RUN_FOLDER] = folder
        try:
            yield Path(folder)
        finally:
            del os.environ[_RUN_FOLDER]
            if (port := Path(folder, "port")).exists():
                script("stop", "--port", port.read_text())


def client(url, **options):
    """The official client, sending the plain media types that both 8 and 9 accept."""
    from elasticsearch import Elasticsearch

    return Elasticsearch(url, **{"server_mode": "serverless", "request_timeout": 60} | options)


def delete_indices(url, name):
    """Remove everything on the server whose name holds this unique one."""
    with client(url) as server:
        for index in server.indices.get_settings(index=f"*{name}*", expand_wildcards="all").body:
            server.indices.delete(index=index, ignore_unavailable=True)
