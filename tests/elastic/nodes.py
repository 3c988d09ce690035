"""Real nodes with any settings, run from the distribution that scripts/elasticsearch fetches."""

import os
import pwd
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from elasticsearch import ApiError, TransportError
from support.servers import JAVA_OPTIONS, VERSION, client, free_port, script

# Elasticsearch refuses to run as root.
_ACCOUNT = pwd.getpwnam("nobody") if os.getuid() == 0 else None


class Node:
    def __init__(self, folder, settings):
        self.home = Path(shutil.copytree(script("home", "--version", VERSION), folder / "server"))
        (folder / "tmp").mkdir()
        self.config = self.home / "config"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "discovery.type": "single-node",
            "xpack.security.enabled": "false",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        } | settings
        self._folder, self._process = folder, None
        self._environment = os.environ | {
            "ES_JAVA_HOME": script("java-home", "--version", VERSION),
            "ES_JAVA_OPTS": f"{JAVA_OPTIONS} -Xms512m -Xmx512m",
            "ES_TMPDIR": str(folder / "tmp"),
        }

    def start(self):
        account = {}
        if _ACCOUNT:
            subprocess.run(["chown", "-R", _ACCOUNT.pw_name, self._folder], check=True)
            account = {"user": _ACCOUNT.pw_uid, "group": _ACCOUNT.pw_gid, "extra_groups": []}
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                [
                    self.home / "bin" / "elasticsearch",
                    *(f"-E{key}={value}" for key, value in self.settings.items()),
                ],
                cwd=self.home,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **account,
            )

    def wait(self, nodes=1, **options):
        """Until the cluster has this many nodes and every index can be read."""
        deadline = time.monotonic() + 300
        with client(self.url, **options) as server:
            while self._process.poll() is None and time.monotonic() < deadline:
                try:
                    return server.cluster.health(wait_for_status="yellow", wait_for_nodes=nodes, timeout="2s")
                except ApiError, TransportError:
                    time.sleep(0.3)
        raise AssertionError((self._folder / "log").read_text()[-3000:])

    def kill(self):
        if self._process and self._process.poll() is None:
            os.killpg(self._process.pid, 9)  # the launcher and the server
            self._process.wait()


@contextmanager
def node(settings=None):
    """A node that is not yet started. Its folder is not pytest's, which `nobody` cannot enter."""
    with tempfile.TemporaryDirectory(prefix="hybrid-node-", ignore_cleanup_errors=True) as folder:
        made = Node(Path(folder), settings or {})
        try:
            yield made
        finally:
            made.kill()
