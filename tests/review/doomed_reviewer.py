"""Judges by keys in a real window, prints what that shows as done, and waits to be killed."""

import sys
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.review.panel import Panel
from tests.window.driver import Viewer


class Patience:
    def waitUntil(self, condition, timeout):
        for _ in range(timeout // 10):
            if condition():
                return
            QTest.qWait(10)
        raise TimeoutError


if __name__ == "__main__":
    application = QApplication([])
    panel = Panel(Viewer(Patience(), [Path(sys.argv[1])])).settle()
    panel.select("audit")
    panel.press("T")
    panel.type("<script>alert(1)</script>")
    panel.press("Return", "N", "N", "U")
    panel.wait(lambda: panel.progress.startswith("3 "))
    print(panel.progress, flush=True)
    application.exec()
