"""The loop that a worker process runs."""

import gc
import os
import pickle

from pdfvision_gui.core.errors import PageFailed, PdfVisionError
from pdfvision_gui.workers.lifeline import end_with_parent

READY = b"!"
"""A worker's first output, once it can take a task."""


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
    replies.write(READY)
    while True:
        replies.flush()
        try:
            request = pickle.load(requests)
        except EOFError:
            return
        replies.write(_answer(request))


def _answer(request: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(request)(), None))
    except PdfVisionError as error:
        return pickle.dumps((None, error))
    except Exception as error:
        failure = PageFailed(f"The PDF engine failed ({type(error).__name__}: {error}).")
        return pickle.dumps((None, failure))
