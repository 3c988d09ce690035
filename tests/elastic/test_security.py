"""Credentials, TLS with a private CA, and the least privileges that the manual lists."""

import re
import ssl
from base64 import b64encode
from contextlib import closing

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, load_pem_private_key
from elastic.nodes import node
from elastic.proxy import Proxy
from elastic_transport import TlsError
from index.library import NEWCOMER, Library
from support import ROOT, servers

from hybrid.errors import StoreError

PASSWORD = "s3cret-口令"
ABSENT = "There is no index"
USERS = {"rhea": "hybrid_reader", "wren": "hybrid_writer", "ada": "superuser"}


def old_style_authority():
    """As Elasticsearch generated it for years: with no key usage extension."""
    authority = trustme.CA()
    modern = x509.load_pem_x509_certificate(authority.cert_pem.bytes())
    key = load_pem_private_key(authority.private_key_pem.bytes(), None)
    plain = x509.CertificateBuilder(
        modern.issuer,
        modern.subject,
        key.public_key(),
        modern.serial_number,
        modern.not_valid_before_utc,
        modern.not_valid_after_utc,
        [extension for extension in modern.extensions if not isinstance(extension.value, x509.KeyUsage)],
    ).sign(key, SHA256())
    return trustme.CA.from_pem(plain.public_bytes(Encoding.PEM), authority.private_key_pem.bytes())


@pytest.fixture(scope="module")
def secured():
    """The URL of a server that wants a client certificate as well as a password, and the file of its CA."""
    tls = {"enabled": "true", "key": "node.key", "certificate": "node.pem"}
    tls |= {"client_authentication": "required", "certificate_authorities": "ca.pem"}
    settings = {f"xpack.security.http.ssl.{name}": value for name, value in tls.items()}
    with node(settings | {"xpack.security.enabled": "true"}) as server:
        authority, ca_file = old_style_authority(), server.config / "ca.pem"
        authority.cert_pem.write_to_path(ca_file)
        for name in ("node", "client"):
            issued = authority.issue_cert("127.0.0.1")
            issued.private_key_pem.write_to_path(server.config / f"{name}.key")
            chain = issued.cert_chain_pems[0].bytes() + authority.cert_pem.bytes()
            (server.config / f"{name}.pem").write_bytes(chain)
        manual = (ROOT / "docs" / "elasticsearch.md").read_text(encoding="utf-8")
        (server.config / "roles.yml").write_text(re.search(r"```yaml\n(.*?)```", manual, re.S)[1])
        # The file realm also reads passwords in the clear, which saves starting a JVM for each user.
        (server.config / "users").write_text("".join(f"{user}:{PASSWORD}\n" for user in USERS), "utf-8")
        (server.config / "users_roles").write_text(
            "".join(f"{role}:{user}\n" for user, role in USERS.items())
        )
        server.url = server.url.replace("http:", "https:")
        server.start()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(ca_file)
        context.load_cert_chain(server.config / "client.pem", server.config / "client.key")
        server.wait(ssl_context=context, basic_auth=b64encode(f"ada:{PASSWORD}".encode()).decode())
        yield server.url, ca_file


@pytest.fixture
def sign_in(secured, monkeypatch):
    def sign_in(user, password=PASSWORD):
        monkeypatch.setenv("HYBRID_ES_USER", user)
        monkeypatch.setenv("HYBRID_ES_PASSWORD", password)

    monkeypatch.setenv("HYBRID_ES_CA_CERTS", str(secured[1]))
    monkeypatch.setenv("HYBRID_ES_CLIENT_CERT", str(secured[1].with_name("client.pem")))
    monkeypatch.setenv("HYBRID_ES_CLIENT_KEY", str(secured[1].with_name("client.key")))
    return sign_in


@pytest.fixture
def info(secured, sign_in, run_hybrid):
    """Runs `hybrid info` on an index that does not exist, so a connection that works gives ABSENT."""
    sign_in("ada")
    return lambda url=secured[0]: run_hybrid("info", "--index", "absent", "--es", url)


def assert_refused(result, advice):
    assert result.code == 1
    assert advice in result.stderr
    assert not re.search("s3cret|rhea|wren|Traceback", result.stdout + result.stderr)


