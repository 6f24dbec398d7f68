"""What the user decided about claims. A review holds the claim's text only while history does."""

import sqlite3
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from greenlens.errors import GreenlensError
from greenlens.records.claims import Review
from greenlens.records.report import Report, Sentence
from greenlens.records.scorecard import Identity
from greenlens.store import documents
from greenlens.store.addresses import address_of, review_address, site_of
from greenlens.store.times import now

NOTE_CHARACTERS = 20_000


def apply(db: sqlite3.Connection, report: Report) -> Report:
    rows = db.execute("SELECT key, status, note FROM reviews WHERE address = ?", (review_address(report),))
    reviews = {key: Review(status, note) for key, status, note in rows}
    report = with_reviews(report, reviews)
    edit = db.execute("SELECT company, year FROM identities WHERE subject = ?", (_subject(report),)).fetchone()
    if edit is None:
        return report
    card = replace(report.scores.scorecard, identity=Identity(edit[0], edit[1], edited=True))
    return replace(report, scores=replace(report.scores, scorecard=card))


def with_reviews(report: Report, reviews: Mapping[str, Review]) -> Report:
    """The report with these reviews and no others. What the user says is not a claim leaves the scores."""
    changed = {s.index: reviews.get(s.key) for s in report.sentences if s.key and s.review != reviews.get(s.key)}
    if not changed:
        return report
    sentences = tuple(replace(s, review=changed[s.index]) if s.index in changed else s for s in report.sentences)
    if _dismissed(sentences) == _dismissed(report.sentences):
        return replace(report, sentences=sentences)
    from greenlens.judge.risk import greenwashing_risk
    from greenlens.judge.scorecard import with_claims

    risk, counts = greenwashing_risk(sentences)
    card = with_claims(report.scores.scorecard, sentences)
    scores = replace(report.scores, greenwashing_risk=risk, counts=counts, scorecard=card)
    return replace(report, sentences=sentences, scores=scores)


def _dismissed(sentences: Iterable[Sentence]) -> set[int]:
    return {each.index for each in sentences if each.review and each.review.status == "not-a-claim"}


def recount(db: sqlite3.Connection, report: Report) -> None:
    """Make the figures that lists show for a page's versions agree with their reports as reviewed."""
    for number in {*documents.versions_at(db, address_of(report)), *documents.versions_at(db, review_address(report))}:
        _recount(db, number)


def recount_saved(db: sqlite3.Connection, number: int, report: Report) -> None:
    if db.execute("SELECT 1 FROM reviews WHERE address = ?", (review_address(report),)).fetchone():
        _recount(db, number)


def _recount(db: sqlite3.Connection, number: int) -> None:
    report = apply(db, documents.read_report(db, number))
    dismissed = _dismissed(report.sentences)
    verdicts = [claim.verdict for claim in report.claims if claim.index not in dismissed]
    db.execute(
        "UPDATE documents SET risk = ?, claims = ?, flagged = ? WHERE number = ?",
        (report.scores.greenwashing_risk, len(verdicts), verdicts.count("flagged"), number),
    )


def _subject(report: Report) -> str:
    """Company and year belong to a PDF's content, since next year's report may take its address."""
    return report.content_hash if report.kind == "pdf" else address_of(report)


def put_identity(db: sqlite3.Connection, report: Report, identity: Identity) -> None:
    db.execute("REPLACE INTO identities VALUES (?, ?, ?)", (_subject(report), identity.company, identity.year))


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
    db.execute(
        """DELETE FROM identities WHERE subject = :subject
        AND NOT EXISTS (SELECT 1 FROM documents WHERE address = :subject OR file = :subject)""",
        {"subject": _subject(report)},
    )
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
