"""The parent's handle on a worker process. PDFium never runs in the parent, so no file can take the parent down."""

import atexit
import os
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from typing import IO, TypeVar, cast

from msgspec import Raw, msgpack

from greenlens.errors import GreenlensError
from greenlens.read.pdf.messages import EXIT_TOO_BIG, EXIT_TOO_SLOW, Opened, Request, read_frame, write_frame

T = TypeVar("T")

IDLE_SECONDS = 20.0
WORKER = ("-m", "greenlens.read.pdf.worker")

_CAUSES = {EXIT_TOO_SLOW: "took too long to read", EXIT_TOO_BIG: "needed too much memory"}
_workers: "weakref.WeakSet[Worker]" = weakref.WeakSet()


class WorkerDiedError(GreenlensError):
    def __init__(self, status: int) -> None:
        cause = _CAUSES.get(status, "crashed the PDF reader")
        super().__init__("damaged-pdf", f"This PDF {cause}. Open it in a PDF viewer, save a copy and try that.")
        self.too_slow = status == EXIT_TOO_SLOW


class Worker:
    """One process that holds one open file. It starts when it is needed, and ends when it is left idle."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._ended = threading.Event()
        self._file: tuple[int, Opened] | None = None
        self._used = 0.0
        _workers.add(self)

    def open(self, data: bytes, password: str | None) -> Opened:
        key = hash((data, password))  # bytes remember their hash, so a file is not read again for each page
        with self._lock:
            if self._file is None or self._file[0] != key:
                self._file = None
                self._file = key, self._exchange(Request("open", password=password), Opened, data)
            return self._file[1]

    def ask(self, data: bytes, password: str | None, request: Request, answer: type[T]) -> T:
        with self._lock:
            try:
                self.open(data, password)
                return self._exchange(request, answer)
            except WorkerDiedError as death:
                if death.too_slow:
                    raise
            # What earlier pages left in memory, or a kill from outside, may be to blame: try once more, afresh.
            self.open(data, password)
            return self._exchange(request, answer)

    def close_file(self) -> None:
        with self._lock, suppress(WorkerDiedError):
            if self._file is not None:
                self._file = None
                self._exchange(Request("close"), bool)

    def stop(self) -> None:
        process, self._process, self._file = self._process, None, None
        self._ended.set()
        if process is not None:
            with suppress(OSError), process:
                process.kill()

    def _exchange(self, request: Request, answer: type[T], attachment: bytes | None = None) -> T:
        process = self._running() if request.action == "open" or self._process is None else self._process
        requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        try:
            write_frame(requests, msgpack.encode(request))
            if attachment is not None:
                write_frame(requests, attachment)
            error, value = msgpack.decode(read_frame(replies), type=tuple[tuple[str, str] | None, Raw])
        except (EOFError, OSError, ValueError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=5)
            self.stop()
            raise WorkerDiedError(process.returncode) from None
        except BaseException:  # after Ctrl-C, half a reply may be left in the pipe
            self.stop()
            raise
        finally:
            self._used = time.monotonic()
        if error is not None:
            raise GreenlensError(*error)
        return msgpack.decode(value, type=answer)

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = subprocess.Popen(
                # -P: a module in the user's current folder must not shadow one of ours.
                [sys.executable, "-P", *WORKER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # numpy and Tesseract would each start a thread per core, in the model's way.
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._ended = threading.Event()
            threading.Thread(target=self._stop_when_idle, args=(self._ended,), name="pdf-idle", daemon=True).start()
        return self._process

    def _stop_when_idle(self, ended: threading.Event) -> None:
        while not ended.wait(IDLE_SECONDS / 4):
            with self._lock:
                if not ended.is_set() and time.monotonic() - self._used > IDLE_SECONDS:
                    self.stop()

    def _disown(self) -> None:
        self._lock, self._ended, self._process, self._file = threading.RLock(), threading.Event(), None, None


@atexit.register
def stop_workers() -> None:
    for worker in list(_workers):
        worker.stop()


def _disown_workers() -> None:
    """A forked child must not talk through its parent's pipes."""
    for worker in list(_workers):
        worker._disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_workers)
