"""All of history as one ZIP of JSON Lines and files. docs/history.md gives the layout."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Literal, TypeVar
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from msgspec import DecodeError, Struct, json
from msgspec.structs import astuple

from greenlens import limits
from greenlens.errors import GreenlensError
from greenlens.records.history import Check, Keepsake
from greenlens.store import Store, documents, keepsakes, reviews
from greenlens.store.documents import Version
from greenlens.store.files import named_files
from greenlens.store.times import instant

_FORMAT = 1
_BATCH = 100  # documents to a transaction, so that a long import does not keep the daemon from saving
_T = TypeVar("_T")


class _Manifest(Struct):
    name: Literal["greenlens-history"]
    format: int


class _Document(Struct):
    version: Version
    checks: list[tuple[Check, frozenset[bytes]]]  # each with the claims that it saw
    keepsakes: list[Keepsake]

    def files(self) -> list[str]:
        return [name for name in (self.version.file, *(each.screenshot for each in self.keepsakes)) if name]


class _Review(Struct):
    address: str
    key: str
    site: str | None
    status: Literal["done", "ignored", "not-a-claim"]
    note: str
    made_at: str
    text: str | None
    language: str | None


class _Identity(Struct):
    subject: str
    company: str | None
    year: int | None


class Restored(Struct, frozen=True):
    added: int
    already_there: int


def export_history(store: Store, target: IO[bytes]) -> int:
    """Write one consistent state, and return the number of documents. The same history gives the same bytes."""
    with store.reading() as db, ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        numbers = [number for (number,) in db.execute("SELECT number FROM documents ORDER BY number")]
        _write_lines(archive, "manifest.json", [_Manifest("greenlens-history", _FORMAT)])
        _write_lines(archive, "documents.jsonl", (_read_document(db, number) for number in numbers))
        _write_lines(archive, "reviews.jsonl", (_Review(*r) for r in db.execute("SELECT * FROM reviews ORDER BY 1, 2")))
        edits = db.execute("SELECT * FROM identities ORDER BY 1")
        _write_lines(archive, "identities.jsonl", (_Identity(*row) for row in edits))
        for name in sorted(named_files(db)):
            archive.writestr(ZipInfo(f"files/{name}"), store.files.read(name))
    return len(numbers)


def _write_lines(archive: ZipFile, name: str, records: Iterable[object]) -> None:
    with archive.open(name, "w", force_zip64=True) as file:
        for record in records:
            file.write(json.encode(record, order="deterministic") + b"\n")


def _read_document(db: sqlite3.Connection, number: int) -> _Document:
    checks = [(check, documents.claims_seen(db, check.id)) for check in documents.read_checks(db, number)]
    return _Document(documents.read_version(db, number), checks, keepsakes.of_version(db, number))


def import_history(store: Store, source: IO[bytes]) -> Restored:
    """Add an export to history. Nothing is written unless all of it is sound, and importing twice adds nothing."""
    try:
        with ZipFile(source) as archive:
            _verify(archive)
            return _restore(store, archive)
    except (BadZipFile, KeyError, ValueError, DecodeError, EOFError, RuntimeError, zlib.error) as error:
        cause = error.args[0] if error.args else "it is cut short"
        raise GreenlensError("bad-archive", f"This is not a whole export of greenlens history ({cause}).") from error


def _lines(archive: ZipFile, name: str, kind: type[_T]) -> Iterator[_T]:
    with archive.open(name) as file:
        while line := file.readline(limits.FILE_BYTES):
            yield json.decode(line, type=kind)


def _file(archive: ZipFile, name: str) -> bytes:
    with archive.open(f"files/{name}") as file:
        data = file.read(limits.FILE_BYTES + 1)
    if hashlib.sha256(data).hexdigest() != name:
        raise ValueError(f"the file {name} has changed")
    return data


def _verify(archive: ZipFile) -> None:
    (manifest,) = _lines(archive, "manifest.json", _Manifest)
    if manifest.format > _FORMAT:
        raise GreenlensError("newer-history", "This export is from a newer greenlens. Upgrade greenlens to import it.")
    for document in _lines(archive, "documents.jsonl", _Document):
        report, checks = document.version.report, {check.id for check, _ in document.checks}
        if not checks >= {report.id, *(keepsake.check for keepsake in document.keepsakes)}:
            raise ValueError(f"document {report.id} lacks a check")
        if len({sentence.index for sentence in report.sentences}) < len(report.sentences):
            raise ValueError(f"document {report.id} repeats a sentence")
        if len(document.version.vectors.rows) % max(1, len(report.sentences)):
            raise ValueError(f"document {report.id} has an index of the wrong size")
        for moment in (report.read_at, *(check.read_at for check, _ in document.checks)):
            instant(moment)
        for name in document.files():
            _file(archive, name)
    list(_lines(archive, "reviews.jsonl", _Review))
    list(_lines(archive, "identities.jsonl", _Identity))


def _restore(store: Store, archive: ZipFile) -> Restored:
    with store.writing() as db:
        db.executemany(
            """INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (address, key) DO UPDATE
            SET status = excluded.status, note = excluded.note, made_at = excluded.made_at
            WHERE excluded.made_at > made_at""",
            map(astuple, _lines(archive, "reviews.jsonl", _Review)),
        )
        edits = map(astuple, _lines(archive, "identities.jsonl", _Identity))
        db.executemany("INSERT OR IGNORE INTO identities VALUES (?, ?, ?)", edits)
    pending = _lines(archive, "documents.jsonl", _Document)
    outcomes: list[bool] = []
    while batch := list(islice(pending, _BATCH)):
        with store.writing() as db:
            for document in batch:
                for name in document.files():
                    store.files.add(_file(archive, name))
                outcomes.append(_restore_document(db, document))
    return Restored(outcomes.count(True), outcomes.count(False))


def _restore_document(db: sqlite3.Connection, document: _Document) -> bool:
    """Say whether it is new. One that history holds only gains the checks and evidence that it lacks."""
    held = {check.id: number for check, _ in document.checks if (number := documents.locate(db, check.id))}
    number = next(iter(held.values())) if held else documents.write(db, document.version)
    for check, claims in document.checks:
        if check.id not in held:
            documents.write_check(db, number, check, claims)
    for keepsake in document.keepsakes:
        keepsakes.write(db, keepsake)
    reviews.recount_saved(db, number, document.version.report)
    return not held
