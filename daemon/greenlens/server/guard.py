"""Who may call: a holder of the token, on loopback, and never a web page."""

import hmac
import re

from flask import Flask, Response, request
from flask_cors import CORS

from greenlens.errors import GreenlensError

_EXTENSION_ORIGIN = re.compile(r"(?:chrome|moz)-extension://[a-z0-9-]+\Z")


def guard(app: Flask, token: str) -> None:
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]  # against DNS rebinding
    CORS(app, origins=[_EXTENSION_ORIGIN], expose_headers=["Content-Disposition"], always_send=False, max_age=600)
    expected = f"Bearer {token}".encode()

    @app.before_request
    def check_caller() -> None:
        if request.origin is not None and not _EXTENSION_ORIGIN.match(request.origin):
            raise GreenlensError("forbidden", "Web pages may not call greenlens.")
        _ = request.host  # raises for a host that is not trusted
        if request.endpoint == "daemon.health" or request.method == "OPTIONS":
            return
        if not hmac.compare_digest(request.headers.get("Authorization", "").encode(), expected):
            raise GreenlensError("unauthorised", "The token is missing or wrong. `greenlens pair` prints it.")

    @app.after_request
    def keep_private(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response
