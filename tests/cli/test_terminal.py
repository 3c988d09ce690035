import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid.cli.terminal import shorten, table, width

CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u202e]")
LOUD = "Heat\x1b[2J\x9b31m\x07\u202e"


def test_control_characters_never_reach_the_terminal(run_hybrid, write, index_name):
    film = {"id": f"1{LOUD}", "title": LOUD, "genres": [LOUD], "plot": LOUD, f"note{LOUD}": LOUD}
    films = write("films.jsonl", json.dumps(film))
    for args in (
        ["index", films],
        ["query", "heat", "--details", "--facets", "--explain"],
        ["query", "heat", "--json"],
        ["similar", LOUD * 3],
        ["delete", LOUD],
    ):
        _, stdout, stderr = run_hybrid(*args, "--index", index_name)
        assert stdout + stderr and not CONTROLS.search(stdout + stderr), args
    [hit] = run_hybrid("query", "heat", "--json", "--index", index_name).json()["hits"]
    assert hit["extra"][f"note{LOUD}"] == LOUD  # escaped, not lost


def test_chinese_and_accented_columns_line_up():
    assert table([("无间道", "7"), ("Ame\u0301lie", "2001"), ("Up", "")], right={1}) == [
        "无间道     7",
        "Ame\u0301lie  2001",
        "Up",
    ]


@settings(derandomize=True, max_examples=200)
@given(st.text("a 道é\u0301", max_size=30), st.integers(1, 20))
def test_shortened_text_fits(text, cells):
    short = shorten(text, cells)
    assert width(short) <= cells
    assert short == text or (short.endswith("…") and text.startswith(short[:-1]))
