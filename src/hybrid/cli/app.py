"""Finds the command that was asked for, runs it, and turns a failure into one line and an exit status."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from hybrid.cli.command import Command, Group
from hybrid.cli.terminal import say
from hybrid.errors import HybridError, RequestError

FAILURE, WRONG_CALL, INTERRUPTED = 1, 2, 130

# name -> (module, function). Only the command that runs is imported, so that a query starts quickly.
COMMANDS = {
    "demo": ("demo", "demo"),
    "index": ("index", "index"),
    "query": ("query", "query"),
    "similar": ("query", "similar"),
    "eval": ("evaluate", "evaluate"),
    "upsert": ("changes", "upsert"),
    "delete": ("changes", "delete"),
    "rate": ("changes", "rate"),
    "forget": ("changes", "forget"),
    "synonyms": ("changes", "synonyms"),
    "rules": ("changes", "rules"),
    "rollback": ("manage", "rollback"),
    "drop": ("manage", "drop"),
    "info": ("manage", "info"),
    "serve": ("serve", "serve"),
    "token": ("token", "token"),
    "insights": ("insights", "insights"),
    "kibana": ("inspection", "kibana"),
    "export-vectors": ("inspection", "export_vectors"),
}


def run(args: Sequence[str]) -> None:
    """Run `hybrid` with these arguments. Always ends in SystemExit."""
    try:
        try:
            _check_text(args)
            _app(args[0] if args else "")(args, prog_name="hybrid")
        finally:
            sys.stdout.flush()  # a full disk shows only now
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except HybridError as error:
        say(f"Error: {error}")
        sys.exit(WRONG_CALL if isinstance(error, RequestError) else FAILURE)
    except MemoryError:
        say("Error: Out of memory: free some, or use a larger machine.")
        sys.exit(FAILURE)
    except OSError as error:
        _report(error)
        sys.exit(FAILURE)


def _check_text(args: Sequence[str]) -> None:
    try:
        " ".join(args).encode()
    except UnicodeEncodeError:
        raise RequestError("An argument is not UTF-8: set the terminal to it, or rename the file.") from None


def _app(wanted: str) -> typer.Typer:
    app = typer.Typer(
        cls=Group,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # they print local variables, which may hold credentials
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_hybrid)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        module, function = COMMANDS[name]
        app.command(name, cls=Command)(getattr(import_module(f"hybrid.cli.{module}"), function))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"hybrid {version('hybrid')}")
        raise typer.Exit


def _hybrid(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Movie search on Elasticsearch or an embedded store. Start with `hybrid demo`."""


def _report(error: OSError) -> None:
    if not isinstance(error, BrokenPipeError):  # the reader has all it wants
        say(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes once more as it exits, and would print that failure too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
