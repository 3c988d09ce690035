"""Vectors that were encoded before, by the hash of the model and the text. All indexes share one file."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import batched
from pathlib import Path

_MOST_VECTORS = 250_000  # about 230 MB at 384 dimensions; a larger catalogue keeps all of its own
_BATCH = 500
_WAIT = 30  # seconds, for another build's write
_SCHEMA = """
    pragma synchronous = normal;
    pragma journal_mode = wal;
    create table if not exists vectors (key blob primary key, used integer not null, vector blob not null);
"""


class VectorCache:
    """It only saves time, so whatever goes wrong with it counts as a miss."""

    def __init__(self, path: Path) -> None:
        self._path, self._now = path, int(time.time())

    def get(self, keys: Sequence[bytes]) -> Iterator[tuple[bytes, bytes]]:
        """The keys that are there, with their vectors. They become the last to be evicted."""
        with self._connect() as database:
            for batch in batched(keys, _BATCH, strict=False):
                marks = ",".join("?" * len(batch))
                query = f"update vectors set used = ? where key in ({marks}) returning key, vector"
                with database:
                    found = database.execute(query, (self._now, *batch)).fetchall()
                yield from found

    def put(self, keys: Sequence[bytes], vectors: Sequence[bytes]) -> None:
        with self._connect() as database, database:
            rows = ((key, self._now, vector) for key, vector in zip(keys, vectors, strict=True))
            database.executemany("replace into vectors values (?, ?, ?)", rows)

    def trim(self) -> None:
        """Evict the least recently used, but none that this build used."""
        with self._connect() as database, database:
            (count,) = database.execute("select count(*) from vectors").fetchone()
            if count > _MOST_VECTORS:
                oldest = "select key from vectors where used < ? order by used limit ?"
                database.execute(
                    f"delete from vectors where key in ({oldest})", (self._now, count - _MOST_VECTORS)
                )

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        database = self._open()
        try:
            yield database
        except sqlite3.Error as error:
            self._discard_if_damaged(error)
        finally:
            database.close()

    def _open(self) -> sqlite3.Connection:
        """Where the file cannot be had, an empty database that no later call sees."""
        database = None
        try:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            database = sqlite3.connect(self._path, timeout=_WAIT)
            database.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            if database:
                database.close()
            self._discard_if_damaged(error)
            database = sqlite3.connect(":memory:")
            database.executescript(_SCHEMA)
        return database

    def _discard_if_damaged(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            with suppress(OSError):
                self._path.unlink()
