"""Routes for history: look-up, change, reviews, evidence, and the user's hold on their data."""

import base64
import binascii
import io
import tempfile
import time
from typing import Any

from flask import Blueprint, Response, request, send_file
from msgspec import Struct, json
from msgspec.structs import asdict, replace

from greenlens.errors import GreenlensError
from greenlens.export.graph import graph_zip
from greenlens.judge import RULES_VERSION
from greenlens.judge.compare import compare
from greenlens.records.claims import Review
from greenlens.records.history import Changes, Keepsake, Lookup
from greenlens.records.report import Report
from greenlens.server.services import services
from greenlens.server.wire import body, query, reply
from greenlens.store.archive import export_history, import_history
from greenlens.store.erasing import Scope
from greenlens.store.meaning import reindex

routes = Blueprint("history", __name__, url_prefix="/v1")

_PAGE_SIZE = 50
_INDEX_SECONDS = 2  # per request, so that the caller can show progress


class _Pause(Struct):
    paused: bool


class _Pair(Struct):
    before: str
    after: str


class _Keep(Struct):
    screenshot: str | None = None  # a data URL


def _model() -> str:
    return services().encoder.model.version


def _not_private(id: str, what: str) -> Report:
    report = services().report(id)
    if services().is_private(id):
        raise GreenlensError("forbidden", f"Nothing from a private window is stored, so {what} cannot be kept.")
    return report


@routes.get("/history")
def look_up() -> Response:
    lookup = query(Lookup)
    lookup = replace(lookup, limit=lookup.limit or _PAGE_SIZE)
    store = services().store
    if lookup.by == "words" or not lookup.q.strip():
        return reply(store.search(lookup))
    (meaning,) = services().private_encoder.embed([lookup.q])  # a search leaves nothing in the cache
    return reply(store.search_meaning(lookup, meaning, model=_model()))


@routes.post("/history/index")
def index_more() -> Response:
    deadline, left = time.monotonic() + _INDEX_SECONDS, 0
    for left in reindex(services().store, services().private_encoder.embed, model=_model()):  # noqa: B007
        if time.monotonic() > deadline:
            break
    return reply({"unindexed": left})


@routes.get("/history/usage")
def usage() -> Response:
    store = services().store
    return reply({**asdict(store.usage()), "outdated": store.outdated_pdfs(model=_model(), rules=RULES_VERSION)})


@routes.put("/history/paused")
def pause() -> Response:
    wanted = body(_Pause)
    services().store.pause(paused=wanted.paused)
    return reply(wanted)


@routes.get("/history/deletable")
def deletable() -> Response:
    return reply(services().store.would_delete(query(Scope)))


@routes.delete("/history")
def delete() -> Response:
    daemon = services()
    erased = daemon.store.delete(query(Scope))
    for job in daemon.jobs.all():  # the list of jobs would go on showing its name
        if job.saved_as and not daemon.store.holds(job.id):
            daemon.jobs.cancel(job)
    return reply(erased)


@routes.get("/history/sites")
def sites() -> Response:
    return reply({"sites": services().store.sites()})


@routes.get("/history/sites/<site>")
def site_view(site: str) -> Response:
    return reply(services().store.site(site))


@routes.get("/history/documents/<id>")
def document(id: str) -> Response:
    store = services().store
    versions, checks, keepsakes = store.record(id)
    return reply({"entry": store.entry(id), "versions": versions, "checks": checks, "keepsakes": keepsakes})


@routes.get("/history/documents/<id>/pdf")
def stored_pdf(id: str) -> Response:
    return Response(services().store.pdf(id), mimetype="application/pdf")


@routes.get("/history/screenshots/<id>")
def screenshot(id: str) -> Response:
    picture, media_type = services().store.screenshot(id)
    return Response(picture, mimetype=media_type)


@routes.get("/history/compare")
def compare_two() -> Response:
    pair, daemon = query(_Pair), services()
    before, after = daemon.report(pair.before), daemon.report(pair.after)
    gone = daemon.store.proven_gone(pair.before, pair.after)
    return reply(compare(before, after, daemon.private_encoder.embed, gone=gone))


@routes.get("/history/export")
def export_all() -> Response:
    # The file has no name in the folder, and the server closes it once it is sent.
    file: Any = tempfile.TemporaryFile(dir=services().home)  # noqa: SIM115
    try:
        export_history(services().store, file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return send_file(file, mimetype="application/zip", as_attachment=True, download_name="greenlens-history.zip")


@routes.post("/history/import")
def import_all() -> Response:
    return reply(import_history(services().store, io.BytesIO(request.get_data())))


@routes.get("/history/graph")
def graph() -> Response:
    return Response(graph_zip(services().store.latest_reports()), mimetype="application/zip")


@routes.get("/history/corrections")
def corrections() -> Response:
    return Response(json.Encoder().encode_lines(services().store.corrections()), mimetype="application/jsonl")


@routes.get("/reports/<id>/changes")
def changes(id: str) -> Response:
    if services().store.holds(id):
        return reply(services().store.changes(id))
    services().report(id)  # an unknown id is an error; one that is not saved has nothing to differ from
    return reply(Changes())


@routes.get("/reports/<id>/seen")
def seen(id: str) -> Response:
    report = services().report(id)
    return reply({"seen": {} if services().is_private(id) else services().store.sightings(report)})


@routes.post("/reports/<id>/keep")
def keep(id: str) -> Response:
    return reply(_keep(_not_private(id, "evidence"), _picture(body(_Keep).screenshot)), 201)


def _keep(report: Report, picture: bytes | None) -> Keepsake:
    daemon = services()
    if report.kind == "pdf":
        raise GreenlensError("bad-request", "History keeps a PDF's own file, which is its evidence.")
    visit = daemon.visits.get(report.id)
    if visit and not visit.save():
        raise GreenlensError("paused", "History is paused. Resume it to keep this page.")
    return daemon.store.keep(report, picture)


def _picture(data_url: str | None) -> bytes | None:
    try:
        return None if data_url is None else base64.b64decode(data_url.partition(",")[2], validate=True)
    except (binascii.Error, ValueError):
        raise GreenlensError("bad-request", "The screenshot is not a base64 data URL.") from None


@routes.put("/reports/<id>/reviews/<key>")
def put_review(id: str, key: str) -> Response:
    review = body(Review)
    services().store.review(_not_private(id, "a review"), key, review)
    return reply(review)


@routes.delete("/reports/<id>/reviews/<key>")
def delete_review(id: str, key: str) -> Response:
    services().store.review(_not_private(id, "a review"), key, None)
    return reply({})
