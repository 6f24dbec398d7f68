"""Reports as files to take away. Each writer is imported when it is asked for, as some are slow to load."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from greenlens.errors import GreenlensError

if TYPE_CHECKING:
    from greenlens.records.report import Report
    from greenlens.records.scorecard import SdgIndex


class Format(NamedTuple):
    suffix: str
    mimetype: str


FORMATS = {
    "csv": Format("-sentences.csv", "text/csv"),
    "claims-csv": Format("-claims.csv", "text/csv"),
    "json": Format(".json", "application/json"),
    "html": Format("-report.html", "text/html"),
    "pdf": Format("-annotated.pdf", "application/pdf"),
}
_STEM_CHARACTERS = 60  # at three bytes each in Chinese, this stays under the 255 bytes of a file name


def export(
    report: Report,
    format: str,
    *,
    pdf: bytes | None = None,
    password: str | None = None,
    sdg_index: SdgIndex | None = None,
) -> bytes:
    """Write `report` in one of `FORMATS`. The annotated copy needs `pdf`; JSON and HTML can hold `sdg_index`."""
    match format:
        case "csv" | "claims-csv":
            from greenlens.export.tables import sentences_csv

            return sentences_csv(report, report.sentences if format == "csv" else report.claims)
        case "json":
            from greenlens.export.data import report_json

            return report_json(report, sdg_index)
        case "html":
            from greenlens.export.page import report_html

            return report_html(report, sdg_index)
        case "pdf":
            from greenlens.export.annotated import annotated_pdf

            if report.kind != "pdf" or pdf is None:
                raise GreenlensError("bad-request", "Only a PDF has an annotated copy. Export this one as HTML.")
            return annotated_pdf(report, pdf, password)
    raise GreenlensError("bad-request", f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")


def batch_csv(reports: Iterable[Report]) -> bytes:
    """One row per document. `reports` is read once, so it may load them one at a time."""
    from greenlens.export.tables import documents_csv

    return documents_csv(reports)


def file_name(report: Report, format: str) -> str:
    """A name for an export that every system accepts, whatever the title holds."""
    title = re.sub(r"\.(?:pdf|html?|txt)$", "", report.title, flags=re.IGNORECASE)  # an untitled file has its name
    stem = "-".join(re.findall(r"\w+", title))[:_STEM_CHARACTERS].rstrip("-")
    return (stem or "greenlens") + FORMATS[format].suffix
