"""The loop that a worker process runs."""

import gc
import os
import pickle
import time

from pdfvision_gui.core.errors import PageFailed, PdfVisionError
from pdfvision_gui.core.limits import WORKER_BYTES
from pdfvision_gui.workers.lifeline import end_with_parent

READY = b"!"
"""A worker's first output, once it can take a task."""

_FIRST_CHECK_SECONDS = 1.0
_CHECK_SECONDS = 0.1


class _MemoryGuard:
    """Keeps a busy worker small."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _FIRST_CHECK_SECONDS
        self._subject: object = None

    def before(self, task: object) -> None:
        # Tasks take a file and a page first. The tiles of one page share its decoded images.
        previous, self._subject = self._subject, getattr(task, "args", ())[:2]
        if self._subject != previous and time.monotonic() >= self._due:
            import psutil

            from pdfvision_gui.pdf.store import shrink_store

            if psutil.Process().memory_info().rss > WORKER_BYTES:
                shrink_store()
            self._due = time.monotonic() + _CHECK_SECONDS


def load_engine() -> None:
    collecting = gc.isenabled()
    gc.disable()
    import pdfvision_gui.pdf.document  # noqa: F401

    gc.freeze()
    if collecting:
        gc.enable()


def serve() -> None:
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    # Libraries and Tesseract must not be able to read from the requests or print into the replies.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    end_with_parent()
    load_engine()
    # A page makes tens of thousands of short-lived containers, and hardly a cycle.
    gc.set_threshold(100_000)
    guard = _MemoryGuard()
    replies.write(READY)
    while True:
        replies.flush()
        try:
            request = pickle.load(requests)
        except EOFError:
            return
        replies.write(_answer(request, guard))


def _answer(request: bytes, guard: _MemoryGuard) -> bytes:
    try:
        task = pickle.loads(request)
        guard.before(task)
        return pickle.dumps((task(), None))
    except PdfVisionError as error:
        return pickle.dumps((None, error))
    except Exception as error:
        failure = PageFailed(f"The PDF engine failed ({type(error).__name__}: {error}).")
        return pickle.dumps((None, failure))
