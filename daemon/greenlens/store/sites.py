"""A site's pages, and its risk over time."""

import sqlite3
from itertools import groupby

from greenlens.judge.risk import greenwashing_risk
from greenlens.records.history import SitePoint, SiteSummary, SiteView
from greenlens.records.report import Sentence
from greenlens.store import documents, reviews
from greenlens.store.addresses import named_site, on_site

_POINTS = 60  # each is scored from all of the site's claims, so a longer record is thinned evenly


def summaries(db: sqlite3.Connection) -> list[SiteSummary]:
    rows = db.execute(
        """SELECT site, count(DISTINCT address), max(last_read_at) FROM documents
        WHERE site NOT NULL GROUP BY site ORDER BY 3 DESC"""
    )
    return [SiteSummary(*row) for row in rows]


def _claims(db: sqlite3.Connection, number: int) -> list[Sentence]:
    return reviews.apply(db, documents.read_report(db, number)).claims


def view(db: sqlite3.Connection, name: str) -> SiteView:
    site = named_site(name)
    rows = db.execute(
        f"""SELECT read_at, address, number FROM documents
        WHERE {on_site("site")} AND kind NOT IN ('selection', 'draft') ORDER BY read_at, number""",
        {"site": site},
    ).fetchall()
    days = [list(day) for _, day in groupby(rows, key=lambda row: row[0][: len("2026-01-31")])]
    step = len(days) // _POINTS + 1
    latest: dict[str, int] = {}
    claims: dict[int, list[Sentence]] = {}
    timeline = []
    for place, day in enumerate(days, start=1):
        latest.update((address, number) for _, address, number in day)
        if (len(days) - place) % step == 0:
            claims = {n: claims[n] if n in claims else _claims(db, n) for n in latest.values()}
            standing = [claim for page in claims.values() for claim in page]
            timeline.append(SitePoint(day[-1][0], greenwashing_risk(standing)[0], len(latest), len(standing)))
    pages = sorted((documents.read_entry(db, n) for n in latest.values()), key=lambda e: e.last_read_at, reverse=True)
    return SiteView(site, tuple(pages), tuple(timeline))
