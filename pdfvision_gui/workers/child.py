"""The loop that a worker process runs."""

import faulthandler
import gc
import logging
import os
import pickle
import time
import traceback

from pdfvision_gui.core.errors import PageFailed, PdfVisionError
from pdfvision_gui.core.limits import WORKER_BYTES
from pdfvision_gui.workers.lifeline import end_with_parent

READY = b"!"
"""A worker's first output, once it can take a task."""

_log = logging.getLogger(__name__)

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
    for stream in (0, 1):
        os.dup2(nowhere, stream)
    _report_faults()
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


def _report_faults() -> None:
    """On standard error, which the parent copies into its log."""
    errors = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    faulthandler.enable(errors)
    # A copy of the parent has its handlers, and must not write to its file as well.
    package = logging.getLogger("pdfvision_gui")
    package.handlers[:] = [logging.StreamHandler(errors)]
    package.propagate = False
    package.setLevel(logging.WARNING)


def _answer(request: bytes, guard: _MemoryGuard) -> bytes:
    try:
        task = pickle.loads(request)
        guard.before(task)
        return pickle.dumps((task(), None))
    except PdfVisionError as error:
        return pickle.dumps((None, error))
    except Exception as error:
        frames = "".join(traceback.format_tb(error.__traceback__))
        # Without the exception's message, which may quote the document.
        _log.error("A task failed with %s:\n%s", type(error).__name__, frames.rstrip())
        failure = PageFailed(f"The PDF engine failed ({type(error).__name__}: {error}).")
        return pickle.dumps((None, failure))
