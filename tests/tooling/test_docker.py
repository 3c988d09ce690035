import json
import shutil
import subprocess

import pytest
from support import ROOT, servers, unavailable
from support.source import copy_source

from hybrid import sample


def test_the_compose_file_is_valid_healthchecked_and_on_loopback():
    if not shutil.which("docker-compose"):
        unavailable("docker-compose is not installed.")
    command = ["docker-compose", "-f", ROOT / "docker" / "compose.yaml", "config", "--format", "json"]
    services = json.loads(subprocess.check_output(command))["services"]
    assert set(services) == {"elasticsearch", "kibana", "hybrid"}
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
    tags = {services[name]["image"].rpartition(":")[2] for name in ("elasticsearch", "kibana")}
    assert tags == {servers.RELEASES["9"]}


def test_the_image_copies_what_exists_and_is_not_root():
    steps = [line.split() for line in (ROOT / "docker" / "Dockerfile").read_text().splitlines() if line]
    copied = {
        name for step in steps if step[0] == "COPY" and step[1] != "--from=build" for name in step[1:-1]
    }
    ignored = (ROOT / "docker" / "Dockerfile.dockerignore").read_text().split()
    assert copied and all((ROOT / name).exists() and f"!{name}" in ignored for name in copied)
    assert [step[1] for step in steps if step[0] == "USER"] == ["10001"]


@pytest.mark.containers
def test_the_image_indexes_and_queries_a_containerised_server(tmp_path):
    from testcontainers.core.container import DockerContainer
    from testcontainers.core.image import DockerImage
    from testcontainers.core.network import Network

    if problem := servers.docker_problem():
        pytest.fail(f"This needs a Docker engine and none answers: start one. ({problem})", pytrace=False)

    with (
        DockerImage(copy_source(tmp_path), dockerfile_path="docker/Dockerfile") as image,
        Network() as network,
        servers.container().with_network(network).with_network_aliases("elasticsearch"),
    ):

        def hybrid(*args):
            """Each call is a new container, so a query knows only the server's URL."""
            container = DockerContainer(image.get_wrapped_image().id).with_command(list(args))
            container.with_network(network).with_env("HYBRID_ES_URL", "http://elasticsearch:9200")
            with container.with_copy_into_container(sample.FILMS.read_bytes(), "/tmp/films.csv"):
                status, (stdout, stderr) = container.wait(), container.get_logs()
            assert status == 0, stderr.decode()
            return stdout

        hybrid("index", "/tmp/films.csv")
        for text, title in (("the matirx", "The Matrix"), ("無間道", "无间道")):
            assert json.loads(hybrid("query", text, "--json"))["hits"][0]["title"] == title
