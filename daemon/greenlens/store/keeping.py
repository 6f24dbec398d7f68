"""What history keeps of a report."""

import sqlite3

from msgspec.structs import replace

from greenlens.records.report import Report
from greenlens.store.database import has_flag
from greenlens.store.reviews import with_reviews

PAUSED = "paused"
_WHOLE = ("pdf", "selection", "draft")  # the last two reach the store only when the user saves them


def admits(db: sqlite3.Connection, check_id: str, *, insist: bool) -> bool:
    """Nothing is saved during a pause. A check that met one, or was deleted, stays out unless the user insists."""
    if has_flag(db, PAUSED):
        db.execute("INSERT OR IGNORE INTO refused VALUES (?)", (check_id,))
        return False
    if insist:
        db.execute("DELETE FROM refused WHERE id = ?", (check_id,))
    return db.execute("SELECT 1 FROM refused WHERE id = ?", (check_id,)).fetchone() is None


def kept_part(report: Report) -> Report:
    """A page loses every sentence but its claims, their context and evidence, and those behind its scores."""
    report = with_reviews(report, {})  # they have a table of their own, and are applied on the way out
    if report.kind in _WHOLE:
        return report
    wanted = report.scores.scorecard.indexes() | {pledge.index for pledge in report.pledges}
    wanted.update(sentence.index for sentence in report.sentences if sentence.labels.criteria)  # the brand score
    for claim in report.claims:
        wanted.update((claim.index - 1, claim.index, claim.index + 1), (passage.index for passage in claim.evidence))
    return replace(report, sentences=tuple(sentence for sentence in report.sentences if sentence.index in wanted))
