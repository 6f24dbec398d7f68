"""Routes that look into a report, correct its company and year, and hand it out as a file."""

import io
import threading
from collections.abc import Iterator, Sequence
from typing import Annotated

from flask import Blueprint, Response, current_app, send_file
from flask.blueprints import BlueprintSetupState
from msgspec import Meta, Struct
from msgspec.structs import replace

from greenlens import export
from greenlens.errors import GreenlensError
from greenlens.export.words import kept_note
from greenlens.judge import ranking
from greenlens.judge.batch import batch_row
from greenlens.judge.sdg_index import sdg_index
from greenlens.normalise import normalise
from greenlens.records.report import Report
from greenlens.records.scorecard import EsgType, Hit, Identity, SdgIndex, Sentiment
from greenlens.server.reading import requested_pdf
from greenlens.server.services import services
from greenlens.server.wire import body, query, reply

routes = Blueprint("reports", __name__, url_prefix="/v1")

Limit = Annotated[int, Meta(ge=1)]
QUERY_CHARACTERS = 2_000
BATCH_DOCUMENTS = 10_000
_REMEMBERED_INDEXES = 8


class RankingQuery(Struct):
    type: EsgType
    sentiment: Sentiment
    limit: Limit = 50


class SearchQuery(Struct):
    q: Annotated[str, Meta(max_length=QUERY_CHARACTERS)]
    limit: Limit = 20


class ExportQuery(Struct):
    format: str
    sdg: bool = False


class IdentityEdit(Struct):
    company: Annotated[str, Meta(max_length=200)] | None
    year: Annotated[int, Meta(ge=1900, le=2100)] | None


class Batch(Struct):
    ids: Annotated[list[str], Meta(max_length=BATCH_DOCUMENTS)]


class SdgIndexes:
    """The last few indexes, in memory, so that an export need not wait for one that the view has just shown."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], SdgIndex] = {}
        self._working = threading.Lock()  # one fills the cores, and a second click should wait for the first's answer

    def of(self, report: Report) -> SdgIndex:
        key = report.id, report.content_hash
        if known := self._known.get(key):
            return known
        with self._working:
            index = self._known.get(key) or self._work_out(report)
            if not services().is_private(report.id):
                self._known = dict([*self._known.items(), (key, index)][-_REMEMBERED_INDEXES:])
        return index

    @staticmethod
    def _work_out(report: Report) -> SdgIndex:
        index = sdg_index(report.sentences, services().private_encoder, checkpoint=services().traffic.give_way)
        if kept := kept_note(report):
            return replace(index, rule=f"{index.rule} {kept} Check the page again for an index of all of it.")
        return index


@routes.record_once
def _start(state: BlueprintSetupState) -> None:
    state.app.extensions["sdg-indexes"] = SdgIndexes()


def _sdg_index(report: Report) -> SdgIndex:
    indexes: SdgIndexes = current_app.extensions["sdg-indexes"]
    return indexes.of(report)


def _first(hits: Sequence[Hit], limit: int) -> Response:
    return reply({"hits": hits[:limit], "total": len(hits)})


def _download(content: bytes, name: str, mimetype: str) -> Response:
    return send_file(io.BytesIO(content), mimetype, as_attachment=True, download_name=name)


@routes.get("/reports/<id>/ranking")
def rank(id: str) -> Response:
    asked = query(RankingQuery)
    return _first(ranking.rank_evidence(services().report(id).sentences, asked.type, asked.sentiment), asked.limit)


@routes.get("/reports/<id>/search")
def search(id: str) -> Response:
    asked, report = query(SearchQuery), services().report(id)
    if not (words := normalise(asked.q)):
        return _first([], asked.limit)
    [meaning] = services().private_encoder.embed([words])
    return _first(ranking.search(report.sentences, services().embeddings(report), words, meaning), asked.limit)


@routes.get("/reports/<id>/sdg-index")
def show_sdg_index(id: str) -> Response:
    return reply(_sdg_index(services().report(id)))


@routes.put("/reports/<id>/identity")
def edit_identity(id: str) -> Response:
    edit, report = body(IdentityEdit), services().report(id)
    if services().is_private(id):
        raise GreenlensError("forbidden", "Nothing is kept of private reading, so an edit cannot be saved.")
    try:
        services().store.set_identity(report, Identity(normalise(edit.company or "") or None, edit.year, edited=True))
    except GreenlensError as error:
        if error.code == "not-found":
            raise GreenlensError("forbidden", "This document is not in history. Save it, then edit it.") from error
        raise
    return reply(batch_row(services().report(id)))


@routes.get("/reports/<id>/export")
def export_report(id: str) -> Response:
    asked, report = query(ExportQuery), services().report(id)
    pdf, password = requested_pdf(id) if asked.format == report.kind == "pdf" else (None, None)
    index = _sdg_index(report) if asked.sdg and asked.format in ("html", "json") else None
    content = export.export(report, asked.format, pdf=pdf, password=password, sdg_index=index)
    return _download(content, export.file_name(report, asked.format), export.FORMATS[asked.format].mimetype)


@routes.post("/batch")
def batch_table() -> Response:
    missing: list[str] = []
    rows = [batch_row(report) for report in _available(body(Batch).ids, missing)]
    return reply({"rows": rows, "missing": missing})


@routes.post("/batch/csv")
def batch_file() -> Response:
    """Unlike the table, this fails on a missing document: a file has no place to say that it is short of one."""
    reports = map(services().report, body(Batch).ids)
    return _download(export.batch_csv(reports), "greenlens-reports.csv", "text/csv")


def _available(ids: Sequence[str], missing: list[str]) -> Iterator[Report]:
    for id in ids:
        try:
            yield services().report(id)
        except GreenlensError as error:
            if error.code not in ("not-found", "unfinished"):
                raise
            missing.append(id)
