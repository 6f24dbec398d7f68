"""Running the app on loopback, once for each data folder."""

import errno
import json
import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import waitress
from filelock import FileLock, Timeout
from flask import Flask
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from greenlens import limits
from greenlens.errors import GreenlensError
from greenlens.pairing import paired_port


@contextmanager
def claim(home: Path, port: int) -> Iterator[socket.socket]:
    """Take the data folder and the port, or say who has them."""
    try:
        lock = FileLock(home / "daemon.lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise GreenlensError("running", f"greenlens is already running, on port {paired_port(home)}.") from None
    with lock:
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            cause = "another program has it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
            raise GreenlensError("port", f"Port {port} cannot be used: {cause}. Choose another with --port.") from None
        with listener:
            yield listener


class _TooLarge:
    def to_response(self, _ident: object) -> tuple[str, list[tuple[str, str]], bytes]:
        message = (
            f"The file is over the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB. Split it into smaller ones."
        )
        content = json.dumps({"error": {"code": "too-large", "message": message}}).encode()
        return "413 Content Too Large", [("Content-Type", "application/json")], content


class _Refusal(ErrorTask):  # type: ignore[misc]
    """waitress refuses an oversized upload from its header alone. This puts that in our words."""

    def execute(self) -> None:
        if isinstance(self.request.error, RequestEntityTooLarge):
            self.request.error = _TooLarge()
        super().execute()


class _Channel(HTTPChannel):  # type: ignore[misc]
    error_task_class = _Refusal


def run(app: Flask, listener: socket.socket) -> None:
    """Serve until interrupted."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # twenty tabs at once is no cause for a warning
    server = waitress.create_server(
        app,
        sockets=[listener],
        threads=8,
        ident="greenlens",
        max_request_body_size=limits.FILE_BYTES + 1,
        recv_bytes=1 << 18,
        # Past these sizes waitress would put a request or an answer in a temporary file.
        inbuf_overflow=sys.maxsize,
        outbuf_overflow=sys.maxsize,
    )
    server.channel_class = _Channel
    server.run()
