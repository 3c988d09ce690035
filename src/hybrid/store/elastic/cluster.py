"""The connection: where the nodes are, how to sign in, and what a failure means to the user."""

import math
import os
import re
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import msgspec
from elastic_transport import (
    ConnectionTimeout,
    NodeConfig,
    SerializationError,
    TlsError,
    Transport,
    TransportError,
)
from elastic_transport.client_utils import url_to_node_config
from elasticsearch import ApiError, Elasticsearch, JsonSerializer, UnsupportedProductError

from hybrid.errors import RequestError, StoreError, UnavailableError
from hybrid.store.elastic.answers import Answer, Answers, Document, Fetched
from hybrid.store.elastic.node import SearchNode

_QUERY_SECONDS = 5.0
_WRITE_SECONDS = 120.0
_CONNECTIONS = 64  # to each node; threads beyond these would queue, and so be slow to fail
_READ_HEADERS = {"accept": "application/json", "content-type": "application/json"}
_MSEARCH_ANSWER = re.compile(rb'\{"took":\d+,"responses":')


class UnreachableError(UnavailableError):
    """No node answered at all."""


class Cluster:
    """`address` is safe to show: it holds no credentials, even if the URL did."""

    def __init__(self, urls: str) -> None:
        nodes = [_node(url) for url in re.split(r",(?=\s*https?://)", urls)]
        self.address = ",".join(
            f"{node.scheme}://{node.host}:{node.port}{node.path_prefix}" for node in nodes
        )
        seconds = _query_seconds()
        headers = authorization()
        retries: dict[str, Any] = {
            "max_retries": len(nodes),  # each other node, and a kept connection that has gone stale
            "retry_on_timeout": len(nodes) > 1,
            "retry_on_status": (502, 503, 504),  # these retries do not pause, so a 429 is not among them
        }
        try:
            self.client = Elasticsearch(
                list(dict.fromkeys(nodes)),
                headers=headers,
                request_timeout=seconds,
                connections_per_node=_CONNECTIONS,
                serializer=_Serializer(),
                meta_header=False,
                server_mode="serverless",  # plain JSON media types: server 8 refuses client 9's own
                **retries,
                **_trust(nodes),
            )
        except (ValueError, OSError) as error:
            raise RequestError(f"Cannot set up a connection to {self.address}: {error}.") from None
        self.writer = self.client.options(request_timeout=max(seconds, _WRITE_SECONDS))
        configs = [
            node.config.replace(
                request_timeout=seconds, headers={**node.config.headers, **headers, **_READ_HEADERS}
            )
            for node in self.client.transport.node_pool.all()
        ]
        self._reads = Transport(
            configs, SearchNode, serializers={"application/json": _Serializer()}, meta_header=False, **retries
        )

    def msearch(self, index: str, body: bytes) -> list[Answer]:
        answer = self._read(index, "_msearch", body)
        return (answer if isinstance(answer, Answers) else msgspec.convert(answer, Answers)).responses

    def mget(self, index: str, ids: list[str]) -> list[Document]:
        return msgspec.convert(self._read(index, "_mget", {"ids": ids}), Fetched).docs

    def _read(self, index: str, endpoint: str, body: object) -> Any:
        """A query's requests go straight to a transport of their own."""
        target = f"/{quote(index)}/{endpoint}"
        # The node has the headers already, but the transport picks its serialiser by them.
        meta, answer = self._reads.perform_request("POST", target, body=body, headers=_READ_HEADERS)
        if meta.status != 200:
            raise ApiError(str(meta.status), meta, answer)
        return answer

    @contextmanager
    def translating(self) -> Iterator[None]:
        """Turn the client's exceptions into ours. Theirs are not chained, as they can name the account."""
        try:
            yield
        except UnsupportedProductError, SerializationError, msgspec.ValidationError:
            raise self.unrecognised() from None
        except ApiError as error:
            cause = error.body.get("error") if isinstance(error.body, dict) else None
            raise self.refusal(error.status_code, cause) from None
        except TlsError as error:
            raise StoreError(
                f"No TLS connection to {self.address} ({error.message}): check the URL, and set "
                "HYBRID_ES_CA_CERTS to the CA's file if the certificate is private."
            ) from None
        except ConnectionTimeout:
            raise UnreachableError(
                f"Elasticsearch at {self.address} did not answer in time: "
                "try again, or raise HYBRID_ES_TIMEOUT."
            ) from None
        except TransportError:
            raise UnreachableError(
                f"Cannot reach Elasticsearch at {self.address}: check that it is running and that the URL, "
                "http or https included, is right."
            ) from None

    def refusal(self, status: int, cause: Any) -> StoreError:
        """From an HTTP status and the `error` beside it, be it of a request, a search or a document."""
        where, reason = f"Elasticsearch at {self.address}", reason_of(cause) or f"HTTP {status}"
        if status == 401:
            return StoreError(
                f"{where} wants valid credentials: "
                "set HYBRID_ES_API_KEY, or HYBRID_ES_USER and HYBRID_ES_PASSWORD."
            )
        if "disk usage exceeded" in reason or "No space left" in reason:
            return StoreError(f"{where} is out of disk space: free some and run the command again.")
        if reason.startswith("security_exception"):
            action = re.search(r"action \[(.+?)\] ", reason)  # the rest of it names the account
            return StoreError(
                f"{where} does not allow this account {action[1] if action else 'that request'}: "
                "grant it the privileges in docs/operations.md."
            )
        if status in (429, 502, 503, 504):
            return UnavailableError(f"{where} cannot serve the request now ({reason}): try again later.")
        return StoreError(f"{where} refused the request ({reason}): check the URL and the options.")

    def incomplete(self, reason: str) -> StoreError:
        return UnavailableError(
            f"Elasticsearch at {self.address} gave an incomplete answer ({reason}): "
            "check the cluster's health."
        )

    def unrecognised(self) -> StoreError:
        return StoreError(f"The server at {self.address} does not answer like Elasticsearch: check the URL.")


