"""The client of one cluster, and what a failure means to the user."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import msgspec
from elastic_transport import ConnectionTimeout, SerializationError, TlsError, TransportError
from elasticsearch import ApiError, Elasticsearch, JsonSerializer, UnsupportedProductError

from hybrid.errors import StoreError, UnavailableError
from hybrid.store.elastic.answers import Answer, Answers, Document, Fetched
from hybrid.store.elastic.connection import node_configs
from hybrid.store.elastic.node import Node

_WRITE_SECONDS = 120.0
_JSON = {"accept": "application/json", "content-type": "application/json"}
_MSEARCH_ANSWER = re.compile(rb'\{"took":\d+,"responses":')


class UnreachableError(UnavailableError):
    """No node answered at all."""


class Cluster:
    """`address` is safe to show: it holds no credentials, even if the URL did."""

    def __init__(self, urls: str) -> None:
        nodes = node_configs(urls)
        self.address = ",".join(
            f"{node.scheme}://{node.host}:{node.port}{node.path_prefix}" for node in nodes
        )
        self.bulk_bytes = 8 << 20  # in one request; lowered once a smaller limit is met
        self._proxy = nodes[0]._extras["proxy"]
        self.client = Elasticsearch(
            [node.replace(headers={**node.headers, **_JSON}) for node in nodes],
            node_class=Node,
            serializer=_Serializer(),
            meta_header=False,
            server_mode="serverless",  # plain JSON media types: server 8 refuses client 9's own
        )
        self._transport = transport = self.client.transport
        transport.max_retries = len(nodes)
        transport.retry_on_timeout = len(nodes) > 1
        transport.retry_on_status = (502, 503, 504)  # these retries do not pause, so a 429 is not among them
        self.writer = self.client.options(request_timeout=max(nodes[0].request_timeout or 0, _WRITE_SECONDS))

    def msearch(self, index: str, body: bytes) -> list[Answer]:
        answer = self._read(index, "_msearch", body)
        return (answer if isinstance(answer, Answers) else msgspec.convert(answer, Answers)).responses

    def mget(self, index: str, ids: list[str]) -> list[Document]:
        return msgspec.convert(self._read(index, "_mget", {"ids": ids}), Fetched).docs

    def _read(self, index: str, endpoint: str, body: object) -> Any:
        """A query's requests go straight to the transport, past the client's checking of parameters."""
        target = f"/{quote(index)}/{endpoint}"
        # The node has the headers already, but the transport picks its serialiser by them.
        meta, answer = self._transport.perform_request("POST", target, body=body, headers=_JSON)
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
                f"No TLS connection to {self.address} ({error.message}): check the URL. A private CA needs "
                "HYBRID_ES_CA_CERTS or HYBRID_ES_CA_FINGERPRINT, and a server may want HYBRID_ES_CLIENT_CERT."
            ) from None
        except ConnectionTimeout:
            raise UnreachableError(
                f"Elasticsearch at {self.address} did not answer in time: "
                "try again, or raise HYBRID_ES_TIMEOUT."
            ) from None
        except TransportError:
            way = " through HYBRID_ES_PROXY" if self._proxy else ""
            raise UnreachableError(
                f"Cannot reach Elasticsearch at {self.address}{way}: check that it is running and that the "
                "URL, http or https included, is right."
            ) from None

    def refusal(self, status: int, cause: Any) -> StoreError:
        """From an HTTP status and the `error` beside it, be it of a request, a search or a document."""
        where, reason = f"Elasticsearch at {self.address}", reason_of(cause) or f"HTTP {status}"
        if status == 401:
            return StoreError(
                f"{where} wants valid credentials: "
                "set HYBRID_ES_API_KEY, or HYBRID_ES_USER and HYBRID_ES_PASSWORD."
            )
        if status == 407:
            return StoreError(f"The proxy to {self.address} wants valid credentials in HYBRID_ES_PROXY.")
        if "serverless mode" in reason:
            return StoreError(
                f"{where} is a Serverless project, which lacks the index settings and merges that a build "
                "needs: use an Elastic Cloud Hosted deployment or a cluster of your own."
            )
        if "disk usage exceeded" in reason or "No space left" in reason:
            return StoreError(f"{where} is out of disk space: free some and run the command again.")
        if reason.startswith("security_exception"):
            action = re.search(r"action \[(.+?)\] ", reason)  # the rest of it names the account
            return StoreError(
                f"{where} does not allow this account {action[1] if action else 'that request'}: "
                "grant it the privileges in docs/elasticsearch.md."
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
