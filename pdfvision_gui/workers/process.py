"""One child process, as its parent sees it."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from pdfvision_gui.core.errors import PageTimedOut

WORKER_FLAG = "--pdfvision-worker"
"""Tells a standalone build, which has no interpreter to start, to call `child.serve`."""

# Not multiprocessing: its children import the caller's main script, which then needs a guard.
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; import pdfvision_gui.workers.child as c; c.serve()"


class WorkerDied(Exception):
    pass


class WorkerProcess:
    """Answers one call at a time over its standard input and output."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child else None

    def start(self) -> None:
        if self._child:
            return
        frozen = getattr(sys, "frozen", False)
        arguments = [WORKER_FLAG] if frozen else ["-c", _BOOT, *filter(None, sys.path)]
        self._child = subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Pages already run in parallel, and Tesseract's own threads only slow them down.
            env={**os.environ, "OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def call(self, task: Callable[[], Any], seconds: float) -> Any:
        child = self._child
        assert child and child.stdin and child.stdout
        request = pickle.dumps(task)
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self.kill()

        deadline = threading.Timer(seconds, give_up)
        deadline.daemon = True
        deadline.start()
        try:
            child.stdin.write(request)
            child.stdin.flush()
            result, error = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            if late.is_set():
                raise PageTimedOut(f"This page took more than {seconds:g} seconds.") from None
            raise WorkerDied from None
        finally:
            deadline.cancel()
        if error:
            raise error
        return result

    def kill(self) -> None:
        """End the child and, except on Windows, whatever it started. Safe from any thread."""
        if child := self._child:
            if sys.platform == "win32":
                child.kill()
            else:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        child, self._child = self._child, None
        if child:
            # Leaving the block closes the pipes and waits.
            with contextlib.suppress(OSError), child:
                pass
