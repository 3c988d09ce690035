import json
import random

import pytest
from scipy.stats import binomtest
from web.serving import ADMIN_KEY, bearer

from hybrid.evaluate.insights import read_insights


def write_log(folder, events):
    path = folder / "log.jsonl"
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    return path


def search(query="heist", shown="abc", clicked="", **more):
    return {"query": query, "shown": list(shown), "clicked": list(clicked), **more}


def arm(name, clicks, searches):
    return [search(clicked="a" * (number < clicks), variant=name) for number in range(searches)]


def test_what_people_look_for_and_do_not_find(run_hybrid, tmp_path):
    events = [
        search("Heist", search_id="s"),
        search("Heist", clicked="ac", search_id="s"),
        search(" heist "),
        search("heist", shown=""),
        search("dull"),
        search("\x1b[2Jnothing", shown=""),
        search("", clicked="b"),
    ]
    log = write_log(tmp_path, events)
    log.write_text(log.read_text() + '{"query": "cut sh')
    found = run_hybrid("insights", "--events", log, "--json").json()
    assert (found["searches"], found["click_through"], found["mean_click_position"]) == (6, 2 / 6, 2)
    assert found["top_queries"][0] == {
        "query": "heist", "searches": 3, "click_through": 1 / 3, "mean_click_position": 2,
    }  # fmt: skip
    assert [usage["query"] for usage in found["no_result"]] == ["\x1b[2jnothing", "heist"]
    assert [usage["query"] for usage in found["no_click"]] == ["dull"]
    assert found["unreadable_lines"] == 1
    text = run_hybrid("insights", "--events", log).stdout
    assert "33.3%" in text and "dull" in text and "\x1b" not in text


def test_intervals_are_wilsons_and_newcombes(run_hybrid, tmp_path):
    log = write_log(tmp_path, arm("b", 56, 70) + arm("control", 48, 80))
    control, other = read_insights(log).variants
    assert control.interval == pytest.approx(binomtest(48, 80).proportion_ci(method="wilson"))
    # The first example of Newcombe (1998).
    assert (other.difference, *other.difference_interval) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert "+5.2% to +33.4%" in run_hybrid("insights", "--events", log).stdout


def test_equal_variants_seldom_differ_though_people_do(tmp_path):
    rng, alarms = random.Random(0), 0
    for _ in range(60):
        events = [
            search(clicked="a" * (rng.random() < eagerness), variant="ab"[person % 2], visitor=str(person))
            for person, eagerness in enumerate(rng.choices([0.05, 0.9], k=50))
            for _ in range(12)
        ]
        low, high = read_insights(write_log(tmp_path, events)).variants[1].difference_interval
        alarms += not low < 0 < high
    assert alarms <= 7  # 3 are expected; counting each search as a sample gives about 30


def test_a_log_that_is_missing_empty_or_something_else(run_hybrid, tmp_path):
    assert run_hybrid("insights", "--index", "never-served", "--json").json()["searches"] == 0
    assert "No events" in run_hybrid("insights", "--index", "never-served").stderr
    (tmp_path / "films.csv").write_text("id,title\n1,Heat\n")
    for name in ("films.csv", "missing.jsonl"):
        result = run_hybrid("insights", "--events", tmp_path / name)
        assert (result.code, name in result.stderr) == (1, True)


def test_the_route_gives_what_the_command_does(locked_server, run_hybrid):
    locked_server.http.post("/events", json=search(clicked="b", variant="a")).raise_for_status()
    answer = locked_server.http.get("/insights", headers=bearer(ADMIN_KEY)).json()
    assert answer == run_hybrid("insights", "--events", locked_server.log, "--json").json()
    assert answer["variants"]