@pytest.mark.own_server
@pytest.mark.elasticsearch
class TestOnASecuredServer:
    def test_an_authority_that_the_system_trusts_is_enough(self, secured, info, monkeypatch):
        monkeypatch.delenv("HYBRID_ES_CA_CERTS")
        monkeypatch.setenv("SSL_CERT_FILE", str(secured[1]))
        assert ABSENT in info().stderr

    def test_an_authority_that_strict_checks_reject_is_still_verified(
        self, secured, info, monkeypatch, tmp_path
    ):
        strict = ssl.create_default_context(cafile=secured[1])
        with (
            pytest.raises(TlsError, match="key usage"),
            servers.client(secured[0], ssl_context=strict) as client,
        ):
            client.cluster.health()
        assert ABSENT in info().stderr
        assert_refused(info(secured[0].replace("127.0.0.1", "localhost")), "mismatch")
        old_style_authority().cert_pem.write_to_path(tmp_path / "other.pem")
        monkeypatch.setenv("HYBRID_ES_CA_CERTS", str(tmp_path / "other.pem"))
        assert_refused(info(), "No TLS connection")

    def test_a_fingerprint_stands_for_the_authority(self, secured, info, monkeypatch):
        fingerprint = x509.load_pem_x509_certificate(secured[1].read_bytes()).fingerprint(SHA256())
        monkeypatch.delenv("HYBRID_ES_CA_CERTS")
        monkeypatch.setenv("HYBRID_ES_CA_FINGERPRINT", fingerprint.hex(":").upper())
        assert ABSENT in info().stderr
        assert_refused(info(secured[0].replace("127.0.0.1", "localhost")), "mismatch")
        monkeypatch.setenv("HYBRID_ES_CA_FINGERPRINT", fingerprint[::-1].hex())
        assert_refused(info(), "Fingerprints did not match")

    def test_a_missing_client_certificate_is_named(self, info, monkeypatch):
        monkeypatch.delenv("HYBRID_ES_CLIENT_CERT")
        monkeypatch.delenv("HYBRID_ES_CLIENT_KEY")
        assert_refused(info(), "HYBRID_ES_CLIENT_CERT")

    def test_a_proxy_gets_its_own_credentials_and_tunnels_the_rest(self, secured, info, monkeypatch):
        with closing(Proxy(secured[0])) as proxy:
            monkeypatch.setenv("HYBRID_ES_PROXY", proxy.url.replace("//", "//gate:s3cret%2F@"))
            assert ABSENT in info().stderr
            [tunnel] = proxy.requests
            assert_refused(info(secured[0].replace("127.0.0.1", "localhost")), "mismatch")
        assert (tunnel.method, f"https://{tunnel.target}") == ("CONNECT", secured[0])
        assert tunnel.headers["proxy-authorization"] == f"Basic {b64encode(b'gate:s3cret/').decode()}"
        assert "authorization" not in tunnel.headers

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
            assert_refused(library.run(*command), "docs/elasticsearch.md")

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
        ("https://127.0.0.1:1", {"HYBRID_ES_CLIENT_CERT": __file__}, "HYBRID_ES_CLIENT_KEY"),
        ("https://127.0.0.1:1", {"HYBRID_ES_CLIENT_KEY": __file__}, "HYBRID_ES_CLIENT_CERT"),
        ("https://127.0.0.1:1", {"HYBRID_ES_CA_FINGERPRINT": "ab" * 16}, "SHA-256"),
        ("http://127.0.0.1:1", {"HYBRID_ES_PROXY": "wren:s3cret@127.0.0.1"}, "HYBRID_ES_PROXY"),
        ("http://127.0.0.1:1", {"HYBRID_ES_COMPRESS": "gzip"}, "true or false"),
        ("localhost:9200", {}, "http://HOST:PORT"),
    ],
)
def test_a_wrong_setting_is_a_wrong_call(run_hybrid, monkeypatch, url, settings, advice):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    result = run_hybrid("info", "--es", url.replace("127.0.0.1:1", f"127.0.0.1:{servers.free_port()}"))
    assert result.code == 2
    assert advice in result.stderr
    assert "s3cret" not in result.stderr
