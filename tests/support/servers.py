"""Finds or starts a real Elasticsearch for the tests."""

import os
import socket
import subprocess
import uuid
from contextlib import contextmanager

from support import ROOT, unavailable

SCRIPT = ROOT / "scripts" / "elasticsearch"
IMAGE = "docker.elastic.co/elasticsearch/elasticsearch:9.5.3"
MISSING_TOOL = 3  # the script's exit status when Java, Maven or the download is not to be had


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
            "ES_JAVA_OPTS": "-Xms1g -Xmx1g",
            "discovery.type": "single-node",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
    )


def script(*args):
    """Run scripts/elasticsearch and return the last line it prints, which for `start` is the URL."""
    done = subprocess.run([SCRIPT, *map(str, args)], capture_output=True, text=True)
    if done.returncode == MISSING_TOOL:
        unavailable(done.stderr.strip())
    assert done.returncode == 0, done.stderr
    return done.stdout.strip().rpartition("\n")[2]


@contextmanager
def local_server(*options):
    """A server of its own on a free port, given these options of `scripts/elasticsearch start`."""
    port = free_port()
    try:
        yield script("start", "--port", port, *options)
    finally:
        script("stop", "--port", port)


@contextmanager
def any_server():
    """The server that the environment names, else a container, else a local one."""
    if url := os.environ.get("HYBRID_TEST_ES_URL"):
        yield url
    elif docker_problem() is None:
        with container() as server:
            yield f"http://{server.get_container_host_ip()}:{server.get_exposed_port(server.port)}"
    else:
        with local_server() as url:
            yield url


def client(url, **options):
    """The official client, sending the plain media types that both 8 and 9 accept."""
    from elasticsearch import Elasticsearch

    return Elasticsearch(url, **{"server_mode": "serverless", "request_timeout": 60} | options)


def delete_indices(url, name):
    """Remove everything on the server whose name holds this unique one."""
    with client(url) as server:
        for index in server.indices.get_settings(index=f"*{name}*", expand_wildcards="all").body:
            server.indices.delete(index=index, ignore_unavailable=True)
