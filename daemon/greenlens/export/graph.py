"""Documents and the goals that they speak of, as CSV files for Neo4j's import."""

import io
from collections.abc import Iterable
from zipfile import ZIP_DEFLATED, ZipFile

from greenlens.export.spreadsheet import csv_bytes
from greenlens.judge.names import GOALS
from greenlens.records.report import Report

_DOCUMENT = ("id:ID(Document)", "title", "url", "kind", "company", "year:int", "readAt:datetime")
_EDGE = (":START_ID(Document)", ":END_ID(Goal)", "weight:float", "sentences:int", ":TYPE")


def graph_files(reports: Iterable[Report]) -> dict[str, bytes]:
    """An edge's weight is the goal's share of all the document's mentions of goals, so a document's sum to 1."""
    documents, edges = [], []
    for report in reports:
        card = report.scores.scorecard
        title = " ".join(report.title.split())  # the importer refuses a line break in a field by default
        about = (report.id, title, report.url, report.kind, card.identity.company, card.identity.year, report.read_at)
        documents.append((*about, report.scores.greenwashing_risk, "Document"))
        mentions = sum(len(goal.indexes) for goal in card.goals)
        edges += [
            (report.id, goal.goal, round(len(goal.indexes) / mentions, 4), len(goal.indexes), "ASSOCIATED_WITH")
            for goal in card.goals
        ]
    goals = [(number, name, "Goal") for number, name in GOALS.items()]
    return {
        "documents.csv": csv_bytes((*_DOCUMENT, "greenwashingRisk:int", ":LABEL"), documents, bom=False),
        "goals.csv": csv_bytes(("code:ID(Goal)", "title", ":LABEL"), goals, bom=False),
        "associated_with.csv": csv_bytes(_EDGE, edges, bom=False),
    }


def graph_zip(reports: Iterable[Report]) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in graph_files(reports).items():
            archive.writestr(name, content)
    return packed.getvalue()
