"""Pages kept as evidence."""

import sqlite3
import uuid
from itertools import groupby
from typing import Literal

from msgspec.structs import astuple

from greenlens.errors import GreenlensError
from greenlens.records.history import Keepsake
from greenlens.records.report import Report
from greenlens.store.files import Files
from greenlens.store.times import now


def _media_type(picture: bytes) -> Literal["image/png", "image/jpeg"]:
    if picture.startswith(b"\x89PNG\r\n\x1a\n"):
        return "image/png"
    if picture.startswith(b"\xff\xd8\xff"):
        return "image/jpeg"
    raise GreenlensError("bad-request", "The screenshot is not a PNG or JPEG picture.")


def make(files: Files, report: Report, screenshot: bytes | None) -> Keepsake:
    blocks = groupby(report.sentences, key=lambda sentence: sentence.block)
    text = "\n\n".join(" ".join(sentence.text for sentence in block) for _, block in blocks)
    media_type = None if screenshot is None else _media_type(screenshot)
    file = None if screenshot is None else files.add(screenshot)
    return Keepsake(uuid.uuid4().hex, report.id, now(), report.url, report.content_hash, text, file, media_type)


def write(db: sqlite3.Connection, keepsake: Keepsake) -> None:
    db.execute("INSERT OR IGNORE INTO keepsakes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", astuple(keepsake))


def of_version(db: sqlite3.Connection, number: int) -> list[Keepsake]:
    rows = db.execute(
        "SELECT k.* FROM keepsakes k JOIN checks c ON c.id = check_id WHERE document = ? ORDER BY kept_at, k.id",
        (number,),
    )
    return [Keepsake(*row) for row in rows]


def screenshot(db: sqlite3.Connection, files: Files, keepsake_id: str) -> tuple[bytes, str]:
    row = db.execute("SELECT file, media_type FROM keepsakes WHERE id = ? AND file NOT NULL", (keepsake_id,)).fetchone()
    if row is None:
        raise GreenlensError("not-found", "History holds no such screenshot.")
    return files.read(row[0]), row[1]
