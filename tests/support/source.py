"""The files that the package is built from, away from the checkout."""

import shutil

from support import ROOT


def copy_source(folder):
    for name in ("src", "mappings", "docker", "scripts"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore", ".python-version"):
        shutil.copy(ROOT / name, folder)
    return folder
