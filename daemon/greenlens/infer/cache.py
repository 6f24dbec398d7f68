"""The model's outputs for sentences seen before, under a hash of the sentence. It holds no text."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Self

from greenlens.errors import GreenlensError

MOST_ROWS = 150_000  # about 200 MB, or forty long reports; the oldest rows go first
_KEYS_A_QUERY = 500
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS outputs (sentence BLOB NOT NULL, model TEXT NOT NULL, value BLOB NOT NULL);
CREATE UNIQUE INDEX IF NOT EXISTS outputs_key ON outputs (sentence, model);
"""


class Cache:
    """Safe to share between threads. A cache that cannot be read or written only makes analysis slower."""

    def __init__(self, home: Path, *, most_rows: int = MOST_ROWS) -> None:
        self._path = home / "cache.db"
        self._most_rows = most_rows
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def get(self, keys: Sequence[bytes], model: str) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        remaining = iter(keys)
        with suppress(GreenlensError), self._connection() as db:
            while chunk := list(islice(remaining, _KEYS_A_QUERY)):
                slots = ",".join("?" * len(chunk))
                sql = f"SELECT sentence, value FROM outputs WHERE sentence IN ({slots}) AND model = ?"
                found.update(db.execute(sql, [*chunk, model]))
        return found

    def put(self, values: Mapping[bytes, bytes], model: str) -> None:
        with suppress(GreenlensError), self._connection() as db, db:
            db.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?, ?)", [(k, model, v) for k, v in values.items()])
            db.execute("DELETE FROM outputs WHERE rowid <= (SELECT max(rowid) FROM outputs) - ?", [self._most_rows])

    def forget(self, fingerprints: Iterable[bytes]) -> None:
        """Remove these sentences, whichever model read them, from the file and its log."""
        with self._connection() as db:
            with db:
                db.executemany("DELETE FROM outputs WHERE sentence = ?", [(key,) for key in fingerprints])
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def clear(self) -> None:
        with self._connection() as db:
            db.executescript("DELETE FROM outputs; VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    def size(self) -> int:
        """Bytes on disk."""
        return sum(path.stat().st_size for path in self._files())

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _files(self) -> list[Path]:
        return list(self._path.parent.glob(f"{self._path.name}*"))

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if self._db is None:
                    if not self._path.exists():  # closing a second handle would drop this process's SQLite locks
                        self._path.touch(mode=0o600)
                    self._db = sqlite3.connect(self._path, isolation_level="IMMEDIATE", check_same_thread=False)
                    self._db.executescript(_SCHEMA)
                yield self._db
            except (sqlite3.DatabaseError, OSError) as error:
                self._disconnect()
                if type(error) is sqlite3.DatabaseError:  # damaged, not merely busy or full: start a new one
                    for path in self._files():
                        path.unlink(missing_ok=True)
                raise GreenlensError("storage", f"The cache could not be used ({error}). Try again.") from error
