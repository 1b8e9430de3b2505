"""One child process, as its parent sees it."""

from __future__ import annotations

import logging
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any

from pdfvision_gui.core.errors import PageTimedOut
from pdfvision_gui.workers.child import READY
from pdfvision_gui.workers.forked import Forked
from pdfvision_gui.workers.lifeline import NAME_VARIABLE, kill_descendants
from pdfvision_gui.workers.watchdog import Watchdog

if TYPE_CHECKING:
    from subprocess import Popen

WORKER_FLAG = "--pdfvision-worker"
"""Tells a standalone build, which has no interpreter to start, to call `child.serve`."""

# Not multiprocessing: its children import the caller's main script, which then needs a guard.
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; import pdfvision_gui.workers.child as c; c.serve()"
# Pages already run in parallel, and the libraries' own threads only slow them down.
_ONE_THREAD = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}
_START_SECONDS = 120
_LAST_WORDS_SECONDS = 1
_LONGEST_LINE = 500

_log = logging.getLogger(__name__)


class WorkerDied(Exception):
    pass


class WorkerProcess:
    """Answers one call at a time over its standard input and output."""

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._child: Popen[bytes] | Forked | None = None
        self._ready = False
        self._listener: threading.Thread | None = None
        self._name = os.urandom(6).hex()
        self._environment = {**_ONE_THREAD, NAME_VARIABLE: self._name}
        self._lock = threading.Lock()
        self._watchdog = Watchdog(self.kill)

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child else None

    def resident_bytes(self) -> int:
        import psutil

        try:
            return psutil.Process(self.pid).memory_info().rss if self.pid else 0
        except psutil.Error:
            return 0

    def fork(self) -> None:
        self._child = Forked(self._environment)

    def start(self) -> None:
        if self._child:
            return
        import subprocess

        frozen = getattr(sys, "frozen", False)
        arguments = [WORKER_FLAG] if frozen else ["-c", _BOOT, *filter(None, sys.path)]
        self._child = subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **self._environment},
            # Not a session: Linux gives each session an equal share, whatever its niceness.
            process_group=None if sys.platform == "win32" else 0,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if self._niceness:
            _make_nicer(self._child.pid, self._niceness)

    def wait_until_ready(self) -> None:
        if not self._ready:
            assert self._child and self._child.stdout
            self._listener = threading.Thread(
                target=_log_errors,
                args=(self._child.pid, self._child.stderr),
                name="pdfvision-worker-errors",
                daemon=True,
            )
            self._listener.start()
            with self._watchdog.within(_START_SECONDS):
                self._ready = self._child.stdout.read(1) == READY
            if not self._ready:
                self.stop()
                raise WorkerDied("it ended as it started")

    def call(self, task: Callable[[], Any], seconds: float) -> Any:
        child = self._child
        assert child and child.stdin and child.stdout
        # Wrapped twice, so that a task that cannot be unpickled leaves the pipe in step.
        request = pickle.dumps(pickle.dumps(task))
        try:
            with self._watchdog.within(seconds):
                child.stdin.write(request)
                child.stdin.flush()
                result, error = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._bury()
            if self._watchdog.acted:
                _log.warning("Worker %d was ended after %g seconds", child.pid, seconds)
                raise PageTimedOut(f"This page took more than {seconds:g} seconds.") from None
            raise WorkerDied from None
        if error:
            raise error
        return result

    def kill(self) -> None:
        """End the child and whatever it started. Safe from any thread."""
        with self._lock:
            if not (pid := self.pid):
                return
            if sys.platform == "win32":
                kill_descendants(pid)
                with suppress(OSError):
                    os.kill(pid, signal.SIGTERM)
            else:
                # A copy that was just forked has no group of its own yet.
                for kill in (os.kill, os.killpg):
                    with suppress(ProcessLookupError, PermissionError):
                        kill(pid, signal.SIGKILL)

    def stop(self) -> None:
        self._watchdog.close()
        self.kill()
        with self._lock:  # Once the child is waited for, its number may go to another process.
            child, self._child, self._ready = self._child, None, False
        if child:
            assert child.stdin and child.stdout
            for finish in (child.stdin.close, child.stdout.close, child.wait):
                with suppress(OSError):
                    finish()
            listener, self._listener = self._listener, None
            if listener:
                listener.join(_LAST_WORDS_SECONDS)
            elif child.stderr:
                child.stderr.close()

    def _bury(self) -> None:
        from pdfvision_gui.workers.scratch import remove_folders_of

        self.stop()
        remove_folders_of(self._name)


def _log_errors(pid: int, errors: IO[bytes]) -> None:
    with errors:
        while line := errors.readline(_LONGEST_LINE):
            if text := line.decode(errors="replace").rstrip():
                _log.warning("Worker %d: %s", pid, text)


def _make_nicer(pid: int, by: int) -> None:
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            psutil.Process(pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + by)
