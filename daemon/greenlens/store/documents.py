"""The rows that make up one version of a document, and the indexes that follow them."""

import sqlite3
from collections.abc import Iterable

from msgspec import Struct, json
from msgspec.structs import replace

from greenlens.errors import GreenlensError
from greenlens.folding import fold
from greenlens.records.history import Check, Digest, Entry, Trace
from greenlens.records.report import Report, Sentence
from greenlens.store.addresses import address_of, site_of
from greenlens.store.times import instant


class Vectors(Struct, frozen=True):
    """One row of signed bytes for each kept sentence, in the space of `model`."""

    model: str
    rows: bytes


class Version(Struct, frozen=True):
    report: Report
    trace: Trace
    vectors: Vectors
    file: Digest | None


def as_json(value: object) -> str:
    return json.encode(value, order="deterministic").decode()


def locate(db: sqlite3.Connection, check_id: str) -> int | None:
    """The version that a check belongs to. A version has the id of the check that made it."""
    row = db.execute(
        "SELECT document FROM checks WHERE id = :id UNION ALL SELECT number FROM documents WHERE id = :id",
        {"id": check_id},
    ).fetchone()
    return None if row is None else int(row[0])


def require(db: sqlite3.Connection, check_id: str) -> int:
    number = locate(db, check_id)
    if number is None:
        raise GreenlensError("not-found", f"History holds no document {check_id!r}. It may have been deleted.")
    return number


def read_report(db: sqlite3.Connection, number: int) -> Report:
    (body,) = db.execute("SELECT report FROM contents WHERE document = ?", (number,)).fetchone()
    return json.decode(body, type=Report)


def read_trace(db: sqlite3.Connection, number: int) -> Trace:
    (body,) = db.execute("SELECT trace FROM contents WHERE document = ?", (number,)).fetchone()
    return json.decode(body, type=Trace)


def read_vectors(db: sqlite3.Connection, number: int) -> Vectors:
    return Vectors(*db.execute("SELECT model, rows FROM vectors WHERE document = ?", (number,)).fetchone())


def read_file_name(db: sqlite3.Connection, number: int) -> str | None:
    (file,) = db.execute("SELECT file FROM documents WHERE number = ?", (number,)).fetchone()
    return str(file) if file else None


def read_version(db: sqlite3.Connection, number: int) -> Version:
    report, trace = read_report(db, number), read_trace(db, number)
    return Version(report, trace, read_vectors(db, number), read_file_name(db, number))


def scored_pdf(db: sqlite3.Connection, file: str, model: str, rules: str, region: str) -> int | None:
    (number,) = db.execute(
        "SELECT max(number) FROM documents WHERE file = ? AND model = ? AND rules = ? AND region = ?",
        (file, model, rules, region),
    ).fetchone()
    return int(number) if number else None


def read_entry(db: sqlite3.Connection, number: int) -> Entry:
    row = db.execute(
        """SELECT id, title, url, site, kind, read_at, last_read_at, risk, claims, flagged, model, rules,
            (SELECT count(*) FROM documents o
                WHERE o.address = d.address AND (o.read_at, o.number) <= (d.read_at, d.number)),
            (SELECT count(*) FROM documents o WHERE o.address = d.address),
            (SELECT count(*) FROM checks WHERE document = d.number),
            (SELECT count(*) FROM checks c JOIN keepsakes ON check_id = c.id WHERE document = d.number)
        FROM documents d WHERE number = ?""",
        (number,),
    ).fetchone()
    return Entry(*row)


def read_checks(db: sqlite3.Connection, number: int) -> list[Check]:
    rows = db.execute(
        "SELECT id, read_at, url, content_hash FROM checks WHERE document = ? ORDER BY read_at, rowid", (number,)
    )
    return [Check(*row) for row in rows]


def claims_seen(db: sqlite3.Connection, check_id: str) -> frozenset[bytes]:
    row = db.execute("SELECT claims FROM checks WHERE id = ?", (check_id,)).fetchone()
    return json.decode(row[0], type=frozenset[bytes]) if row else frozenset()


def versions_at(db: sqlite3.Connection, address: str) -> list[int]:
    """Oldest first."""
    rows = db.execute("SELECT number FROM documents WHERE address = ? ORDER BY read_at, number", (address,))
    return [number for (number,) in rows]


def versions_of(db: sqlite3.Connection, number: int) -> list[int]:
    (address,) = db.execute("SELECT address FROM documents WHERE number = ?", (number,)).fetchone()
    return versions_at(db, address)


