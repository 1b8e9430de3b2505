"""Make a worker, the programs that it starts and their files end when the parent does."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

NAME_VARIABLE = "PDFVISION_WORKER"
"""Holds the name by which the parent finds a worker's temporary folder."""

_PR_SET_PDEATHSIG = 1
_folders_in_use: list[Path] = []


def end_with_parent() -> None:
    if sys.platform == "linux":
        import ctypes

        # The kernel's signal ends even a worker that is stuck inside MuPDF.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    else:
        threading.Thread(target=_watch, args=(os.getppid(),), daemon=True).start()


@contextmanager
def children_end_too() -> Iterator[None]:
    """Wrap the use of an outside program, so that neither it nor its files outlast the worker."""
    from pdfvision_gui.workers.scratch import private_folder

    previous = signal.signal(signal.SIGTERM, lambda *_: _end())
    try:
        with private_folder(os.environ.get(NAME_VARIABLE, "")) as folder:
            _folders_in_use.append(folder)
            try:
                yield
            finally:
                _folders_in_use.pop()
    finally:
        signal.signal(signal.SIGTERM, previous)


def kill_descendants(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def _end() -> None:
    try:
        if _folders_in_use:
            import shutil

            kill_descendants(os.getpid())
            shutil.rmtree(_folders_in_use[0], ignore_errors=True)
    finally:
        os._exit(1)


def _watch(parent: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(0.5)
    _end()
