"""Deletion that leaves no trace in the database, its log, the index, the stored files or the cache."""

import sqlite3
from collections.abc import Sequence

from msgspec import Struct

from greenlens.errors import GreenlensError
from greenlens.store import documents, reviews
from greenlens.store.addresses import named_site, on_site
from greenlens.store.database import set_flag
from greenlens.store.files import Files
from greenlens.store.times import period

UNSCRUBBED = "unscrubbed"  # the flag that stands from a deletion's commit until the file has been rewritten


class Scope(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What to delete. Whatever is set narrows it, and everything must be asked for by name."""

    id: str | None = None
    site: str | None = None
    since: str | None = None
    until: str | None = None
    everything: bool = False


class Erased(Struct, frozen=True):
    documents: int
    checks: int


def _where(scope: Scope, *, time: str) -> tuple[str, dict[str, object]]:
    if scope.everything == any(part is not None for part in (scope.id, scope.site, scope.since, scope.until)):
        raise GreenlensError("bad-request", "Name a document, a site or a period to delete, or else everything.")
    values: dict[str, object] = {**period(scope.since, scope.until)}
    condition = f"{time} BETWEEN :since AND :until"
    if scope.site is not None:
        values["site"] = named_site(scope.site)
        condition += f" AND {on_site('site')}"
    return condition, values


def doomed_checks(db: sqlite3.Connection, scope: Scope) -> dict[int, list[str]]:
    """The checks within the scope, by version."""
    condition, values = _where(scope, time="c.read_at")
    if scope.id is not None:
        values["number"] = documents.require(db, scope.id)
        condition += " AND number = :number"
    doomed: dict[int, list[str]] = {}
    for number, check in db.execute(
        f"SELECT number, c.id FROM checks c JOIN documents ON number = document WHERE {condition}", values
    ):
        doomed.setdefault(number, []).append(check)
    return doomed


def count(db: sqlite3.Connection, doomed: dict[int, list[str]]) -> Erased:
    """A version goes with its last check: one that was also read outside a deleted period stays."""
    whole = sum(len(checks) == len(documents.read_checks(db, number)) for number, checks in doomed.items())
    return Erased(whole, sum(map(len, doomed.values())))


def fingerprints(db: sqlite3.Connection, numbers: Sequence[int]) -> set[bytes]:
    traces = (documents.read_trace(db, number) for number in numbers)
    return {name for trace in traces for name in (*trace.outline, *trace.others)}


def erase(db: sqlite3.Connection, files: Files, scope: Scope, doomed: dict[int, list[str]]) -> None:
    # A tab that is still open would otherwise save its page again at the next scroll.
    db.executemany("INSERT OR IGNORE INTO refused VALUES (?)", ((id_,) for ids in doomed.values() for id_ in ids))
    set_flag(db, UNSCRUBBED, on=True)
    if scope.everything:
        files.doubt(path.name for path in files.stored())
        db.execute("DELETE FROM documents")
        db.execute("DELETE FROM reviews")
        db.execute("DELETE FROM identities")
        db.execute("INSERT INTO words (words) VALUES ('delete-all')")
        return
    for number, checks in doomed.items():
        _erase_checks(db, files, number, checks)
    if scope.id is None:  # reviews of what was never saved have no document to go with
        condition, values = _where(scope, time="made_at")
        db.execute(f"DELETE FROM reviews WHERE text IS NULL AND {condition}", values)
    # The index only notes a deletion; merging its segments is what drops the words.
    db.execute("INSERT INTO words (words) VALUES ('optimize')")


def _erase_checks(db: sqlite3.Connection, files: Files, number: int, checks: Sequence[str]) -> None:
    named = """SELECT file FROM documents WHERE number = :number AND file NOT NULL UNION
        SELECT file FROM keepsakes JOIN checks c ON c.id = check_id WHERE document = :number AND file NOT NULL"""
    files.doubt(name for (name,) in db.execute(named, {"number": number}))
    db.executemany("DELETE FROM checks WHERE id = ?", ((check,) for check in checks))
    report = documents.read_report(db, number)
    if left := documents.read_checks(db, number):
        if report.id in checks:
            documents.hand_over(db, number, left[0])
            reviews.recount_saved(db, number, report)
        documents.note_last_read(db, number)
    else:
        documents.remove(db, number)
        reviews.forget(db, report)


def scrub(db: sqlite3.Connection) -> None:
    """Rewrite the file and empty its log. `secure_delete` alone misses copies left behind when rows moved."""
    db.execute("VACUUM")
    (blocked, _, _) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise GreenlensError("busy", "Another program is reading the history file.")
    set_flag(db, UNSCRUBBED, on=False)
