"""The command line. Each command is a thin function over the Python API."""

import atexit
import gc
import os
import sys


def main() -> None:
    """The `hybrid` program."""
    # Most of a query's time is imports, which make many objects and no garbage. Looking for some, as they
    # load and again at exit, would take a quarter of that time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in ("stdin", "stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed by whoever started the program
            setattr(sys, stream, open(os.devnull, "r+"))  # noqa: PTH123, SIM115
    from hybrid.cli.app import run

    run(sys.argv[1:])
