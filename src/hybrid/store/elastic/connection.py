"""Where the nodes are and how to reach them, from `--es` and the environment."""

import math
import os
import re
import ssl
from base64 import b64encode
from typing import Any

import certifi
from elastic_transport import NodeConfig
from elastic_transport.client_utils import parse_cloud_id, url_to_node_config
from urllib3.util import Url, parse_url

from hybrid.errors import RequestError

_QUERY_SECONDS = 5.0
_CONNECTIONS = 64  # to each node; threads beyond these would queue, and so be slow to fail
_CLOUD_ID = re.compile(r"[^/:]*:[A-Za-z0-9+/=]+")


def node_configs(address: str) -> list[NodeConfig]:
    """From URLs with commas between them, or a Cloud ID."""
    in_cloud = bool(_CLOUD_ID.fullmatch(address := address.strip()))
    try:
        nodes = (
            [_cloud_node(address)] if in_cloud else list(map(_node, re.split(r",\s*(?=https?://)", address)))
        )
    except ValueError:
        raise RequestError(
            "That is neither an Elasticsearch URL nor a Cloud ID: write it as http://HOST:PORT or "
            "https://HOST:PORT, with commas between nodes and the password in HYBRID_ES_PASSWORD."
        ) from None
    proxy, headers = _proxy(), authorization()
    options: dict[str, Any] = {
        "request_timeout": _query_seconds(),
        "connections_per_node": _CONNECTIONS,
        "http_compress": _compress(default=in_cloud),
        "http_compress_level": 1,  # higher ones cost more time than they save in transit
        "_extras": {"proxy": proxy},
    }
    tls = _tls(proxied=proxy is not None) if any(node.scheme == "https" for node in nodes) else {}
    return [
        node.replace(
            headers={**node.headers, **headers}, **options, **(tls if node.scheme == "https" else {})
        )
        for node in dict.fromkeys(nodes)
    ]


def authorization() -> dict[str, str]:
    """The header for the environment's credentials. The client's own refuses a password that is not ASCII."""
    user, password = os.environ.get("HYBRID_ES_USER"), os.environ.get("HYBRID_ES_PASSWORD")
    if api_key := _setting("API_KEY"):
        if not re.fullmatch(r"[!-~]+", api_key):
            raise RequestError("HYBRID_ES_API_KEY is not an API key: give its encoded form, or ID:KEY.")
        return {"authorization": f"ApiKey {_base64(api_key) if ':' in api_key else api_key}"}
    if bool(user) != bool(password):
        raise RequestError("Set both HYBRID_ES_USER and HYBRID_ES_PASSWORD, or neither.")
    return {"authorization": f"Basic {_base64(f'{user}:{password}')}"} if user else {}


def _setting(name: str) -> str | None:
    return os.environ.get(f"HYBRID_ES_{name}", "").strip() or None


def _base64(text: str) -> str:
    return b64encode(text.encode(errors="surrogateescape")).decode()


def _node(url: str) -> NodeConfig:
    _checked(url)
    return url_to_node_config(url.strip(), use_default_ports_for_scheme=True)


def _cloud_node(cloud_id: str) -> NodeConfig:
    if address := parse_cloud_id(cloud_id).es_address:
        return NodeConfig("https", *address)
    raise ValueError


def _checked(url: str) -> Url:
    parsed = parse_url(url.strip())
    # A "/", "?" or "#" in a password would make the user's name the host, and show the rest as a path.
    if parsed.scheme not in ("http", "https") or not parsed.host or re.search(r"//.*[/?#].*@", url):
        raise ValueError
    return parsed


def _proxy() -> Url | None:
    try:
        return _checked(url) if (url := _setting("PROXY")) else None
    except ValueError:
        raise RequestError("HYBRID_ES_PROXY must be written as http://[USER:PASSWORD@]HOST:PORT.") from None


def _compress(default: bool) -> bool:
    match (_setting("COMPRESS") or str(default)).lower():
        case "true" | "1":
            return True
        case "false" | "0":
            return False
    raise RequestError("HYBRID_ES_COMPRESS must be true or false.")


def _query_seconds() -> float:
    try:
        seconds = float(_setting("TIMEOUT") or _QUERY_SECONDS)
        if not 0 < seconds < math.inf:
            raise ValueError
    except ValueError:
        raise RequestError("HYBRID_ES_TIMEOUT must be a number of seconds above zero.") from None
    return seconds


def _tls(proxied: bool) -> dict[str, Any]:
    """The server's certificate and its name are verified, whichever way its authority is given."""
    context = ssl.create_default_context()
    # The strict checks are of form, not of trust. They reject the CA that Elasticsearch generated for years,
    # which has no key usage extension.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    ca_file, certificate, key = _setting("CA_CERTS"), _setting("CLIENT_CERT"), _setting("CLIENT_KEY")
    try:
        context.load_verify_locations(ca_file or certifi.where())
    except OSError:
        raise RequestError(
            f"HYBRID_ES_CA_CERTS must name a PEM file of certificates, and {ca_file} is none."
        ) from None
    try:
        if certificate or key:
            context.load_cert_chain(certificate or "", key, password="")  # or OpenSSL would prompt for one
    except OSError:
        raise RequestError(
            "HYBRID_ES_CLIENT_CERT and HYBRID_ES_CLIENT_KEY must name the PEM files of a certificate "
            "and its unencrypted key."
        ) from None
    if not (fingerprint := _setting("CA_FINGERPRINT")):
        return {"ssl_context": context}
    if not re.fullmatch(r"[0-9a-fA-F]{64}", fingerprint.replace(":", "")):
        raise RequestError("HYBRID_ES_CA_FINGERPRINT must be a SHA-256 fingerprint: 64 hexadecimal digits.")
    if ca_file or proxied:
        raise RequestError(
            "HYBRID_ES_CA_FINGERPRINT goes with neither HYBRID_ES_CA_CERTS nor HYBRID_ES_PROXY: "
            "give the CA's file instead."
        )
    return {
        "ssl_assert_fingerprint": fingerprint,
        "ssl_assert_hostname": True,
        "client_cert": certificate,
        "client_key": key,
    }
