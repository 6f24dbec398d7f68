"""What every export says about a report as a whole."""

from collections.abc import Iterable
from itertools import groupby
from urllib.parse import unquote

from greenlens.records.report import Report

RISK_NOTE = "The greenwashing risk rates wording, not truth or the product."


def risk_note(report: Report) -> str:
    """The words that go with the greenwashing risk, and why it is missing or shaky if it is."""
    notes = [RISK_NOTE]
    if report.scores.greenwashing_risk is None:
        notes.append("No claim could be scored.")
    elif report.scores.counts.few:
        notes.append("It rests on too few claims to mean much.")
    if report.unread:
        notes.append("Parts that were not read are not in it.")
    if not report.complete:
        notes.append("The document was not read to its end.")
    return " ".join(notes)


def kept_note(report: Report) -> str | None:
    """Say so when a saved page no longer has all its sentences."""
    if len(report.sentences) >= report.sentence_count:
        return None
    return f"History keeps {len(report.sentences):,} of this page's {report.sentence_count:,} sentences."


def unread_notes(report: Report) -> list[str]:
    return [f"{page_ranges(part.pages)}: {part.message}" if part.pages else part.message for part in report.unread]


def page_ranges(pages: Iterable[int]) -> str:
    """Give "Pages 1–3, 7". The word also keeps a spreadsheet from reading a range as a date."""
    ordered = sorted(set(pages))
    runs = [[page for _, page in run] for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{'Page' if len(ordered) == 1 else 'Pages'} {ranges}"


def source(report: Report) -> str:
    """The address, or a local file's name: an export gets passed on, and its folders are nobody else's business."""
    url = report.url or ""
    return unquote(url.rpartition("/")[2]) if url.startswith("file:") else url
