"""The process in which PDFium runs. It answers requests on its standard input, and ends when that closes."""

import os
import signal
import sys
import threading
import time

import psutil
from msgspec import msgpack

from greenlens.errors import GreenlensError
from greenlens.read.pdf.document import Document
from greenlens.read.pdf.messages import EXIT_TOO_BIG, EXIT_TOO_SLOW, Request, read_frame, write_frame

# CPU time, so that neither a busy machine nor a sleeping laptop costs a page. A report's page takes a few milliseconds.
PAGE_SECONDS = 15
MEMORY_BYTES = 1_000_000_000


class Watchdog:
    """Ends the process when a request passes a cap. It can, because PDFium's long calls let go of the GIL."""

    def __init__(self) -> None:
        self._busy = threading.Event()
        self._deadline = 0.0
        threading.Thread(target=self._watch, daemon=True).start()

    def __enter__(self) -> None:
        self.next_page()
        self._busy.set()

    def next_page(self) -> None:
        self._deadline = time.process_time() + PAGE_SECONDS

    def __exit__(self, *_: object) -> None:
        self._busy.clear()

    def _watch(self) -> None:
        process = psutil.Process()
        while self._busy.wait():
            if time.process_time() > self._deadline:
                os._exit(EXIT_TOO_SLOW)
            if process.memory_info().rss > MEMORY_BYTES:
                os._exit(EXIT_TOO_BIG)
            time.sleep(0.05)


class Session:
    def __init__(self, watchdog: Watchdog) -> None:
        self._watchdog = watchdog
        self._document: Document | None = None

    def answer(self, request: Request, attachment: bytes) -> object:
        if request.action in ("open", "close") and self._document is not None:
            self._document.close()
            self._document = None
        if request.action == "open":
            self._document = Document(attachment, request.password)
            return self._document.describe()
        if self._document is None:
            return True
        match request.action:
            case "read":
                return self._document.read(request.page, request.tesseract)
            case "render":
                return self._document.render(request.page, request.width)
            case "lines":
                return self._document.lines(request.page)
            case "annotate":
                for note in request.notes:
                    self._watchdog.next_page()
                    self._document.annotate(note)
                return self._document.save()
            case _:
                return self._document.sizes()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put a private file on the disk
    watchdog = Watchdog()
    session = Session(watchdog)
    while True:
        try:
            request = msgpack.decode(read_frame(sys.stdin.buffer), type=Request)
            attachment = read_frame(sys.stdin.buffer) if request.action == "open" else b""
        except EOFError:
            return
        with watchdog:
            try:
                reply = msgpack.encode((None, session.answer(request, attachment)))
            except GreenlensError as error:
                reply = msgpack.encode(((error.code, error.message), None))
        write_frame(sys.stdout.buffer, reply)


if __name__ == "__main__":
    main()
