"""The command line. Each command is a thin function over the Python API."""

from hybrid.cli.app import main

__all__ = ["main"]
