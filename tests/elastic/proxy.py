"""An HTTP proxy in front of a real server, through which a test can delay, alter or fail any request."""

import gzip
import json
import re
import select
import socket
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def lines(self):
        return [json.loads(line) for line in self.body.splitlines()]

    @lines.setter
    def lines(self, lines):
        self.body = b"".join(json.dumps(line).encode() + b"\n" for line in lines)

    @property
    def writes_films(self):
        return self.path == "/_bulk" and b'-films.write"' in self.body

    @property
    def switches(self):
        return self.path == "/_aliases" and b".hybrid-published" in self.body


class Proxy:
    """`handle(request)` gives (status, JSON or bytes), or None to hang up. It starts out as `forward`."""

    def __init__(self, url):
        self.server_address = urlsplit(url).netloc
        self.requests = []
        self.handle = self.forward
        self._listener = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._listener.proxy = self
        self.url = f"http://127.0.0.1:{self._listener.server_port}"
        threading.Thread(target=self._listener.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self._listener.shutdown()
        self._listener.server_close()

    def forward(self, request):
        headers = {
            name: request.headers[name] for name in ("accept", "content-type") if name in request.headers
        }
        with closing(HTTPConnection(self.server_address, timeout=120)) as server:
            server.request(request.method, request.target, request.body, headers)
            answer = server.getresponse()
            return answer.status, json.loads(answer.read())

    def on(self, matches, handle):
        """Give the requests that match to `handle`, and forward the others."""
        self.handle = lambda request: (handle if matches(request) else self.forward)(request)

    def heal(self):
        self.handle = self.forward


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        if headers.get("content-encoding") == "gzip":
            body = gzip.decompress(body)
        # A client that takes this for a forward proxy asks for the whole URL.
        request = Request(self.command, re.sub("^http://[^/]*", "", self.path), headers, body)
        self.server.proxy.requests.append(request)
        self.close_connection = True
        with suppress(OSError):  # either side may have been killed
            if reply := self.server.proxy.handle(request):
                status, content = reply
                is_json = not isinstance(content, bytes)
                data = json.dumps(content, separators=(",", ":")).encode() if is_json else content
                self.send_response(status)
                self.send_header("content-type", "application/json" if is_json else "text/html")
                if headers.get("accept-encoding") == "gzip":
                    data = gzip.compress(data)
                    self.send_header("content-encoding", "gzip")
                self.send_header("content-length", str(len(data)))
                if is_json:
                    self.send_header("x-elastic-product", "Elasticsearch")
                self.end_headers()
                self.wfile.write(data)
                self.close_connection = False

    do_GET = do_PUT = do_POST = do_DELETE = answer

    def do_CONNECT(self):
        """Tunnel to the one server behind this proxy, whichever was asked for."""
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.proxy.requests.append(Request(self.command, self.path, headers, b""))
        self.close_connection = True
        host, port = self.server.proxy.server_address.split(":")
        with suppress(OSError), socket.create_connection((host, port)) as server:
            self.send_response(200)
            self.end_headers()
            other = {server: self.connection, self.connection: server}
            while data := (ready := select.select(other, [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)

    def log_message(self, *args):
        pass


def failure(status, kind, reason):
    return {"status": status, "error": {"type": kind, "reason": reason}}
