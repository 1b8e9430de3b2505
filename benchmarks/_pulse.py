"""A window as the viewer sets it up, with a timer that notices when the event loop stalls."""

import os
import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from pdfvision_gui.ui.background import keep_interpreter_responsive
from pdfvision_gui.ui.shell.main_window import MainWindow

_PATIENCE_SECONDS = 600


class Watched:
    def __init__(self) -> None:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        self._application = QApplication([])
        keep_interpreter_responsive(self._application)
        self.window = MainWindow()
        self.window.resize(1400, 900)
        self.window.start()
        self._last, self._gap = time.perf_counter(), 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()
        self.until(lambda: "review" in vars(self.window))
        self.rest(0.2)
        self.longest_gap()

    def until(self, condition: Callable[[], object]) -> None:
        """Run the event loop, as `exec` does for a user."""
        loop, check = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        check.timeout.connect(
            lambda: loop.quit() if condition() or time.monotonic() > deadline else 0
        )
        check.start()
        loop.exec()
        check.stop()
        if time.monotonic() > deadline:
            raise TimeoutError(self.window.messages.banner.text)

    def rest(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def longest_gap(self) -> float:
        """In seconds, since the last call."""
        gap, self._gap, self._last = self._gap, 0.0, time.perf_counter()
        return gap

    def _beat(self) -> None:
        now = time.perf_counter()
        self._gap, self._last = max(self._gap, now - self._last), now
