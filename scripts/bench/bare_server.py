"""The floor for `hybrid serve`: the same web server, answering with a constant."""

import socket
import sys

import uvicorn


async def app(scope: dict, receive: object, send) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"21")]})
    await send({"type": "http.response.body", "body": b'{"hits":[],"total":0}'})


if __name__ == "__main__":
    config = uvicorn.Config(
        app, lifespan="off", log_level="warning", access_log=False, proxy_headers=False, server_header=False
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
        uvicorn.Server(config).run([listener])
