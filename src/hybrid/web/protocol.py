"""Uvicorn's fast HTTP protocol, with a limit on a request's URL and headers, and fewer writes under load."""

import asyncio
from collections.abc import Sized
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 1 << 20


class _JoinedWrites:
    """A transport that, while other requests wait, sends an answer in one piece after theirs are computed.

    Searches are quicker back to back than with the kernel's network code between them.
    """

    def __init__(self, transport: asyncio.Transport, requests: Sized) -> None:
        self._transport, self._requests = transport, requests
        self._waiting: list[bytes] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if self._waiting:
            self._waiting.append(data)
        elif len(self._requests) > 1:
            self._waiting = [data]
            asyncio.get_running_loop().call_soon(self.flush)
        else:
            self._transport.write(data)

    def close(self) -> None:
        self.flush()
        self._transport.close()

    def flush(self) -> None:
        data, self._waiting = b"".join(self._waiting), []
        if not self._transport.is_closing():
            self._transport.write(data)


class BoundedProtocol(HttpToolsProtocol):
    """Headers are gathered before the key is checked, so anyone could fill the memory with endless ones."""

    _head_bytes: int | None = None  # None unless a request's line and headers are arriving

    def connection_made(self, transport: Any) -> None:
        self._writes = _JoinedWrites(transport, self.tasks)
        super().connection_made(cast(asyncio.Transport, self._writes))

    def eof_received(self) -> None:
        self._writes.flush()  # the connection closes next, though the client may still be reading

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        # Its URL parser stops at 64 KiB, which is less than the lists of a valid search can take.
        self.url, _, query = self.url.partition(b"?")
        super().on_headers_complete()
        self.scope["query_string"] = query

    def data_received(self, data: bytes | memoryview) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's URL and headers are too long.")
