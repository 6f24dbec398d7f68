"""PDFs and screenshots, each stored once under its SHA-256.

They lie outside the database, which a deletion rewrites whole. To tie them to a transaction, a file that may be about
to come or go gets a marker first. `settle` then keeps it only if a committed row names it, also after a crash.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from greenlens.errors import GreenlensError

_MARKER = ".unsettled"


class Files:
    """Call `add`, `doubt` and `settle` only while holding the database's write lock."""

    def __init__(self, home: Path) -> None:
        self.folder = home / "files"
        self._markers = home / "files" / _MARKER

    def add(self, data: bytes) -> str:
        name = hashlib.sha256(data).hexdigest()
        path = self.folder / name
        if path.exists() and path.read_bytes() == data:
            return name
        self.doubt([name])
        draft = self._markers / f"{name}.part"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        return name

    def read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            raise GreenlensError("not-found", f"The stored file {self.folder / name} is missing.") from None

    def doubt(self, names: Iterable[str]) -> None:
        for name in names:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._markers.mkdir(mode=0o700, exist_ok=True)
            (self._markers / name).touch(mode=0o600)

    def unsettled(self) -> list[Path]:
        return list(self._markers.glob("*"))

    def settle(self, db: sqlite3.Connection) -> None:
        named = "SELECT 1 FROM documents WHERE file = :name UNION ALL SELECT 1 FROM keepsakes WHERE file = :name"
        for marker in self.unsettled():
            if not db.execute(named, {"name": marker.name}).fetchone():
                (self.folder / marker.name).unlink(missing_ok=True)
            marker.unlink()

    def stored(self) -> list[Path]:
        return [path for path in self.folder.glob("*") if path.name != _MARKER]


def named_files(db: sqlite3.Connection) -> list[str]:
    named = "SELECT file FROM documents WHERE file NOT NULL UNION SELECT file FROM keepsakes WHERE file NOT NULL"
    return [name for (name,) in db.execute(named)]
