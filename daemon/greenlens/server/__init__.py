"""The daemon's HTTP interface."""

from flask import Blueprint, Flask, Response
from werkzeug.exceptions import HTTPException, SecurityError

from greenlens import __version__, limits
from greenlens.errors import GreenlensError
from greenlens.judge import RULES_VERSION
from greenlens.read.pdf import tesseract_path
from greenlens.server import history, reading, reports, sites
from greenlens.server.guard import guard
from greenlens.server.services import Services, services
from greenlens.server.wire import failure, reply

PROTOCOL = 1  # goes up when an extension of another version would misread an answer

_CODES = {404: "not-found", 413: "too-large", 500: "internal"}

routes = Blueprint("daemon", __name__, url_prefix="/v1")


@routes.get("/health")
def health() -> Response:
    return reply({"name": "greenlens", "version": __version__, "protocol": PROTOCOL})


@routes.get("/status")
def status() -> Response:
    model = services().encoder.model
    return reply(
        {
            "model": model.version,
            "rules": RULES_VERSION,
            "languages": model.languages,
            "tesseract": tesseract_path() is not None,
            "home": str(services().home),
        }
    )


def create_app(parts: Services, token: str) -> Flask:
    app = Flask("greenlens", static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = limits.FILE_BYTES
    app.extensions["greenlens"] = parts
    guard(app, token)
    for blueprint in (routes, reading.routes, reports.routes, history.routes, sites.routes):
        app.register_blueprint(blueprint)
    app.register_error_handler(GreenlensError, _explain)
    app.register_error_handler(HTTPException, _explain_refusal)
    return app


def _explain(error: GreenlensError) -> Response:
    return reply({"error": failure(error)}, error.status)


def _explain_refusal(error: HTTPException) -> Response:
    code = "forbidden" if isinstance(error, SecurityError) else _CODES.get(error.code or 500, "bad-request")
    return reply({"error": {"code": code, "message": error.description}}, error.code or 500)
