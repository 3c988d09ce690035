"""Uvicorn's fast HTTP protocol, with one limit on the size of a request's URL and headers."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 1 << 20


class BoundedProtocol(HttpToolsProtocol):
    """Headers are gathered before the key is checked, so anyone could fill the memory with endless ones."""

    _head_bytes: int | None = None  # None unless a request's line and headers are arriving

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        # Its URL parser stops at 64 KiB, which is less than the lists of a valid search can take.
        self.url, _, query = self.url.partition(b"?")
        super().on_headers_complete()
        self.scope["query_string"] = query

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's URL and headers are too long.")
