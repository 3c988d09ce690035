"""A real `hybrid serve` process, and a small catalogue whose answers the tests can foresee."""

import json
import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import jwt
from support.command import HYBRID, on

KEY, ADMIN_KEY = "s3cret-key-long-enough-to-sign-tokens", "admin-s3cret"
FRIEND = "https://films.example.com"
MARKUP = '<img src=x onerror="window.ran=1"><b>Bold</b> Gambit'
ODD_ID = "a/b c?#%中"
SEQUELS = """Lights Thief Winter Pilot Widow Storm Captain Ghost Summer Bells
    Queen Cook Doctor Dancer Robot Tiger Garden Mirror Orphan Spy"""

FILMS = [
    {"id": "m", "title": MARKUP, "plot": "<script>window.ran=1</script>", "genres": ["<i>Noir</i>"]},
    {"id": "e", "title": "🎬𠮷 Zebra Crossing", "genres": ["Comedy"], "year": 2011},
    {"id": ODD_ID, "title": "Slash and Burn", "genres": ["Drama"], "year": 1984},
    {
        "id": "z",
        "title": "霸王别姬",
        "genres": ["Drama"],
        "year": 1993,
        "plot": "两位京剧演员半个世纪的悲欢。",
    },
    *(
        {
            "id": str(number),
            "title": f"Harbour {name}",
            "year": 1970 + 2 * number,
            "genres": [["Comedy"], ["Drama"], ["Comedy", "Crime"]][number % 3],
            "plot": f"A sailor meets the {name.lower()} in a foggy port.",
            "directors": ["Ada Quill" if number < 4 else "Bo Marsh"],
            "country": "France" if number % 4 == 0 else "Japan",
            "rating": 5 + number % 5,
            "votes": 100 * number,
        }
        for number, name in enumerate(SEQUELS.split(), start=1)
    ),
]


def write_catalogue(folder, films=FILMS):
    path = folder / "films.jsonl"
    path.write_text("".join(json.dumps(film) + "\n" for film in films))
    return path


def ids(answer):
    assert answer.status_code == 200, answer.text
    return [hit["id"] for hit in answer.json()["hits"]]


def bearer(credential):
    return {"Authorization": f"Bearer {credential}"}


def token(key=KEY, **claims):
    """Signed as an application would, with a JWT library."""
    return jwt.encode({"exp": int(time.time()) + 3600} | claims, jwt.Key.load(key, "HS256"), "HS256")


def eventually(condition, seconds=60):
    """What `condition` gives once that is true. The deadline only keeps a broken run from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    http: httpx.Client
    log: Path
    stderr: Path

    def events(self):
        return [json.loads(line) for line in self.log.read_bytes().split(b"\n")[:-1]]

    def kill(self):
        """SIGKILL to the server and its workers."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def serving(name, es, *options, key=None, admin_key=None):
    with tempfile.TemporaryDirectory() as folder:
        stderr = Path(folder, "stderr")
        with stderr.open("w") as sink:
            process = subprocess.Popen(
                [*HYBRID, "serve", "--port", "0", *on(name, es), *map(str, options)],
                env=os.environ
                | {"HYBRID_API_KEY": key or "", "HYBRID_ADMIN_KEY": admin_key or "", "TMPDIR": folder},
                stderr=sink,
                start_new_session=True,
            )

        def announced():
            assert process.poll() is None, stderr.read_text()
            return re.search(r"at (http\S+).*(?:logged to (.+);|not logged)", stderr.read_text(), re.DOTALL)

        url, log = eventually(announced).groups()
        headers = bearer(key) if key else {}
        with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as http:
            server = Server(process, url, http, log and Path(log), stderr)
            try:
                http.get("/health")  # the port is open already, so this waits for a worker
                yield server
            finally:
                server.kill()
        assert "Traceback" not in stderr.read_text(), stderr.read_text()[-3000:]
