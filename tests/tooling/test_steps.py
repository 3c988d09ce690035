"""Progress: bars on a terminal, plain lines elsewhere."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

from hybrid.cli.steps import steps
from hybrid.progress import report, track

PROGRAM = """
from hybrid.cli.steps import steps
from hybrid.progress import report

with steps() as progress:
    progress("Reading [red]films\\x1b]0;title\\x07")
    report(2, 5)
    progress("Writing")
"""


def on_a_terminal(kind):
    ours, theirs = pty.openpty()
    subprocess.run(
        [sys.executable, "-c", PROGRAM], stderr=theirs, env=os.environ | {"TERM": kind}, check=True
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):  # which is how Linux ends a terminal's output
        while more := os.read(ours, 4096):
            shown += more
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_a_bar_and_the_users_text_stays_text():
    shown = on_a_terminal("xterm")
    assert re.search(r"Reading \[red\]films \]0;title .*━.* 40%.*Writing", shown, re.S)
    assert shown.rfind("\x1b[?25h") > shown.rfind("\x1b[?25l")  # the cursor is back


def test_a_dumb_terminal_gets_only_lines():
    assert re.fullmatch(r"( +[\d.]+ s  [ -~]+\r\n){2}", on_a_terminal("dumb"))


def test_a_log_gets_lines_and_hears_from_a_long_step(capsys, monkeypatch):
    with steps() as progress:
        progress("Quick")
        report(1, 2)
        monkeypatch.setattr("hybrid.cli.steps._QUIET_SECONDS", -1)
        progress("Slow")
        assert list(track("abcd")) == list("abcd")
    report(1, 2)
    lines = [line.partition(" s ")[2].strip() for line in capsys.readouterr().err.splitlines()]
    assert lines == ["Quick", "Slow", "25%", "50%", "75%"]
