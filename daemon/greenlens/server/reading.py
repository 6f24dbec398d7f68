"""The routes that take something to read, and those that give back its report and pages."""

from typing import Annotated
from urllib.parse import unquote

from flask import Blueprint, Response, request
from msgspec import Meta, Struct
from msgspec.structs import replace

from greenlens.errors import GreenlensError
from greenlens.files import Upload
from greenlens.read import pdf
from greenlens.records.claims import Region
from greenlens.server.jobs import Job
from greenlens.server.services import services
from greenlens.server.visits import Start, Update, Visit
from greenlens.server.wire import body, failure, query, reply

routes = Blueprint("reading", __name__, url_prefix="/v1")


class _JobOptions(Struct):
    name: str = ""
    url: str | None = None
    region: Region = "EU"
    private: bool = False
    again: bool = False
    batch: bool = False


class _Poll(Struct):
    after: Annotated[int, Meta(ge=0)] | None = None


class _Picture(Struct):
    width: int = 1200


@routes.post("/visits")
def start_visit() -> Response:
    with services().traffic.urgent():
        start = body(Start)
        visit = Visit(start, services().encoder, services().store)
        if start.follows:
            visit.carry(_visit(start.follows), start.carried)
        return _updated(visit, start)


@routes.post("/visits/<id>")
def update_visit(id: str) -> Response:
    with services().traffic.urgent():
        return _updated(_visit(id), body(Update))


def _visit(id: str) -> Visit:
    if not (visit := services().visits.get(id)):
        raise GreenlensError("not-found", "The daemon no longer holds this visit. Start another.")
    return visit


@routes.delete("/visits/<id>")
def end_visit(id: str) -> Response:
    services().visits.forget(id)
    return reply({})


def _updated(visit: Visit, update: Update) -> Response:
    report = visit.update(update).report
    services().visits.touch(visit)
    report = services().reviewed(report)
    return reply(
        {
            "id": visit.id,
            "saved_as": visit.saved_as,
            "save_error": visit.save_error and failure(visit.save_error),
            "report": replace(report, sentences=tuple(report.claims)),
        }
    )


@routes.post("/jobs")
def start_job() -> Response:
    options = query(_JobOptions)
    upload = Upload(request.get_data(cache=False), options.name, options.url or None, options.region, _password())
    return reply(
        services().jobs.submit(upload, private=options.private, again=options.again, batch=options.batch).summary()
    )


def _password() -> str | None:
    return unquote(request.headers.get("X-Greenlens-Password", "")) or None


@routes.get("/jobs")
def list_jobs() -> Response:
    return reply({"jobs": [job.summary() for job in services().jobs.all() if not job.private]})


@routes.get("/jobs/<id>")
def show_job(id: str) -> Response:
    job, after = _job(id), query(_Poll).after
    summary, analysis = job.summary(), job.analysis
    if after is not None:
        summary["claims"] = analysis.provisional_claims(after) if analysis else []
    return reply(summary)


@routes.delete("/jobs/<id>")
def cancel_job(id: str) -> Response:
    services().jobs.cancel(job := _job(id))
    return reply(job.summary())


def _job(id: str) -> Job:
    if not (job := services().jobs.get(id)):
        raise GreenlensError("not-found", "The daemon no longer holds this job. Send the file again.")
    return job


@routes.get("/reports/<id>")
def show_report(id: str) -> Response:
    return reply(services().report(id))


@routes.post("/reports/<id>/save")
def save_report(id: str) -> Response:
    if services().is_private(id):
        raise GreenlensError("forbidden", "Nothing from a private window is saved.")
    services().report(id)
    live = services().live(id)
    if isinstance(live, Visit):
        saved_as = live.save()
    else:
        saved_as = services().jobs.save(live, insist=True) if live else services().store.entry(id).id
    if saved_as is None:
        raise GreenlensError("paused", "History is paused. Resume it, then save again.")
    return reply({"saved_as": saved_as})


def requested_pdf(id: str) -> tuple[bytes, str | None]:
    data, password = services().pdf(id)
    return data, _password() or password


@routes.get("/reports/<id>/pages")
def list_pages(id: str) -> Response:
    return reply({"pages": pdf.page_sizes(*requested_pdf(id))})


@routes.get("/reports/<id>/pages/<int:n>/image")
def page_image(id: str, n: int) -> Response:
    picture, mimetype = pdf.render_page(*requested_pdf(id), n, query(_Picture).width)
    return Response(picture, mimetype=mimetype)


@routes.get("/reports/<id>/pages/<int:n>/text")
def page_text(id: str, n: int) -> Response:
    return reply({"lines": pdf.page_lines(*requested_pdf(id), n)})
