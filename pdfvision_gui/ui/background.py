"""Do work off the window's thread, and get its results back on it."""

from __future__ import annotations

import gc
import logging
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.pacing import between_steps

T = TypeVar("T")
OnFailure = Callable[[PdfVisionError], None]

_log = logging.getLogger(__name__)

_TURN_SECONDS = 0.003
_LONGEST_WAIT_SECONDS = 0.05
_LEAST_COLLECTED, _MOST_COLLECTED = 1_000, 20_000


class Background(QObject):
    """Owns a window's threads.

    Signals: `failed(PdfVisionError)` for a failure that its scope did not ask to handle.
    """

    failed = Signal(object)
    _posted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._threads: list[tuple[threading.Thread, Scope]] = []
        self.stopped = False
        self._calls: deque[Callable[[], object]] = deque()
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._make_calls)
        self._posted.connect(self._next_turn.start, Qt.ConnectionType.QueuedConnection)

    def scope(self) -> Scope:
        return Scope(self)

    def stop(self) -> None:
        """Drop all results from now on, and tell running work to end."""
        self.stopped = True
        for _, scope in self._threads:
            scope.close()

    def join(self) -> None:
        for thread, _ in self._threads:
            thread.join()

    def start(self, work: Callable[[], None], scope: Scope) -> None:
        self._threads = [entry for entry in self._threads if entry[0].is_alive()]
        if not self.stopped:
            thread = threading.Thread(
                target=self._run_paced, args=(work,), name="pdfvision-background", daemon=True
            )
            self._threads.append((thread, scope))
            thread.start()

    def _run_paced(self, work: Callable[[], None]) -> None:
        """Pause between the steps of `work` while the window is busy too.

        The two share the interpreter, and each of a paint's many calls would wait its turn.
        """
        since = time.monotonic()

        def give_way() -> None:
            nonlocal since
            if time.monotonic() - since > _TURN_SECONDS and not self.stopped:
                free = threading.Event()
                self.post(free.set)
                free.wait(_LONGEST_WAIT_SECONDS)
                since = time.monotonic()

        between_steps.set(give_way)
        work()

    def post(self, call: Callable[[], object]) -> None:
        if not self.stopped:
            self._calls.append(call)
            self._posted.emit()

    def _make_calls(self) -> None:
        """For one turn. Qt would make all that have piled up before it looked at the keyboard."""
        end = time.monotonic() + _TURN_SECONDS
        while self._calls and not self.stopped:
            self._next_turn.start()  # Before the call, which may raise.
            self._calls.popleft()()
            if time.monotonic() > end:
                return


class Scope:
    """Work with one owner. After `close`, `cancel` is set and none of its callbacks run."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self.cancel = threading.Event()

    def close(self) -> None:
        self.cancel.set()

    def renewed(self) -> Scope:
        """Close this scope and return its successor, for work where only the latest counts."""
        self.close()
        return self._background.scope()

    def post(self, call: Callable[..., object], *args: Any) -> None:
        """From any thread: make the call on the window's."""

        def unless_closed() -> None:
            if not self.cancel.is_set():
                call(*args)

        self._background.post(unless_closed)

    def run(
        self, work: Callable[[], T], done: Callable[[T], object], failed: OnFailure | None = None
    ) -> None:
        """Call `work` on a thread of its own."""
        self._background.start(partial(self._settle, work, done, failed), self)

    def watch(
        self, future: Future[T], done: Callable[[T], object], failed: OnFailure | None = None
    ) -> None:
        future.add_done_callback(lambda ended: self._settle(ended.result, done, failed))

    def _settle(
        self, work: Callable[[], T], done: Callable[[T], object], failed: OnFailure | None
    ) -> None:
        try:
            self.post(done, work())
        except CancelledError:
            return
        except Exception as error:
            self.post(failed or self._background.failed.emit, explained(error))


def explained(error: BaseException) -> PdfVisionError:
    if isinstance(error, PdfVisionError):
        return error
    _log.error("An unexpected error", exc_info=error)
    return PdfVisionError(
        f"Something went wrong inside pdfvision ({type(error).__name__}: {error}).",
        "Try again, and report it if it keeps happening.",
    )


def keep_interpreter_responsive(parent: QObject) -> None:
    """Stop two habits of the interpreter from stalling the window."""
    # Each call from Qt into Python waits this long for a thread that is searching.
    sys.setswitchinterval(0.0002)
    # A full collection walks every hit, and one on another thread could delete a Qt object there.
    gc.disable()
    gc.freeze()  # What is loaded by now stays to the end.
    timer = QTimer(parent, interval=100)
    timer.timeout.connect(_collect_young)
    timer.start()


def _collect_young() -> None:
    young, *_ = gc.get_count()
    if young > _MOST_COLLECTED:
        gc.freeze()  # So many at once are a filing's facts, which hold no cycle and are in use.
    elif young > _LEAST_COLLECTED:
        gc.collect(1)
