"""Runs the `hybrid` command."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

import pytest

from hybrid.cli import app

HYBRID = [sys.executable, "-m", "hybrid"]  # for tests that need a process of their own


class Result(NamedTuple):
    code: int
    stdout: str
    stderr: str

    def json(self):
        assert self.code == 0, self.stderr
        return json.loads(self.stdout)


def run(*args, stdin=b""):
    """Run the command in this process, which saves importing everything again."""
    source = io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin)
    given, out, err = (
        io.TextIOWrapper(buffer, "utf-8", write_through=True)
        for buffer in (source, io.BytesIO(), io.BytesIO())
    )
    with (
        mock.patch.object(sys, "stdin", given),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        app.run([str(arg) for arg in args])
    return Result(ended.value.code or 0, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def on(name, es):
    """The options that point a command at this index."""
    return ["--index", name, *(["--es", es] if es else [])]
