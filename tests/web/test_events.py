import gzip
import itertools
import json
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from web.serving import bearer, eventually, serving, token, write_catalogue

from hybrid.errors import InputError
from hybrid.index.events import Event, EventLog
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


def test_a_search_that_found_nothing_is_logged_with_its_filters(logging):
    event = {"query": "x", "shown": [], "clicked": [], "variant": "b", "filters": {"filter": "year < 1900"}}
    logging.http.post("/events", json=event | {"time": 1.5}).raise_for_status()
    assert logging.events() == [event | {"time": 1.5, "visitor": "anonymous"}]


def test_the_server_says_who_the_person_is(locked_server):
    def person(credential, **given):
        headers = credential and bearer(credential)
        locked_server.http.post("/events", json=EVENT | given, headers=headers).raise_for_status()
        event = locked_server.events()[-1]
        return event.get("user"), event.get("visitor")

    assert person(None, user="u1", visitor="v") == ("u1", None)
    assert person(None, visitor="v") == (None, "v")
    assert person(None) == (None, "anonymous")
    assert person(token(user="u2"), visitor="v") == ("u2", None)
    one, other = token(jti="1"), token(jti="2")
    assert person(one, visitor="v") == person(one, visitor="w") != person(other, visitor="v")
    assert one not in locked_server.log.read_text()


def test_no_events_keeps_no_log(small_name, tmp_path):
    with serving(small_name, None, "--no-events", "--events", tmp_path / "log") as server:
        answer = server.http.post("/events", json=EVENT)
        assert (answer.status_code, "--no-events" in answer.text) == (404, True)
    assert not list(tmp_path.iterdir())


def test_forgetting_removes_one_users_lines_and_no_other(tmp_path):
    kept = ['{"query": "42", "user": "142"}\n', '{"query": "cut sh\n', '{"visitor": "42"}\n']
    gone = ['{"user": "42"}\n', '{"userId": 42}\n', '{"user": "\\u00342"}\n', '{"user":"42","ti']
    file, link = tmp_path / "log", tmp_path / "link"
    file.write_text("".join(kept + gone))
    file.chmod(0o640)
    link.symlink_to(file)
    assert EventLog(link).forget("42") == len(gone)
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("".join(kept), 0o640)
    assert EventLog(tmp_path / "none").forget("42") == 0


@pytest.mark.parametrize(
    "content",
    [b"query,user\nheist,42\n", b'{\n  "user": "42"\n}', gzip.compress(b'{"user": "42"}\n', mtime=0)],
)
def test_forgetting_does_not_pass_over_a_log_that_it_cannot_read(tmp_path, content):
    (tmp_path / "log").write_bytes(content)
    with pytest.raises(InputError, match="JSON Lines"):
        EventLog(tmp_path / "log").forget("42")


def test_forgetting_loses_no_event_that_arrives_meanwhile(tmp_path):
    def append(number):
        log = EventLog(tmp_path / "log")
        log.append(Event(query=str(number), shown=[], clicked=[], user="stays" if number % 3 else "goes"))
        return 0 if number % 3 else log.forget("goes")

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(append, range(150))) == 50
    logged = [int(json.loads(line)["query"]) for line in (tmp_path / "log").read_text().splitlines()]
    assert sorted(logged) == [number for number in range(150) if number % 3]