def write(db: sqlite3.Connection, version: Version, *, over: int | None = None) -> int:
    """Add a version, or put it in the place of another, whose checks it takes over."""
    report = version.report
    if over is not None:
        _unindex(db, over)
        db.execute("DELETE FROM sentences WHERE document = ?", (over,))
    number = _write_heading(db, version, over)
    db.execute("REPLACE INTO contents VALUES (?, ?, ?)", (number, as_json(version.trace), as_json(report)))
    db.execute("REPLACE INTO vectors VALUES (?, ?, ?)", (number, version.vectors.model, version.vectors.rows))
    db.executemany(
        "INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (number, s.index, _tags(s), s.verdict, s.key, s.page, s.language, fold(s.text), s.text)
            for s in report.sentences
        ),
    )
    db.execute("INSERT INTO words (rowid, folded) VALUES (?, ?)", (number, _indexed_text(db, number)))
    return number


def write_trace(db: sqlite3.Connection, number: int, trace: Trace) -> None:
    db.execute("UPDATE contents SET trace = ? WHERE document = ?", (as_json(trace), number))


def write_check(db: sqlite3.Connection, number: int, check: Check, claims: Iterable[bytes]) -> None:
    db.execute(
        """INSERT INTO checks VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
        SET document = excluded.document, content_hash = excluded.content_hash, claims = excluded.claims""",
        (check.id, number, instant(check.read_at), check.url, check.content_hash, as_json(frozenset(claims))),
    )
    note_last_read(db, number)


def note_last_read(db: sqlite3.Connection, number: int) -> None:
    db.execute(
        "UPDATE documents SET last_read_at = (SELECT max(read_at) FROM checks WHERE document = :n) WHERE number = :n",
        {"n": number},
    )


def hand_over(db: sqlite3.Connection, number: int, check: Check) -> None:
    """Make a version that of another of its checks, since the one that made it is leaving."""
    version = read_version(db, number)
    report = replace(version.report, id=check.id, read_at=check.read_at, url=check.url, content_hash=check.content_hash)
    write(db, replace(version, report=report), over=number)


def remove(db: sqlite3.Connection, number: int) -> None:
    _unindex(db, number)
    db.execute("DELETE FROM documents WHERE number = ?", (number,))


def tag(name: str, value: object) -> str:
    return f"<{name}:{value}>"


def _write_heading(db: sqlite3.Connection, version: Version, over: int | None) -> int:
    report = version.report
    row = {
        "number": over,
        "id": report.id,
        "address": address_of(report),
        "site": site_of(report.url),
        "url": report.url,
        "title": report.title,
        "folded_title": fold(report.title),
        "kind": report.kind,
        "read_at": instant(report.read_at),
        "content_hash": report.content_hash,
        "model": report.model,
        "rules": report.rules,
        "region": report.region,
        "risk": report.scores.greenwashing_risk,
        "claims": len(report.claims),
        "flagged": sum(claim.verdict == "flagged" for claim in report.claims),
        "file": version.file,
    }
    names, values = ", ".join(row), ", ".join(f":{name}" for name in row)
    cursor = db.execute(
        f"""INSERT INTO documents ({names}, last_read_at) VALUES ({values}, :read_at)
        ON CONFLICT (number) DO UPDATE SET ({names}) = ({values})""",
        row,
    )
    return over or int(cursor.lastrowid or 0)


def _tags(sentence: Sentence) -> str:
    """What the filters of a search look for."""
    tags = [tag("verdict", sentence.verdict)] if sentence.verdict else []
    tags += [tag("finding", finding.name) for finding in sentence.findings or ()]
    tags += [tag("sdg", goal) for goal in sentence.labels.sdg]
    if sentence.labels.shade != "none":
        tags.append(tag("shade", sentence.labels.shade))
    return "".join(tags)


def _indexed_text(db: sqlite3.Connection, number: int) -> str:
    (title,) = db.execute("SELECT folded_title FROM documents WHERE number = ?", (number,)).fetchone()
    sentences = db.execute("SELECT folded FROM sentences WHERE document = ? ORDER BY position", (number,))
    return "".join([title, *(folded for (folded,) in sentences)])


def _unindex(db: sqlite3.Connection, number: int) -> None:
    # The index keeps no copy of the text, so it must be told what to take out.
    db.execute("INSERT INTO words (words, rowid, folded) VALUES ('delete', ?, ?)", (number, _indexed_text(db, number)))
