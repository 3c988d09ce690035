"""Listen, and run one worker or several."""

import multiprocessing
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from threadpoolctl import threadpool_limits
from uvicorn.supervisors import Multiprocess

import hybrid
from hybrid.errors import HybridError
from hybrid.index.events import EventLog
from hybrid.web.protocol import BoundedProtocol
from hybrid.web.settings import Settings


def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    """Run until interrupted. `announce` is given the server's URL once the port is open."""
    if settings.es is None:
        # Elasticsearch may well start after us, or be filled later. A local index that is missing is a slip.
        index = hybrid.open(settings.index)
        index.verify()
        index.searcher()
    else:
        hybrid.open(settings.index, es=settings.es)
    if settings.logging:
        EventLog(settings.events).create()
    config = uvicorn.Config(
        partial(_start_worker, settings),
        factory=True,
        workers=settings.workers,
        http=BoundedProtocol,
        lifespan="on",
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
        timeout_worker_healthcheck=60,  # loading a large model must not look like a hang
    )
    with _listen(settings.host, settings.port) as listener, suppress(KeyboardInterrupt):
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        announce(f"http://{host}:{listener.getsockname()[1]}")
        if settings.workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            with tempfile.TemporaryDirectory(prefix="hybrid-metrics-") as folder:
                os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
                Multiprocess(config, [listener]).run()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise HybridError(
            f"Cannot listen on {host}:{port} ({cause}); choose another --port or --host."
        ) from error
    # Connections inherit this. Without it a body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _start_worker(settings: Settings) -> object:
    # Imported here because prometheus_client reads PROMETHEUS_MULTIPROC_DIR on import.
    from hybrid.web.app import create_app
    from hybrid.web.edge import Edge
    from hybrid.web.shortcut import Shortcut

    if parent := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=[parent], daemon=True).start()
    threadpool_limits(1)  # a query's matrices are small: more cores are better spent on more workers
    return Edge(Shortcut(create_app(hybrid.open(settings.index, es=settings.es), settings)))


def _stop_after(parent: multiprocessing.process.BaseProcess) -> None:
    """Workers of a killed server would otherwise keep its port."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
