"""Tasks for workers to run, and ways to watch processes. Workers import this, so it stays light."""

import os
import subprocess
import sys
import tempfile
import time

import psutil

from pdfvision_gui.core.errors import OcrFailed
from pdfvision_gui.workers import tasks
from pdfvision_gui.workers.lifeline import children_end_too

_ballast = []


def crash_on_page_two(file, number, only_for):
    if number == 2:
        os._exit(1)
    return tasks.read_page(file, number, only_for)


def fail_in_ocr(record, times):
    with record.open("a") as tries:
        tries.write("x")
    if record.stat().st_size <= times:
        raise OcrFailed("Tesseract was killed.")
    return "read"


def run_a_program(seconds):
    """As OCR does: write a temporary file, and wait for a program."""
    with children_end_too():
        handle, path = tempfile.mkstemp()
        os.close(handle)
        subprocess.run([sys.executable, "-c", f"import time; time.sleep({seconds})"], check=True)
        return path


def grow(size):
    _ballast.append(b"x" * size)
    return os.getpid()


def eventually(condition):
    """The first true value of `condition()`, or None after a minute."""
    return next(filter(None, (condition() or time.sleep(0.02) for _ in range(3_000))), None)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def doubled_number(page) -> int:
    return 2 * page.number


def fail_with(message):
    raise ValueError(message)
