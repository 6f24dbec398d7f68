"""Site checks over HTTP. The daemon says what to fetch, and the caller brings each answer."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, cast

from flask import Blueprint, Response, current_app, request
from msgspec import Meta, Struct

from greenlens.crawl.check import SiteCheck
from greenlens.crawl.urls import required_url
from greenlens.errors import GreenlensError
from greenlens.records.claims import Region
from greenlens.records.site import DEFAULT_PAGES, MOST_PAGES, Outcome, Trade
from greenlens.server.services import services
from greenlens.server.wire import body, query, reply

MOST_CHECKS = 8

routes = Blueprint("sites", __name__, url_prefix="/v1")


class _Start(Struct, frozen=True):
    url: str
    pages: Annotated[int, Meta(ge=1, le=MOST_PAGES)] = DEFAULT_PAGES
    region: Region = "EU"
    private: bool = False


class _View(Struct, frozen=True):
    trade: Trade | None = None


class _Checks:
    """The checks used last, each behind a lock of its own."""

    def __init__(self) -> None:
        self._checks: OrderedDict[str, tuple[SiteCheck, threading.Lock]] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, check: SiteCheck) -> None:
        with self._lock:
            self._checks[check.id] = check, threading.Lock()
            if len(self._checks) > MOST_CHECKS:
                self._checks.popitem(last=False)

    @contextmanager
    def using(self, id: str) -> Iterator[SiteCheck]:
        with self._lock:
            if id not in self._checks:
                raise GreenlensError("not-found", "The daemon no longer holds this check. Check the site again.")
            self._checks.move_to_end(id)
            check, lock = self._checks[id]
        with lock:
            yield check

    def forget(self, id: str) -> None:
        with self._lock:
            self._checks.pop(id, None)


def _checks() -> _Checks:
    return cast(_Checks, current_app.extensions.setdefault("site-checks", _Checks()))


@routes.post("/site-checks")
def start_check() -> Response:
    start, parts = body(_Start), services()
    encoder, store = (parts.private_encoder, None) if start.private else (parts.encoder, parts.store)
    check = SiteCheck(required_url(start.url), encoder, store, pages=start.pages, region=start.region)
    _checks().add(check)
    return reply(check.progress(), 201)


@routes.post("/site-checks/<id>/answers")
def take_answer(id: str) -> Response:
    outcome, data = query(Outcome), request.get_data(cache=False)
    with _checks().using(id) as check:
        check.crawl.answer(outcome, data)
        return reply(check.progress())


@routes.get("/site-checks/<id>")
def show_check(id: str) -> Response:
    with _checks().using(id) as check:
        return reply(check.result(query(_View).trade))


@routes.delete("/site-checks/<id>")
def forget_check(id: str) -> Response:
    _checks().forget(id)
    return Response(status=204)
