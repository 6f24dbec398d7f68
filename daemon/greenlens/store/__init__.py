"""History: what was read, in SQLite and a folder of files. Callers decide whether to save; this decides what is kept.

Importing it loads neither numpy nor the model, so that a look-up by words starts at once.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from greenlens.errors import GreenlensError
from greenlens.records.claims import Review
from greenlens.records.history import (
    Changes,
    Check,
    Entry,
    Found,
    Keepsake,
    Lookup,
    Seen,
    SiteSummary,
    SiteView,
    Trace,
    Usage,
)
from greenlens.records.report import Report
from greenlens.records.scorecard import Identity
from greenlens.store import documents, erasing, keeping, keepsakes, reviews, search, versions
from greenlens.store.database import Database, has_flag, set_flag
from greenlens.store.erasing import Erased, Scope
from greenlens.store.files import Files, named_files

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Embeddings = NDArray[np.float32]


class Store:
    """Safe from any thread, and beside other processes. Wherever an id is asked for, that of any check will do."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.files = Files(home)
        self._database = Database(home / "history.db")
        self._recovered = False

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        self._recover()
        with self._database.reading() as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that covers the stored files too."""
        self._recover()
        try:
            with self._database.writing() as db:
                yield db
        finally:
            with suppress(GreenlensError):  # the markers stay, so the next write or start settles them
                self._settle()

    def _settle(self) -> None:
        if self.files.unsettled():
            with self._database.writing() as db:
                self.files.settle(db)

    def _scrub(self) -> None:
        self._settle()
        with self._database.connected() as db:
            if has_flag(db, erasing.UNSCRUBBED):
                erasing.scrub(db)

    def _recover(self) -> None:
        """Finish what a crash or a full disk cut short. If that fails again, history can still be read."""
        if not self._recovered:
            self._recovered = True
            with suppress(GreenlensError):
                self._scrub()

    # Saving

    def save(
        self,
        report: Report,
        embeddings: Embeddings,
        *,
        pdf: bytes | None = None,
        live: bool = False,
        insist: bool = False,
    ) -> str | None:
        """Record a check, and return the id of its version. Saving the same `report.id` again updates that check.

        `embeddings` has a row for each of `report.sentences`, and `live` says that a browser tab was read.
        The answer is None if history does not admit the check: see `keeping.admits`.
        """
        from greenlens.store.meaning import pack

        kept = keeping.kept_part(report)
        rows = {sentence.index: row for row, sentence in enumerate(report.sentences)}
        vectors = pack(embeddings[[rows[sentence.index] for sentence in kept.sentences]], kept.sentences, report.model)
        with self.writing() as db:
            if not keeping.admits(db, report.id, insist=insist):
                return None
            number = documents.locate(db, report.id)
            # A PDF does not grow, and a page that came out of history is only a part of what was read.
            if number is None or (report.kind != "pdf" and len(report.sentences) == report.sentence_count):
                file = None if pdf is None else self.files.add(pdf)
                number = versions.record(db, report, documents.Version(kept, Trace(()), vectors, file), live=live)
            return documents.read_entry(db, number).id

    def see_again(self, report: Report, *, insist: bool = False) -> str | None:
        """As `save`, for a result from `known_pdf` with a fresh id, time and URL. It reuses the file and embeddings."""
        with self.writing() as db:
            known = documents.scored_pdf(db, report.content_hash, report.model, report.rules, report.region)
            if known is None or not keeping.admits(db, report.id, insist=insist):  # None: deleted meanwhile
                return None
            kept = documents.Version(report, Trace(()), documents.read_vectors(db, known), report.content_hash)
            return documents.read_entry(db, versions.record(db, report, kept, live=False)).id

    def carry_refusal(self, old_id: str, new_id: str) -> None:
        """A tab goes on under a new id. If its check was deleted or met a pause, the new one stays out too."""
        with self.writing() as db:
            db.execute("INSERT OR IGNORE INTO refused SELECT ? FROM refused WHERE id = ?", (new_id, old_id))

    def keep(self, report: Report, screenshot: bytes | None) -> Keepsake:
        """Keep the full text of a check that is in history, and a screenshot, as the user's own record."""
        if len(report.sentences) < report.sentence_count:
            raise GreenlensError("not-live", "History holds only part of this page. Check it again, then keep it.")
        with self.writing() as db:
            documents.require(db, report.id)
            keepsake = keepsakes.make(self.files, report, screenshot)
            keepsakes.write(db, keepsake)
            return keepsake

    # One document

    def report(self, id: str) -> Report:
        with self.reading() as db:
            return documents.read_report(db, documents.require(db, id))

    def entry(self, id: str) -> Entry:
        with self.reading() as db:
            return documents.read_entry(db, documents.require(db, id))

    def holds(self, id: str) -> bool:
        with self.reading() as db:
            return documents.locate(db, id) is not None

    def pdf(self, id: str) -> bytes:
        with self.reading() as db:
            file = documents.read_file_name(db, documents.require(db, id))
            if file is None:
                raise GreenlensError("not-found", "That document is not a PDF.")
            return self.files.read(file)

    def known_pdf(self, content_hash: str, *, model: str, rules: str, region: str) -> Report | None:
        """The saved result of this very file, if it was scored as it would be now."""
        with self.reading() as db:
            number = documents.scored_pdf(db, content_hash, model, rules, region)
            return None if number is None else documents.read_report(db, number)

    def record(self, id: str) -> tuple[list[Entry], list[Check], list[Keepsake]]:
        """All versions of the document, oldest first, and this one's checks and evidence."""
        with self.reading() as db:
            number = documents.require(db, id)
            entries = [documents.read_entry(db, each) for each in documents.versions_of(db, number)]
            return entries, documents.read_checks(db, number), keepsakes.of_version(db, number)

    def screenshot(self, keepsake_id: str) -> tuple[bytes, str]:
        with self.reading() as db:
            return keepsakes.screenshot(db, self.files, keepsake_id)

    def changes(self, id: str) -> Changes:
        with self.reading() as db:
            return versions.changes(db, id)

    def proven_gone(self, before: str, after: str) -> frozenset[bytes] | None:
        with self.reading() as db:
            first, second = documents.locate(db, before), documents.locate(db, after)
            return versions.proven_gone(db, first, second) if first and second else None

    def sightings(self, report: Report) -> dict[int, Seen]:
        with self.reading() as db:
            return versions.sightings(db, report)

    # Reviews

    def reviewed(self, report: Report) -> Report:
        with self.reading() as db:
            return reviews.apply(db, report)

    def review(self, report: Report, key: str, review: Review | None) -> None:
        with self.writing() as db:
            if review is None:
                reviews.remove(db, report, key)
            else:
                reviews.put(db, report, key, review)
            reviews.recount(db, report)

    def set_identity(self, report: Report, identity: Identity) -> None:
        """Correct the company and year of a document in history."""
        with self.writing() as db:
            documents.require(db, report.id)
            reviews.put_identity(db, report, identity)

    def corrections(self) -> list[dict[str, str | bool]]:
        with self.reading() as db:
            return reviews.corrections(db)

    # Look-up

    def search(self, lookup: Lookup) -> Found:
        with self.reading() as db:
            return search.by_words(db, lookup)

    def search_meaning(self, lookup: Lookup, query: Embeddings, *, model: str) -> Found:
        from greenlens.store.meaning import by_meaning

        with self.reading() as db:
            return by_meaning(db, lookup, query, model)

    def latest_reports(self) -> Iterator[Report]:
        """The newest version of every document."""
        with self.reading() as db:
            rows = db.execute("SELECT address, number FROM documents ORDER BY read_at, number")
            for number in dict(rows.fetchall()).values():
                yield reviews.apply(db, documents.read_report(db, number))

    def outdated_pdfs(self, *, model: str, rules: str) -> list[Entry]:
        """Stored PDFs that this model and these rules have not scored."""
        with self.reading() as db:
            rows = db.execute(
                """SELECT max(number) FROM documents WHERE file NOT NULL GROUP BY address, file
                HAVING NOT max(model = ? AND rules = ?) ORDER BY 1""",
                (model, rules),
            )
            return [documents.read_entry(db, number) for (number,) in rows.fetchall()]

    def sites(self) -> list[SiteSummary]:
        from greenlens.store import sites

        with self.reading() as db:
            return sites.summaries(db)

    def site(self, name: str) -> SiteView:
        from greenlens.store import sites

        with self.reading() as db:
            return sites.view(db, name)

    # The whole of it

    def pause(self, *, paused: bool) -> None:
        with self.writing() as db:
            set_flag(db, keeping.PAUSED, on=paused)

    def usage(self) -> Usage:
        with self.reading() as db:
            counts = db.execute(
                """SELECT count(*), count(file), (SELECT count(*) FROM keepsakes), (SELECT count(*) FROM reviews)
                FROM documents"""
            ).fetchone()
            (size,) = db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
            size += sum(path.stat().st_size for path in self.files.stored())
            return Usage(counts[0], counts[1], counts[2], counts[3], size, has_flag(db, keeping.PAUSED))

    def check(self) -> Usage:
        """Read the whole file, and raise if any of it is damaged or a stored file is missing."""
        with self.reading() as db:
            (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise self._database.damaged(" ".join(verdict.split()))
            if missing := set(named_files(db)) - {path.name for path in self.files.stored()}:
                raise GreenlensError("damaged-history", f"{len(missing)} files are missing from {self.files.folder}.")
        return self.usage()

    def would_delete(self, scope: Scope) -> Erased:
        with self.reading() as db:
            return erasing.count(db, erasing.doomed_checks(db, scope))

    def delete(self, scope: Scope) -> Erased:
        from greenlens.infer.cache import Cache

        with self.writing() as db, Cache(self.home) as cache:
            doomed = erasing.doomed_checks(db, scope)
            erased = erasing.count(db, doomed)
            # The cache goes first: after the commit, nothing says which of its rows were this document's.
            if scope.everything:
                cache.clear()
            else:
                cache.forget(erasing.fingerprints(db, list(doomed)))
            erasing.erase(db, self.files, scope, doomed)
        try:
            self._scrub()
        except GreenlensError as error:
            self._recovered = False
            message = f"It is deleted, but traces stay on disk until history is next opened. {error}"
            raise GreenlensError(error.code, message) from error
        return erased
