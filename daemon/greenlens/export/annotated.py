"""A copy of a PDF in which each claim is a highlight annotation, with the reason in its note."""

from collections.abc import Iterator
from itertools import groupby

from greenlens.export.words import risk_note, unread_notes
from greenlens.read.pdf import with_notes
from greenlens.read.pdf.messages import Note
from greenlens.records.blocks import Box
from greenlens.records.report import Report, Sentence

# The colours of the extension's marks.
_VERDICTS = {
    "flagged": ((224, 138, 30), "The wording lacks something. That does not make it false or unlawful."),
    "unsupported": ((150, 131, 207), "It gives no figure, date, scheme or source that you could check."),
    "checkable": ((63, 146, 220), "It gives something that you could check. greenlens has not checked it."),
}
_GREY = (170, 170, 170)
_CORNER = Box(1, 0.02, 0.02, 0.06, 0.05)


def annotated_pdf(report: Report, data: bytes, password: str | None = None) -> bytes:
    """The file with its own annotations and ours. A locked file stays locked, by the same password."""
    summary = Note("Summary", _summary(report), _GREY, (_CORNER,), highlight=False)
    return with_notes(data, password, [summary, *(note for claim in report.claims for note in _highlights(claim))])


def _summary(report: Report) -> str:
    risk = report.scores.greenwashing_risk
    return "\n".join(
        [
            f"Greenwashing risk: {'no score' if risk is None else f'{risk} of 100'}. {risk_note(report)}",
            f"Region: {report.region}. Orange is flagged, purple unsupported, blue checkable and grey not a claim.",
            *unread_notes(report),
        ]
    )


def _highlights(claim: Sentence) -> Iterator[Note]:
    """One for each page that the claim lies on."""
    verdict = claim.verdict or "unsupported"
    colour, meaning = _VERDICTS[verdict]
    lines = [f"{verdict.capitalize()}. {meaning}"]
    for finding in claim.findings or ():
        words = claim.text[finding.start : finding.end]
        lines.append(f"{finding.title}: “{words}”. {finding.why} {finding.cure} ({finding.reference})")
    if claim.partly_checked:
        lines.append("Partly checked: not every rule runs in this language.")
    if claim.quoted:
        lines.append("These are someone else's words, so they are not scored.")
    lines += [f"See page {evidence.page}: {evidence.text}" for evidence in claim.evidence]
    if claim.review:
        lines.append(f"Review: {claim.review.status}. {claim.review.note}".rstrip())
        colour = _GREY if claim.review.status == "not-a-claim" else colour
    for _, boxes in groupby(claim.boxes, lambda box: box.page):
        yield Note(verdict.capitalize(), "\n\n".join(lines), colour, tuple(boxes))
