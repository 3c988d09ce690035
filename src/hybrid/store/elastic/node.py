"""A node for the client's transport, on the standard library's HTTP client.

A query's requests go this way, since the default node's layers cost as much as ranking does. Retries and
failover are still the transport's.
"""

import ssl
from contextlib import suppress
from functools import cached_property
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any

import certifi
import elastic_transport
from elastic_transport import ApiResponseMeta, BaseNode, HttpHeaders, NodeConfig, TransportApiResponse


class SearchNode(BaseNode):
    """Only for requests that may safely be sent twice. Its headers and time limit are those of its config."""

    def __init__(self, config: NodeConfig) -> None:
        super().__init__(config)
        self._sent = dict(self.headers)
        self._idle: list[HTTPConnection] = []  # as many as were ever in use at once

    def perform_request(self, method: str, target: str, body: bytes | None = None, *_: Any, **__: Any) -> Any:
        try:
            # The server may have closed a kept connection, which does not mean that it is down.
            with suppress(IndexError, ConnectionError, ssl.SSLEOFError):
                return self._exchange(self._idle.pop(), method, target, body)
            return self._exchange(self._connect(), method, target, body)
        except TimeoutError:
            raise elastic_transport.ConnectionTimeout("timed out") from None
        except ssl.SSLCertVerificationError as error:
            raise elastic_transport.TlsError(str(error)) from None
        except (OSError, HTTPException) as error:
            raise elastic_transport.ConnectionError(type(error).__name__) from None

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _exchange(
        self, connection: HTTPConnection, method: str, target: str, body: bytes | None
    ) -> TransportApiResponse:
        try:
            connection.request(method, self.path_prefix + target, body, self._sent)
            response = connection.getresponse()
            content = response.read()
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)  # only now, or another search could be given this one's answer
        headers = HttpHeaders({"content-type": response.getheader("content-type", "text/plain")})
        return TransportApiResponse(ApiResponseMeta(response.status, "1.1", headers, 0, self.config), content)

    def _connect(self) -> HTTPConnection:
        seconds = self.config.request_timeout
        if self.scheme == "https":
            return HTTPSConnection(self.host, self.port, timeout=seconds, context=self._trust)
        return HTTPConnection(self.host, self.port, timeout=seconds)

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        """As the client's own node: the system's authorities, and the user's or else certifi's."""
        context = ssl.create_default_context()
        context.load_verify_locations(self.config.ca_certs or certifi.where())
        return context
