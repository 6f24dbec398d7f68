"""The JSON export."""

import msgspec

from greenlens.export.words import risk_note
from greenlens.records.report import Report
from greenlens.records.scorecard import SdgIndex


def report_json(report: Report, sdg_index: SdgIndex | None) -> bytes:
    """The whole report, with the words that go with its greenwashing risk and any SDG index among its scores."""
    scores = {"greenwashing_risk_note": risk_note(report), **msgspec.structs.asdict(report.scores)}
    if sdg_index:
        scores["sdg_index"] = sdg_index
    return msgspec.json.encode({**msgspec.structs.asdict(report), "scores": scores}) + b"\n"
