"""What every route works with."""

from contextlib import suppress
from pathlib import Path
from typing import cast

from flask import current_app

from greenlens.errors import GreenlensError
from greenlens.infer.cache import Cache
from greenlens.infer.encoder import Encoder
from greenlens.infer.heads import Floats
from greenlens.infer.model import Model
from greenlens.pipeline import Analysed
from greenlens.records.report import Report
from greenlens.server.jobs import Job, Jobs
from greenlens.server.traffic import Traffic
from greenlens.server.visits import Visit, Visits
from greenlens.store import Store


class Services:
    def __init__(self, home: Path, model: Model) -> None:
        self.home = home
        self.store = Store(home)
        self._cache = Cache(home)
        self.encoder = Encoder(model, self._cache)
        self.private_encoder = Encoder(model)
        self.traffic = Traffic()
        self.visits = Visits()
        self.jobs = Jobs(self.encoder, self.store, self.traffic)

    def close(self) -> None:
        self.jobs.close()
        self.store.close()
        self._cache.close()

    def live(self, id: str) -> Visit | Job | None:
        return self.visits.get(id) or self.jobs.get(id)

    def is_private(self, id: str) -> bool:
        return (live := self.live(id)) is not None and live.private

    def report(self, id: str) -> Report:
        """The report of a visit, a job or a document in history."""
        if result := self._result(id):
            return self.reviewed(result.report)
        if (job := self.jobs.get(id)) and job.unfinished:
            raise GreenlensError("unfinished", "This file is still being read.")
        return self.reviewed(self.store.report(id))

    def reviewed(self, report: Report) -> Report:
        if not self.is_private(report.id):
            with suppress(GreenlensError):  # a history that cannot be read must not hide a fresh result
                return self.store.reviewed(report)
        return report

    def pdf(self, id: str) -> tuple[bytes, str | None]:
        """A PDF's bytes and its password."""
        if (job := self.jobs.get(id)) and (upload := job.upload).data:
            return upload.data, upload.password
        return self.store.pdf(id), None

    def embeddings(self, report: Report) -> Floats:
        """A row for each of `report.sentences`."""
        result = self._result(report.id)
        if result and result.report.content_hash == report.content_hash:
            return result.embeddings[[sentence.index for sentence in report.sentences]]
        return self.encoder.embed([sentence.text for sentence in report.sentences])

    def _result(self, id: str) -> Analysed | None:
        return live.result if (live := self.live(id)) else None


def services() -> Services:
    return cast(Services, current_app.extensions["greenlens"])
