"""Credentials, TLS with a private CA, and the least privileges that the manual lists."""

import re
from base64 import b64encode

import pytest
import trustme
from elastic.nodes import node
from index.library import NEWCOMER, Library
from support import ROOT
from support.servers import free_port

from hybrid.errors import StoreError

PASSWORD = "s3cret-口令"
USERS = {"rhea": "hybrid_reader", "wren": "hybrid_writer", "ada": "superuser"}


@pytest.fixture(scope="module")
def secured():
    """The server's URL, and the file of its CA."""
    tls = {"enabled": "true", "key": "node.key", "certificate": "node.pem"}
    settings = {f"xpack.security.http.ssl.{name}": value for name, value in tls.items()}
    with node(settings | {"xpack.security.enabled": "true"}) as server:
        authority, ca_file = trustme.CA(), server.config / "ca.pem"
        authority.cert_pem.write_to_path(ca_file)
        issued = authority.issue_cert("127.0.0.1")
        issued.private_key_pem.write_to_path(server.config / "node.key")
        issued.cert_chain_pems[0].write_to_path(server.config / "node.pem")
        manual = (ROOT / "docs" / "operations.md").read_text(encoding="utf-8")
        (server.config / "roles.yml").write_text(re.search(r"```yaml\n(.*?)```", manual, re.S)[1])
        # The file realm also reads passwords in the clear, which saves starting a JVM for each user.
        (server.config / "users").write_text("".join(f"{user}:{PASSWORD}\n" for user in USERS), "utf-8")
        (server.config / "users_roles").write_text(
            "".join(f"{role}:{user}\n" for user, role in USERS.items())
        )
        server.url = server.url.replace("http:", "https:")
        server.start()
        server.wait(ca_certs=str(ca_file), basic_auth=b64encode(f"ada:{PASSWORD}".encode()).decode())
        yield server.url, ca_file


@pytest.fixture
def sign_in(secured, monkeypatch):
    def sign_in(user, password=PASSWORD):
        monkeypatch.setenv("HYBRID_ES_USER", user)
        monkeypatch.setenv("HYBRID_ES_PASSWORD", password)

    monkeypatch.setenv("HYBRID_ES_CA_CERTS", str(secured[1]))
    return sign_in


def assert_refused(result, advice):
    assert result.code == 1
    assert advice in result.stderr
    assert not re.search("s3cret|rhea|wren|Traceback", result.stdout + result.stderr)


@pytest.mark.own_server
@pytest.mark.elasticsearch
class TestOnASecuredServer:
    def test_an_authority_that_the_system_trusts_is_enough(self, secured, sign_in, monkeypatch, tmp_path):
        sign_in("ada")
        monkeypatch.delenv("HYBRID_ES_CA_CERTS")
        monkeypatch.setenv("SSL_CERT_FILE", str(secured[1]))
        library = Library("trusted", secured[0], tmp_path)
        library.build()
        assert library.first("red planet") == "4"

    def test_the_documented_roles_are_enough(self, secured, sign_in, monkeypatch, tmp_path):
        library = Library("movies", secured[0], tmp_path)
        sign_in("wren")
        library.build()
        library.upsert(NEWCOMER)
        library.delete("2")
        library.build()
        library.build({"1": "Edited"})
        library.rollback()
        with pytest.raises(StoreError, match="does not allow"):
            Library("others", secured[0], tmp_path).build()

        sign_in("rhea")
        monkeypatch.setenv("HYBRID_HOME", str(tmp_path / "elsewhere"))
        assert sorted(library.titles()) == ["1", "3", "4", "5", "6", "new"]
        assert library.open().search("robot", user="1").hits
        assert library.run("info", "--json").json()["deleted"] == 1
        for command in (["delete", "1"], ["index", library.catalogue()]):
            assert_refused(library.run(*command), "docs/operations.md")

    def test_each_way_of_not_getting_in_has_its_own_advice(self, secured, sign_in, monkeypatch, tmp_path):
        library = Library("movies", secured[0], tmp_path)
        assert_refused(library.run("info"), "HYBRID_ES_USER")
        sign_in("wren", "s3cret-but-wrong")
        assert_refused(library.run("info"), "HYBRID_ES_PASSWORD")
        sign_in("wren")
        assert_refused(Library("movies", secured[0].replace("https", "http"), tmp_path).run("info"), "https")
        monkeypatch.delenv("HYBRID_ES_CA_CERTS")
        assert_refused(library.run("info"), "HYBRID_ES_CA_CERTS")


@pytest.mark.parametrize(
    ("api_key", "in_url", "header"),
    [
        ("czNjcmV0==\n", "", "ApiKey czNjcmV0=="),
        ("id:s3cret", "", f"ApiKey {b64encode(b'id:s3cret').decode()}"),
        ("", "wren:s3cret%2F,x@", f"Basic {b64encode(b'wren:s3cret/,x').decode()}"),
    ],
)
def test_credentials_are_sent_with_every_request_and_never_shown(
    built, proxy, monkeypatch, api_key, in_url, header
):
    monkeypatch.setenv("HYBRID_ES_API_KEY", api_key)
    built.es = proxy.url.replace("//", f"//{in_url}")
    commands = [
        ["info"],
        ["info", "--json"],
        ["query", "robot", "--show-request"],
        ["query", "robot"],
        ["delete", "x"],
    ]
    results = [built.run(*command) for command in commands]
    assert [result.code for result in results] == [0] * len(commands)
    assert {request.headers.get("authorization") for request in proxy.requests} == {header}
    proxy.handle = lambda request: None
    results.append(built.run("info"))
    assert not re.search("s3cret|czNjcmV0|wren", str(results))


@pytest.mark.parametrize(
    ("url", "settings", "advice"),
    [
        ("wren:s3cret@127.0.0.1:1", {}, "http://HOST:PORT"),
        ("http://wren:s3cret@127.0.0.1:port", {}, "http://HOST:PORT"),
        ("http://127.0.0.1:1/s3cret@127.0.0.1:1", {}, "HYBRID_ES_PASSWORD"),
        ("ftp://127.0.0.1:1", {}, "http://HOST:PORT"),
        ("http://127.0.0.1:1", {"HYBRID_ES_API_KEY": "s3cret\nmore"}, "HYBRID_ES_API_KEY"),
        ("http://127.0.0.1:1", {"HYBRID_ES_PASSWORD": "s3cret"}, "HYBRID_ES_USER"),
        ("http://127.0.0.1:1", {"HYBRID_ES_TIMEOUT": "soon"}, "HYBRID_ES_TIMEOUT"),
        ("https://127.0.0.1:1", {"HYBRID_ES_CA_CERTS": __file__}, "PEM"),
    ],
)
def test_a_wrong_setting_is_a_wrong_call(run_hybrid, monkeypatch, url, settings, advice):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    result = run_hybrid("info", "--es", url.replace("127.0.0.1:1", f"127.0.0.1:{free_port()}"))
    assert result.code == 2
    assert advice in result.stderr
    assert "s3cret" not in result.stderr
