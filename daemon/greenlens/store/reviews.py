"""What the user decided about claims. A review holds the claim's text only while history does."""

import sqlite3

from msgspec.structs import replace

from greenlens.errors import GreenlensError
from greenlens.records.claims import Review
from greenlens.records.report import Report
from greenlens.store import documents
from greenlens.store.addresses import address_of, review_address, site_of
from greenlens.store.times import now

NOTE_CHARACTERS = 20_000


def apply(db: sqlite3.Connection, report: Report) -> Report:
    rows = db.execute("SELECT key, status, note FROM reviews WHERE address = ?", (review_address(report),))
    reviews = {key: Review(status, note) for key, status, note in rows}
    if not reviews:
        return report
    sentences = (replace(s, review=reviews[s.key]) if s.key in reviews else s for s in report.sentences)
    return replace(report, sentences=tuple(sentences))


def put(db: sqlite3.Connection, report: Report, key: str, review: Review) -> None:
    if all(claim.key != key for claim in report.claims):
        raise GreenlensError("not-found", "The document no longer has that claim as it was. Check it again.")
    if len(review.note) > NOTE_CHARACTERS:
        raise GreenlensError("too-large", f"A note can have up to {NOTE_CHARACTERS:,} characters.")
    db.execute(
        "REPLACE INTO reviews VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)",
        (review_address(report), key, site_of(report.url), review.status, review.note, now()),
    )
    quote_saved(db, report)


def remove(db: sqlite3.Connection, report: Report, key: str) -> None:
    db.execute("DELETE FROM reviews WHERE address = ? AND key = ?", (review_address(report), key))


def quote_saved(db: sqlite3.Connection, report: Report) -> None:
    """Give the page's reviews their claims' words, for export as corrections, if this report is in history."""
    address = review_address(report)
    bare = {key for (key,) in db.execute("SELECT key FROM reviews WHERE address = ? AND text IS NULL", (address,))}
    if bare and documents.locate(db, report.id):
        db.executemany(
            "UPDATE reviews SET text = ?, language = ? WHERE address = ? AND key = ?",
            ((claim.text, claim.language, address, claim.key) for claim in report.claims if claim.key in bare),
        )


def forget(db: sqlite3.Connection, report: Report) -> None:
    """After a version is deleted, drop the reviews of its page that no remaining version shows."""
    if report.kind in ("selection", "draft"):  # their reviews share an address with other documents
        for claim in report.claims:
            remove(db, report, claim.key or "")
        return
    db.execute(
        """DELETE FROM reviews WHERE address = :address AND NOT EXISTS (
            SELECT 1 FROM documents d JOIN sentences s ON document = number
            WHERE d.address = :address AND (s.key = reviews.key OR s.text = reviews.text))""",
        {"address": address_of(report)},
    )


def corrections(db: sqlite3.Connection) -> list[dict[str, str | bool]]:
    """Training rows, the latest word on each text. "Done" confirms a claim; "ignored" says nothing either way."""
    rows = db.execute(
        "SELECT text, language, status FROM reviews WHERE text NOT NULL AND status != 'ignored' ORDER BY made_at, rowid"
    )
    return list({text: {"text": text, "lang": lang, "claim": status == "done"} for text, lang, status in rows}.values())
