"""Local copies of models. A file gets its name only once it is whole, and is checked before it is used."""

import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path

from xxhash import xxh3_128

from hybrid.errors import StoreError
from hybrid.store.embedded.disk import PRIVATE, private

_KEPT = 3  # the live model, the one before it and one being built
_ABANDONED_AFTER = 3600  # seconds without a write to a partial file


class ModelCache:
    """The models of one index on one cluster."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """The folder, ready for use. What goes wrong on this machine's disk is reported as such."""
        try:
            self._folder.mkdir(PRIVATE, parents=True, exist_ok=True)
            yield self._folder
        except OSError as error:
            raise StoreError(
                f"Cannot write to {self._folder} ({error.strerror}): make room there, or set HYBRID_HOME "
                "to a writable folder."
            ) from error

    def find(self, generation: str, checksum: str) -> Path | None:
        path = self._path(generation)
        with suppress(OSError):
            if checksum_of(path) == checksum:
                return path
        return None

    def add(self, generation: str, pieces: Iterable[bytes | memoryview]) -> Path:
        path = self._path(generation)
        with self.writing():
            self._prune()
            partial = self._folder / f"{secrets.token_hex(8)}.partial"
            try:
                with open(partial, "wb", opener=private) as file:
                    file.writelines(pieces)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
        return path

    def clear(self) -> None:
        for path in self._folder.glob("*.model"):
            with suppress(OSError):
                path.unlink()

    def _path(self, generation: str) -> Path:
        return self._folder / f"{generation}.model"

    def _prune(self) -> None:
        # Another process may be pruning too, and Windows will not remove a file that is in use.
        with suppress(OSError):
            for path in sorted(self._folder.glob("*.model"), key=os.path.getmtime)[: 1 - _KEPT]:
                path.unlink()
            for path in self._folder.glob("*.partial"):
                if time.time() - path.stat().st_mtime > _ABANDONED_AFTER:
                    path.unlink()


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, xxh3_128).hexdigest()
