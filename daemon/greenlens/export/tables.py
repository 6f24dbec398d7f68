"""The CSV exports: a row per sentence, per claim or per document."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from greenlens.export.spreadsheet import csv_bytes
from greenlens.export.words import kept_note, risk_note, source, unread_notes
from greenlens.judge.batch import batch_row
from greenlens.judge.risk import is_counted
from greenlens.records.claims import Evidence
from greenlens.records.report import Report, Sentence
from greenlens.records.scorecard import BatchRow, Ratio

TOO_FEW = "too few sentences"
NOT_ESG = "not an ESG report"


def _listed(items: Iterable[object]) -> str:
    return " | ".join(map(str, items))


def _passage(evidence: Evidence) -> str:
    return f"{evidence.text} (page {evidence.page})" if evidence.page else evidence.text


_PLACE_COLUMNS: dict[str, Callable[[Sentence], object]] = {
    "index": lambda s: s.index,
    "page": lambda s: s.page,
    "text": lambda s: s.text,
    "language": lambda s: s.language,
    "read": lambda s: not s.unread,
}
_RESULT_COLUMNS: dict[str, Callable[[Sentence], object]] = {
    "claim": lambda s: s.labels.claim,
    "claim_confidence": lambda s: s.confidence.get("claim"),
    "verdict": lambda s: s.verdict,
    "partly_checked": lambda s: s.partly_checked if s.labels.claim else None,
    "quoted": lambda s: s.quoted,
    "findings": lambda s: _listed(finding.name for finding in s.findings or ()),
    "words_at_fault": lambda s: _listed(s.text[finding.start : finding.end] for finding in s.findings or ()),
    "why": lambda s: _listed(finding.why for finding in s.findings or ()),
    "cure": lambda s: _listed(finding.cure for finding in s.findings or ()),
    "reference": lambda s: _listed(finding.reference for finding in s.findings or ()),
    "review": lambda s: s.review and s.review.status,
    "review_note": lambda s: s.review and s.review.note,
    "evidence": lambda s: _listed(map(_passage, s.evidence)),
    "footnotes": lambda s: _listed(s.footnotes),
    "esg_type": lambda s: _listed(s.labels.esg_type),
    "sentiment": lambda s: s.labels.sentiment,
    "impact": lambda s: s.labels.impact,
    "shade": lambda s: s.labels.shade,
    "sdg": lambda s: _listed(s.labels.sdg),
    "specificity": lambda s: s.labels.specificity,
    "commitment": lambda s: s.labels.commitment,
    "risks": lambda s: _listed(s.labels.risks),
    "criteria": lambda s: _listed(s.labels.criteria),
}
_DOCUMENT_COLUMNS: dict[str, Callable[[Report], object]] = {
    "document": lambda report: report.title,
    "source": source,
    "company": lambda report: report.scores.scorecard.identity.company,
    "year": lambda report: report.scores.scorecard.identity.year,
    "greenwashing_risk": lambda report: report.scores.greenwashing_risk,
    "greenwashing_risk_note": risk_note,
    "region": lambda report: report.region,
    "not_read": lambda report: _listed(unread_notes(report)),
    "read_at": lambda report: report.read_at,
}


def sentences_csv(report: Report, sentences: Sequence[Sentence]) -> bytes:
    """Each row repeats the document's columns, so that files can be stacked and filtered without losing them."""
    document = [*(cell(report) for cell in _DOCUMENT_COLUMNS.values()), kept_note(report)]
    rows = [[*_sentence_cells(sentence), *document] for sentence in sentences]
    if not rows and report.unread:  # a bare header would pass an unread document off as clean
        rows = [[None] * (len(_PLACE_COLUMNS) + len(_RESULT_COLUMNS)) + document]
    return csv_bytes([*_PLACE_COLUMNS, *_RESULT_COLUMNS, *_DOCUMENT_COLUMNS, "kept"], rows)


def _sentence_cells(sentence: Sentence) -> list[object]:
    results = (None if sentence.unread else cell(sentence) for cell in _RESULT_COLUMNS.values())
    return [*(cell(sentence) for cell in _PLACE_COLUMNS.values()), *results]


def _tally(names: Iterable[str]) -> str:
    return _listed(f"{name}: {count}" for name, count in Counter(names).most_common())


def _figure(value: object, row: BatchRow, base: Ratio) -> object:
    if value is not None:
        return value
    return TOO_FEW if row.is_esg or base.value is None else NOT_ESG


_COUNT_COLUMNS = (
    *("claims", "flagged", "unsupported", "checkable", "sentences_read"),
    *("environmental", "social_capital", "human_capital", "governance", "page_count"),
)
_ESG_COLUMNS = ("esg_share", "cheap_talk", "opportunity_share", "shade")
_BATCH_COLUMNS = (
    *_DOCUMENT_COLUMNS,
    *("company_and_year", "claims_per_1000", *_ESG_COLUMNS, "top_goals", "findings", "reviews"),
    *(*_COUNT_COLUMNS, "pages_not_read", "model"),
)


def documents_csv(reports: Iterable[Report]) -> bytes:
    return csv_bytes(_BATCH_COLUMNS, map(_document_cells, reports))


def _document_cells(report: Report) -> list[object]:
    row, card = batch_row(report), report.scores.scorecard
    standing = filter(is_counted, report.claims)
    return [
        *(cell(report) for cell in _DOCUMENT_COLUMNS.values()),
        "edited" if row.edited else "guessed",
        TOO_FEW if row.claims_per_1000 is None else row.claims_per_1000,
        *(_figure(getattr(row, name), row, card.esg_share) for name in _ESG_COLUMNS),
        _listed(row.top_goals),
        _tally(finding.name for claim in standing for finding in claim.findings or ()),
        _tally(claim.review.status for claim in report.claims if claim.review),
        *(getattr(row, name) for name in _COUNT_COLUMNS),
        len(row.unread_pages),
        row.model,
    ]
