"""What shows only in a process of its own: pipes, signals and imports."""

import json
import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from subprocess import PIPE

import pytest
from support.command import HYBRID


@pytest.fixture
def command(embedded_sample, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    return [*HYBRID, "query", "--index", embedded_sample]


def test_a_batch_answers_before_its_input_ends_and_stops_quietly_on_ctrl_c(command):
    with subprocess.Popen(
        [*command, "--batch", "-"],
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        bufsize=0,
        # A shell ignores this signal in its background jobs, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b'{"query": "alien"}\n')
        assert json.loads(process.stdout.readline())["hits"][0]["title"] == "Alien"
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_a_closed_pipe_ends_the_command_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*command, "alien"], stdout=writer, stderr=PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_closed_stream_is_no_failure(command):
    assert subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *command, "alien"]).returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("option", ["--json", "--help"])
def test_a_full_disk_is_one_line(command, option):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*command, "alien", option], stdout=full, stderr=PIPE)
    assert (done.returncode, done.stderr) == (1, b"Error: No space left on device.\n")


def test_json_is_utf8_and_text_survives_whatever_the_terminal(command):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    shown = subprocess.check_output([*command, "kung fu hustle", "--json"], env=ascii_only)
    assert json.loads(shown)["hits"][0]["title"] == "功夫"
    assert b"1  ??" in subprocess.check_output([*command, "kung fu hustle", "-k", "1"], env=ascii_only)


def test_an_english_query_loads_nothing_heavy(command):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *command[1:], "funny time travel"],
        capture_output=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    heavy = """elasticsearch faiss gensim hybrid.training jieba lark litestar onnxruntime pyarrow pydantic
        pypinyin rich.console scipy"""
    assert "numpy" in loaded
    assert loaded & set(heavy.split()) == set()


def test_version(run_hybrid):
    assert run_hybrid("--version") == (0, f"hybrid {version('hybrid')}\n", "")
