"""The reference's examples run, and it names every option and field."""

import re
import shlex

import msgspec
import pytest
from support import ROOT

from hybrid.cli.app import COMMANDS
from hybrid.schema.messages import Hit, Request, Response

REFERENCE = (ROOT / "docs" / "cli.md").read_text("utf-8")


def example(language):
    return re.search(f"```{language}\n(.*?)```", REFERENCE, re.DOTALL)[1]


@pytest.mark.parametrize("line", example("sh").splitlines())
def test_a_command_example_shows_something(run_hybrid, embedded_sample, line):
    result = run_hybrid(*shlex.split(line.replace("--index demo", f"--index {embedded_sample}"))[1:])
    assert result.code == 0 and result.stdout


def test_the_request_example_finds_films(query):
    assert query("--batch", "-", stdin=example("json")).json()["hits"]


def test_the_python_example_holds(embedded_sample):
    exec(example("python").replace('"demo"', repr(embedded_sample)), {})


def test_every_field_is_in_the_reference():
    names = {field.name for shape in (Request, Response, Hit) for field in msgspec.structs.fields(shape)}
    assert {name for name in names if f"`{name}`" not in REFERENCE} == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_docs(run_hybrid, command):
    docs = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    options = set(re.findall(r"^  (--[a-z-]+)", run_hybrid(command, "--help").stdout, re.MULTILINE))
    assert f"`{command}" in REFERENCE and (command == "token" or {"--index", "--es"} <= options)
    assert {option for option in options if option not in docs} == set()
