"""The local copies of models."""

import os

import pytest

from hybrid.errors import StoreError
from hybrid.store.elastic.cache import ModelCache


def test_old_models_and_abandoned_downloads_are_pruned_and_nothing_else(tmp_path):
    for name in ("notes.txt", "killed.partial"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    (tmp_path / "under-way.partial").touch()
    for number in range(5):
        os.utime(ModelCache(tmp_path).add(str(number), [b"model"]), (number, number))
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {"2.model", "3.model", "4.model", "notes.txt", "under-way.partial"}


def test_a_download_that_breaks_off_leaves_nothing(tmp_path):
    def pieces():
        yield b"the first half"
        raise StoreError("gone")

    with pytest.raises(StoreError, match="gone"):
        ModelCache(tmp_path).add("1", pieces())
    assert list(tmp_path.iterdir()) == []
