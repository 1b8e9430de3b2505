"""Make a worker, and the programs that it starts, end when the parent does."""

import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    if sys.platform == "linux":
        # The kernel's signal ends even a worker that is stuck inside MuPDF.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    else:
        threading.Thread(target=_watch, args=(os.getppid(),), daemon=True).start()


@contextmanager
def children_end_too() -> Iterator[None]:
    """Wrap the wait for an outside program, so that the worker's end is its end as well."""
    if sys.platform == "win32":
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda *_: os.killpg(0, signal.SIGKILL))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _watch(parent: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        os._exit(1)
    else:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.killpg(0, signal.SIGKILL)
