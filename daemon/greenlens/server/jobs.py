"""Files, read one at a time in the background, with progress, partial results and cancel."""

import ctypes
import logging
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Literal

from msgspec.structs import replace

from greenlens import intake, limits
from greenlens.errors import GreenlensError
from greenlens.files import Upload, analyse_source, begin
from greenlens.infer.encoder import Encoder
from greenlens.pipeline import Analysed, Analysis, new_id
from greenlens.records.report import Report
from greenlens.server.traffic import Traffic
from greenlens.server.wire import failure
from greenlens.store import Store

State = Literal["queued", "running", "done", "failed", "cancelled"]

MOST_LISTED = 1000
MOST_UNSAVED = 50  # results that exist only here: private, protected by a password, or read while history is paused


def _return_memory() -> None:
    """glibc keeps what a long report freed unless it is asked to hand it back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class Job:
    def __init__(self, upload: Upload, *, private: bool, batch: bool) -> None:
        self.id = new_id()
        self.upload = upload
        self.private = private
        self.batch = batch  # nobody is waiting for it, so others go first
        self.state: State = "queued"
        self.title = upload.name
        self.kind: str | None = None
        self.pages_done = 0
        self.page_count: int | None = None
        self.saved_as: str | None = None
        self.error: GreenlensError | None = None
        self.save_error: GreenlensError | None = None
        self.analysis: Analysis | None = None  # while it runs
        self.result: Analysed | None = None  # until history has it

    @property
    def unfinished(self) -> bool:
        return self.state in ("queued", "running")

    def summary(self) -> dict[str, object]:
        return {
            "state": self.state,  # first, so that the rest is never older
            "id": self.id,
            "name": self.upload.name,
            "url": self.upload.url,
            "title": self.title,
            "kind": self.kind,
            "pages_done": self.pages_done,
            "page_count": self.page_count,
            "saved_as": self.saved_as,
            "error": self.error and failure(self.error),
            "save_error": self.save_error and failure(self.save_error),
        }

    def end(self, report: Report) -> None:
        self.title, self.kind, self.page_count = report.title, report.kind, report.page_count
        self.pages_done, self.analysis = report.page_count or 0, None
        self.state = "done"

    def release(self) -> None:
        self.upload = replace(self.upload, data=b"", password=None)
        self.analysis = self.result = None


class Jobs:
    def __init__(self, encoder: Encoder, store: Store, traffic: Traffic) -> None:
        self._encoder = encoder
        self._store = store
        self._traffic = traffic
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._runner = ThreadPoolExecutor(1, thread_name_prefix="job")

    def get(self, id: str) -> Job | None:
        return self._jobs.get(id)

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def submit(self, upload: Upload, *, private: bool, again: bool, batch: bool) -> Job:
        job = Job(upload, private=private, batch=batch)
        model = self._encoder.model.version
        if not private and not again and (known := intake.recall(upload, self._store, model=model, id=job.id)):
            job.saved_as = self._store.entry(job.id).id
            job.end(known)
            job.release()
        self._admit(job)
        self._runner.submit(self._run_next)
        return job

    def cancel(self, job: Job) -> None:
        """Stop a job, or forget one that has ended."""
        with self._lock:
            if job.unfinished:
                job.state = "cancelled"
            else:
                self._jobs.pop(job.id, None)
            job.release()

    def save(self, job: Job, *, insist: bool = False) -> str | None:
        if job.result:
            job.saved_as = intake.keep(self._store, job.result, job.upload.data, insist=insist)
            if job.saved_as and job.upload.password is None:  # else its pages stay viewable until the job is forgotten
                job.release()
        return job.saved_as

    def close(self) -> None:
        for job in self.all():
            self.cancel(job)
        self._runner.shutdown()

    def _admit(self, job: Job) -> None:
        with self._lock:
            ended = [each for each in self._jobs.values() if not each.unfinished]
            for old in (*ended[:-MOST_LISTED], *[each for each in ended if each.result][:-MOST_UNSAVED]):
                self._jobs.pop(old.id, None)
            if (
                sum(len(each.upload.data) for each in (*self._jobs.values(), job) if each.unfinished)
                > limits.QUEUED_BYTES
            ):
                raise GreenlensError("busy", "The queue is full. Add this file again when some others are done.")
            self._jobs[job.id] = job

    def _run_next(self) -> None:
        with self._lock:
            queued = (job for job in self._jobs.values() if job.state == "queued")
            if not (job := min(queued, key=lambda job: job.batch, default=None)):
                return
            job.state, upload = "running", job.upload
        self._run(job, upload)
        del upload
        _return_memory()

    def _run(self, job: Job, upload: Upload) -> None:
        def checkpoint() -> None:
            self._traffic.give_way()
            if job.state == "cancelled":
                raise CancelledError

        def progress(pages_done: int) -> None:
            job.pages_done = pages_done
            checkpoint()

        try:
            encoder = Encoder(self._encoder.model) if job.private else self._encoder
            source, analysis = begin(upload, encoder, id=job.id, checkpoint=checkpoint)
            job.title, job.kind, job.page_count = analysis.origin.title, source.kind, source.page_count
            job.analysis = analysis
            result = analyse_source(source, analysis, progress=progress)
            checkpoint()
            self._finish(job, result, keep=not job.private and not source.needed_password)
        except CancelledError:
            job.release()
        except GreenlensError as error:
            self._fail(job, error)
        except Exception:  # a fault of ours must not leave the job running for ever
            logging.getLogger(__name__).exception("A job failed")
            self._fail(
                job, GreenlensError("internal", "greenlens failed on this file. The daemon's output has details.")
            )

    def _finish(self, job: Job, result: Analysed, *, keep: bool) -> None:
        job.result = result
        if keep:
            try:
                self.save(job)
            except GreenlensError as error:  # the reader still gets the result
                job.save_error = error
        job.end(result.report)

    def _fail(self, job: Job, error: GreenlensError) -> None:
        job.error = GreenlensError(error.code, error.message)  # without the traceback, which holds the file
        job.state = "failed"
        job.release()