def reason_of(cause: Any) -> str:
    """The innermost reason that the server gave, on one short line."""
    if not isinstance(cause, dict):
        return " ".join(str(cause or "").split())[:400]
    inner = cause.get("caused_by") or next(iter(cause.get("root_cause") or ()), None)
    return reason_of(inner or f"{cause.get('type')}: {cause.get('reason')}")


class _Serializer(JsonSerializer):
    """msgspec, which is several times quicker than the client's own JSON and writes bytes as base64."""

    _answers = msgspec.json.Decoder(Answers)

    def json_dumps(self, data: Any) -> bytes:
        return msgspec.json.encode(data)

    def json_loads(self, data: bytes) -> Any:
        return self._answers.decode(data) if _MSEARCH_ANSWER.match(data) else msgspec.json.decode(data)


def _node(url: str) -> NodeConfig:
    try:
        node = url_to_node_config(url.strip(), use_default_ports_for_scheme=True)
        # A "/", "?" or "#" in a password would make the user's name the host, and show the rest as a path.
        if node.scheme not in ("http", "https") or re.search(r"//.*[/?#].*@", url):
            raise ValueError
    except ValueError:
        raise RequestError(
            "That is not an Elasticsearch URL: write it as http://HOST:PORT or https://HOST:PORT, with "
            "commas between nodes and the password in HYBRID_ES_PASSWORD."
        ) from None
    return node


def authorization() -> dict[str, str]:
    """The header for the environment's credentials. The client's own refuses a password that is not ASCII."""
    user, password = os.environ.get("HYBRID_ES_USER"), os.environ.get("HYBRID_ES_PASSWORD")
    if api_key := os.environ.get("HYBRID_ES_API_KEY", "").strip():
        if not re.fullmatch(r"[!-~]+", api_key):
            raise RequestError("HYBRID_ES_API_KEY is not an API key: give its encoded form, or ID:KEY.")
        return {"Authorization": f"ApiKey {_base64(api_key) if ':' in api_key else api_key}"}
    if bool(user) != bool(password):
        raise RequestError("Set both HYBRID_ES_USER and HYBRID_ES_PASSWORD, or neither.")
    return {"Authorization": f"Basic {_base64(f'{user}:{password}')}"} if user else {}


def _base64(text: str) -> str:
    return b64encode(text.encode(errors="surrogateescape")).decode()


def _trust(nodes: list[NodeConfig]) -> dict[str, Any]:
    ca_file = os.environ.get("HYBRID_ES_CA_CERTS")
    if not ca_file or all(node.scheme == "http" for node in nodes):
        return {}
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(ca_file)
    except OSError:
        raise RequestError(
            f"HYBRID_ES_CA_CERTS must name a PEM file of certificates, and {ca_file} is none."
        ) from None
    return {"ca_certs": ca_file}


def _query_seconds() -> float:
    try:
        seconds = float(os.environ.get("HYBRID_ES_TIMEOUT") or _QUERY_SECONDS)
        if not 0 < seconds < math.inf:
            raise ValueError
    except ValueError:
        raise RequestError("HYBRID_ES_TIMEOUT must be a number of seconds above zero.") from None
    return seconds
