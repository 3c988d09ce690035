"""The transport's own node, with what it lacks: a proxy, a retry for a kept connection, and a short cut."""

import ssl
from http.client import HTTPException
from typing import Any
from urllib.parse import unquote

import elastic_transport
from elastic_transport import ApiResponseMeta, HttpHeaders, NodeConfig, TransportApiResponse, Urllib3HttpNode
from elastic_transport.client_utils import DEFAULT
from urllib3 import ProxyManager, exceptions, make_headers

_CLOSED = (ConnectionResetError, ConnectionAbortedError, BrokenPipeError, ssl.SSLEOFError)


class Node(Urllib3HttpNode):
    def __init__(self, config: NodeConfig) -> None:
        self._proxy = config._extras.get("proxy")
        super().__init__(config)
        self._is_direct = not (self._proxy or config.http_compress)

    def perform_request(
        self,
        method: str,
        target: str,
        body: bytes | None = None,
        headers: HttpHeaders | None = None,
        request_timeout: Any = DEFAULT,
    ) -> Any:
        if self._is_direct and target.endswith("/_msearch") and (answer := self._search(target, body)):
            return answer
        try:
            return super().perform_request(method, target, body, headers, request_timeout)
        except elastic_transport.ConnectionError as error:
            # A proxy may close a kept connection unnoticed, which does not mean that the node is down.
            # Every write names its documents, so it may be sent twice.
            if not any(isinstance(cause, _CLOSED) for failure in error.errors for cause in failure.args):
                raise
        return super().perform_request(method, target, body, headers, request_timeout)

    def _search(self, target: str, body: bytes | None) -> TransportApiResponse | None:
        """Use an open connection of the pool directly: the layers above it cost a tenth of a query.

        None leaves connecting, and any failure but a time-out, to those layers.
        """
        if self.pool is None:
            return None
        connection, response = self.pool._get_conn(), None
        try:
            if not connection.is_closed:
                connection.timeout = self.config.request_timeout
                connection.request("POST", self.path_prefix + target, body, self.headers)
                response = connection.getresponse()
        except TimeoutError, exceptions.TimeoutError:
            raise elastic_transport.ConnectionTimeout("timed out") from None
        except OSError, HTTPException, exceptions.HTTPError:
            pass
        finally:
            if response is None:
                connection.close()  # or another search could be given this one's answer
            self.pool._put_conn(connection)
        if response is None:
            return None
        headers = HttpHeaders({"content-type": response.headers.get("content-type", "text/plain")})
        return TransportApiResponse(
            ApiResponseMeta(response.status, "1.1", headers, 0, self.config), response.data
        )

    def _open_pool(self, **extra: Any) -> Any:
        self._pool_kw.pop("ca_certs", None)  # the context has its authorities already
        if not self._proxy:
            return super()._open_pool(**extra)
        self._path_prefix = self.base_url  # a proxy is asked for the whole URL
        return ProxyManager(
            self._proxy._replace(auth=None).url,
            proxy_headers=make_headers(proxy_basic_auth=self._proxy.auth and unquote(self._proxy.auth)),
            timeout=self.config.request_timeout,
            maxsize=self.config.connections_per_node,
            **self._pool_kw,
        )

    def _log_request(self, *args: Any, **kwargs: Any) -> None:
        """The transport would copy every body into a log record, users' queries included."""
