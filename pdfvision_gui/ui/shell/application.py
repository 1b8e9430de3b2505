"""The Qt application around the window."""

from __future__ import annotations

import argparse
import signal
import sys
from types import TracebackType

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.ui.background import explained, keep_interpreter_responsive
from pdfvision_gui.ui.documents.library import Library, absolute
from pdfvision_gui.ui.shell.main_window import MainWindow


class _Application(QApplication):
    """Signals: `file_given(Path)`, which is how macOS passes a file from the Finder."""

    file_given = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_given.emit(absolute(event.file()))
        return super().event(event)


def run_viewer(library: Library, flags: argparse.Namespace) -> int:
    application = _Application([*sys.argv[:1], "-style", "Fusion"])
    application.setApplicationName("pdfvision-gui")
    application.setDesktopFileName("app.pdfvision.Viewer")
    application.setWindowIcon(QIcon(str(resource_path("app-icon.svg"))))
    keep_interpreter_responsive(application)
    window = MainWindow(library, flags.export_dir)
    application.file_given.connect(window.open)

    def report(kind: type[BaseException], error: BaseException, at: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, at)
        window.messages.complain(explained(error))

    sys.excepthook = report
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.background.post(window.close))
    window.start(flags.paths, flags.search, flags.page, flags.region, flags.pdf)
    try:
        return application.exec()
    finally:
        window.shut_down()
