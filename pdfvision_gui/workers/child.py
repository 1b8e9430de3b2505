"""The loop that a worker process runs."""

import gc
import os
import pickle

from pdfvision_gui.core.errors import PageFailed, PdfVisionError
from pdfvision_gui.workers.lifeline import end_with_parent


def serve() -> None:
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    # Libraries and Tesseract must not be able to read from the requests or print into the replies.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    end_with_parent()
    gc.disable()
    import pdfvision_gui.pdf.document  # noqa: F401  (so that an idle worker is a ready one)

    # A page makes tens of thousands of short-lived containers, and hardly a cycle.
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    while True:
        try:
            task = pickle.load(requests)
        except EOFError:
            return
        try:
            reply = pickle.dumps((task(), None))
        except PdfVisionError as error:
            reply = pickle.dumps((None, error))
        except Exception as error:
            failure = PageFailed(f"The PDF engine failed ({type(error).__name__}: {error}).")
            reply = pickle.dumps((None, failure))
        replies.write(reply)
        replies.flush()
