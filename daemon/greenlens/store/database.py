"""Connections and transactions, and SQLite's failures in words that a user can act on.

This is plain sqlite3: sqlite-utils imports numpy, which a look-up by words has no time for.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import DecodeError

from greenlens.errors import GreenlensError
from greenlens.store import schema

_WAIT_SECONDS = 60  # for another writer; the longest is a deletion, which rewrites the file
_LOG_BYTES = 16_000_000  # the log shrinks back to this after a large write


class Database:
    """The history file. It is opened on first use, so a damaged one stops nothing but history."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        """A connection that no other thread is using."""
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                yield db
            finally:
                db.rollback()
                self._idle.append(db)
        except (sqlite3.OperationalError, OSError, DecodeError) as error:
            raise self._explain(error) from error
        except UnicodeEncodeError as error:  # a command's argument in another encoding than the terminal's
            raise GreenlensError("bad-request", "That is not valid Unicode text.") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:  # the subclasses are faults of ours, not of the file
                raise
            raise self.damaged(str(error)) from error

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, whatever is written meanwhile."""
        with self.connected() as db:
            db.execute("BEGIN")
            self._version(db)
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. The lock is taken first: under WAL a transaction that has read cannot wait for it."""
        with self.connected() as db:
            db.execute("BEGIN IMMEDIATE")
            self._version(db)
            yield db
            db.commit()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def damaged(self, cause: str) -> GreenlensError:
        return GreenlensError(
            "damaged-history",
            f"The history file {self.path} is damaged ({cause}) and was left as it is. "
            "Restore it from a backup, or move it aside to start a new one.",
        )

    def _connect(self) -> sqlite3.Connection:
        # SQLite gives its log the file's own permissions.
        with suppress(FileExistsError):
            self.path.touch(mode=0o600, exist_ok=False)
        db = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            version = self._version(db)
            db.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;"
                f"PRAGMA journal_size_limit = {_LOG_BYTES};"
            )
            if version < schema.VERSION:
                self._migrate(db)
        except BaseException:
            db.close()
            raise
        return db

    def _version(self, db: sqlite3.Connection) -> int:
        """The file's format, if it is ours and one that we know. Nothing is written before this is asked."""
        version, application, has_tables = db.execute(
            "SELECT *, EXISTS (SELECT 1 FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if version > schema.VERSION:
            raise GreenlensError(
                "newer-history",
                f"The history file {self.path} is from a newer greenlens (format {version}; this one reads up to "
                f"{schema.VERSION}) and was left as it is. Upgrade greenlens to use it.",
            )
        # SQLite takes a file of one byte for an empty database.
        if (has_tables and (application != schema.APPLICATION_ID or not version)) or self.path.stat().st_size == 1:
            raise self.damaged("it is not a greenlens history")
        return int(version)

    def _migrate(self, db: sqlite3.Connection) -> None:
        _turn_on_log(db)
        db.execute("BEGIN IMMEDIATE")
        for step in schema.MIGRATIONS[self._version(db) :]:  # asked again: another process may have been first
            for statement in step:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {schema.VERSION}")
        db.commit()

    def _explain(self, error: Exception) -> GreenlensError:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return GreenlensError("busy", "Another program is holding the history file. Try again in a moment.")
        if code == "SQLITE_ERROR" or isinstance(error, DecodeError):
            return self.damaged(str(error))
        cause = getattr(error, "strerror", None) or error
        return GreenlensError(
            "storage",
            f"History in {self.path.parent} could not be read or written ({cause}). "
            "Check that the disk has room and the folder can be written. What was saved before is safe.",
        )


def _turn_on_log(db: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock on this one statement, so two first runs at once would make one fail."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def has_flag(db: sqlite3.Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM flags WHERE name = ?", (name,)).fetchone() is not None


def set_flag(db: sqlite3.Connection, name: str, *, on: bool) -> None:
    db.execute("INSERT OR IGNORE INTO flags VALUES (?)" if on else "DELETE FROM flags WHERE name = ?", (name,))
