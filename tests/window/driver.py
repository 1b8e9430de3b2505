"""Use the real window as a person would: by keys and the mouse."""

import json

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ui.shell.main_window import MainWindow

PATIENCE_MILLISECONDS = 60_000


class Viewer:
    def __init__(
        self,
        qtbot,
        paths,
        search=(),
        page=None,
        region=None,
        export_dir=None,
        pdf=(),
        reviewer="first",
        reads_scans=True,
    ):
        """Without `reads_scans` it is as if the user had cancelled the reading of scans."""
        self._qtbot, self.export_dir = qtbot, export_dir
        self.window = MainWindow(export_folder=export_dir)
        if "window" not in self.window.settings.layout:
            self.window.resize(1280, 720)
        self.window.settings.reviewer = self.window.settings.reviewer or reviewer
        self.window.search.session.ocr.is_automatic = reads_scans
        self.window.start(paths, search, page, region, pdf)
        self.activate()

    def dispose(self):
        self.window.shut_down()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def activate(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def wait(self, condition):
        """Returns what `condition` gives once that is true."""
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MILLISECONDS)
        return condition()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._focused, combination.key(), combination.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(self._focused, text)

    def search(self, text):
        self.press("Ctrl+F")
        self.type(text)
        return self.results()

    def results(self):
        """The listed hits, once the search for what is typed has ended."""
        panel, session = self.window.search, self.window.search.session
        self.wait(
            lambda: (
                session.results
                and session.request[:2] == (panel.form.texts, panel.form.options)
                and not session.is_running
            )
        )
        model = panel.list.hits
        return [hit for row in range(model.rowCount()) if (hit := model.at(row)[1])]

    def click(self, caption):
        def found():
            buttons = self.window.findChildren(QAbstractButton)
            return [each for each in buttons if each.isVisible() and each.text() == caption]

        QTest.mouseClick(self.wait(found)[0], Qt.MouseButton.LeftButton)

    def dialog(self):
        return self.wait(lambda: [d for d in self.window.findChildren(QDialog) if d.isVisible()])[0]

    def point(self, page, x, y):
        """Where a spot of a page is in the canvas."""
        box = self.tab.canvas.to_widget(page, Box(x, y, x, y))
        return QPoint(round(box.left), round(box.top))

    def drag(self, page, start, end, modifier=Qt.KeyboardModifier.NoModifier):
        viewport, left = self.tab.canvas.viewport(), Qt.MouseButton.LeftButton
        QTest.mousePress(viewport, left, modifier, self.point(page, *start))
        if start != end:
            QTest.mouseMove(viewport, self.point(page, *end))
        QTest.mouseRelease(viewport, left, modifier, self.point(page, *end))

    def look_at(self, page):
        """Go there, and wait as a person does until its words and tables are read."""
        self.tab.canvas.go_to(page)
        self.wait(lambda: self.tab._text_of(page) and self.tab._tables_of(page) is not None)

    def choose_on_page(self, page, spot, caption):
        """From the context menu, the entry that starts so."""
        viewport, point = self.tab.canvas.viewport(), self.point(page, *spot)
        event = QContextMenuEvent(
            QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point)
        )
        QApplication.sendEvent(viewport, event)
        menu = self.wait(QApplication.activePopupWidget)
        [entry] = [each for each in menu.actions() if each.text().startswith(caption)]
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
        self.activate()

    def exported(self):
        self.wait(lambda: self.message.startswith("Exported"))
        return json.loads((self.export_dir / "report.json").read_bytes())

    def copied(self, key):
        clipboard = QApplication.clipboard()
        clipboard.clear()
        self.press(key)
        return self.wait(clipboard.text)

    @property
    def tab(self):
        return self.wait(lambda: self.window.documents.current)

    @property
    def pick(self):
        return self.window.selection.current

    @property
    def message(self):
        return self.window.messages.banner.text

    @property
    def coverage(self):
        return self.window.search.coverage.status.text()

    @property
    def _focused(self):
        return QApplication.focusWidget() or self.window
