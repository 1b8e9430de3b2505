"""Act when a deadline passes."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Watchdog:
    """One thread for many deadlines in turn. A timer for each would cost a tenth of a page."""

    def __init__(self, act: Callable[[], None]) -> None:
        self.acted = False
        """Whether the latest deadline passed."""
        self._act = act
        self._due = self._waking = math.inf
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        with self._changed:
            self.acted, self._due = False, time.monotonic() + seconds
            if not self._thread:
                self._thread = threading.Thread(
                    target=self._watch, name="pdfvision-watchdog", daemon=True
                )
                self._thread.start()
            elif self._due < self._waking:
                self._changed.notify()
        try:
            yield
        finally:
            with self._changed:
                self._due = math.inf

    def close(self) -> None:
        with self._changed:
            thread, self._thread = self._thread, None
            self._changed.notify()
        if thread:
            thread.join()

    def _watch(self) -> None:
        with self._changed:
            while self._thread:
                if time.monotonic() >= self._due:
                    self.acted, self._due = True, math.inf
                    self._act()
                self._waking = self._due
                self._changed.wait(None if self._due == math.inf else self._due - time.monotonic())
