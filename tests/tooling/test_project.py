import ast
import csv
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT

from hybrid import sample

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
RUN_TIME = PROJECT["project"]["dependencies"] + PROJECT["project"]["optional-dependencies"]["gensim"]
LOADED_BY_NAME = {"flask-swagger-ui", "httptools", "uvloop"}


def imported_packages():
    for file in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_the_dependencies_are_what_is_imported():
    declared = {canonicalize_name(Requirement(line).name) for line in RUN_TIME}
    providers = packages_distributions()
    outside = set(imported_packages()) - sys.stdlib_module_names - {"hybrid"}
    imported = {name: set(map(canonicalize_name, providers[name])) for name in outside}
    assert {name for name, distributions in imported.items() if not declared & distributions} == set()
    assert declared.difference(*imported.values()) <= LOADED_BY_NAME


def test_the_pins_cover_the_dependencies_and_name_no_registry():
    text = (ROOT / "scripts" / "constraints.txt").read_text()
    pins = [Requirement(line) for line in text.splitlines() if not line.startswith("#")]
    assert "://" not in text
    for wanted in map(Requirement, RUN_TIME + PROJECT["dependency-groups"]["dev"]):
        versions = [
            str(pin.specifier).lstrip("=") for pin in pins if pin.name == canonicalize_name(wanted.name)
        ]
        assert versions and all(version in wanted.specifier for version in versions), (
            f"{wanted}: run scripts/pin"
        )


def test_the_synthetic_files_are_what_their_script_writes(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "make-sample", tmp_path], check=True)
    for file in (sample.RATINGS, sample.JUDGMENTS):
        assert (tmp_path / file.name).read_text("utf-8") == file.read_text("utf-8")


def test_every_sample_film_is_complete_and_distinct():
    films = list(csv.DictReader(sample.FILMS.read_text("utf-8").splitlines()))
    assert len({(film["title"], film["year"]) for film in films}) == len(films)
    assert all(value for film in films for column, value in film.items() if column != "aliases")
