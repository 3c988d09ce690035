import itertools
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from web.serving import eventually, serving, write_catalogue

from hybrid.ingest.load import load_dataset

EVENT = {"query": "港口\n\u2028harbour", "shown": ["1", "2", "3"], "clicked": ["2"]}


@pytest.fixture(scope="module")
def own_server(small_name, tmp_path_factory):
    with serving(
        small_name, None, "--events", tmp_path_factory.mktemp("log") / "new" / "log.jsonl"
    ) as server:
        yield server


@pytest.fixture
def logging(own_server):
    """A server whose log has just been rotated away."""
    own_server.log.unlink(missing_ok=True)
    return own_server


def test_training_reads_what_was_posted(logging, run_hybrid, index_name, tmp_path):
    for event in (
        EVENT | {"clicked": [], "search_id": "s"},
        EVENT | {"user": "u1", "watched": "2", "search_id": "s"},
        EVENT | {"query": "", "clicked": ["1", "3"], "time": 1_700_000_000},
    ):
        assert logging.http.post("/events", json=event).status_code == 204
    assert stat.S_IMODE(logging.log.stat().st_mode) == 0o600

    catalogue = write_catalogue(tmp_path)
    first, second = load_dataset(catalogue, clicks=logging.log).clicks
    assert (first.query.split(), first.user, len(first.clicked)) == (["港口", "harbour"], "u1", 1)
    assert (second.time, len(second.shown), len(second.clicked)) == (1_700_000_000, 3, 2)
    assert first.time > second.time
    built = run_hybrid("index", catalogue, "--clicks", logging.log, "--index", index_name)
    assert built.code == 0, built.stderr


@pytest.mark.parametrize(
    "wrong", [{"filters": {"k": 1}}, {"clicked": [2]}, {"time": 1.7e12}, {"clikced": []}]
)
def test_a_wrong_event_is_not_logged(logging, wrong):
    answer = logging.http.post("/events", json=EVENT | wrong)
    assert answer.status_code == 400
    assert next(iter(wrong)) in answer.json()["error"]
    assert not logging.log.exists()


def test_half_a_line_does_not_spoil_the_next_event(logging, tmp_path):
    logging.log.write_text('{"query": "cut sh')
    logging.http.post("/events", json=EVENT).raise_for_status()
    assert len(load_dataset(write_catalogue(tmp_path), clicks=logging.log).clicks) == 1


def test_an_event_that_cannot_be_written_is_not_acknowledged(logging):
    logging.log.mkdir()
    assert logging.http.post("/events", json=EVENT).status_code == 503
    logging.log.rmdir()
    assert logging.http.post("/events", json=EVENT).status_code == 204


def test_acknowledged_events_survive_a_kill_of_every_worker(small_name, tmp_path):
    numbers, acknowledged = itertools.count(), []
    shown = [f"film-{number}" for number in range(900)]  # longer than a buffer or a page

    def post_until_killed(server):
        with suppress(httpx.TransportError):
            for number in numbers:
                event = {"query": str(number), "shown": shown, "clicked": []}
                server.http.post("/events", json=event, headers={"Connection": "close"}).raise_for_status()
                acknowledged.append(event["query"])

    with (
        ThreadPoolExecutor() as pool,
        serving(small_name, None, "--workers", 3, "--events", tmp_path / "log") as server,
    ):
        clients = [pool.submit(post_until_killed, server) for _ in range(6)]
        eventually(lambda: len(acknowledged) >= 400)
        server.kill()
        for client in clients:
            client.result()
    logged = [event["query"] for event in server.events()]
    assert len(logged) == len(set(logged))
    assert set(acknowledged) <= set(logged)
