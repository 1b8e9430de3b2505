"""The toolbar, with the page and the zoom as boxes to type in."""

from __future__ import annotations

import re

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from pdfvision_gui.core.navigation import Destination
from pdfvision_gui.ui.canvas.layout import ACTUAL_SIZE
from pdfvision_gui.ui.documents.tabs import DocumentTabs
from pdfvision_gui.ui.widgets import LineEdit, label, named
from pdfvision_gui.ui.workspace.commands import Commands


class Toolbar(QToolBar):
    """Signals: `refused(message)` for a page that is not there."""

    refused = Signal(str)

    def __init__(self, documents: DocumentTabs) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(18, 18))
        self._documents = documents
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.page_box = self._box("Page number or label", "00000")
        self.zoom_box = self._box("Zoom", "0000%")
        self._of_pages = label(tone="muted")
        self._of_pages.setMinimumWidth(self.fontMetrics().horizontalAdvance(" of 000 "))
        self.page_box.returnPressed.connect(self._go_to_page)
        self.zoom_box.returnPressed.connect(self._zoom)
        documents.opened.connect(lambda tab: tab.canvas.moved.connect(self._refresh))
        documents.switched.connect(self._refresh)
        self._refresh()

    def fill(self, commands: Commands) -> None:
        groups: list[list[str | QWidget]] = [
            ["Left Panel", "Open…", _stretch(), "Back", "Forward"],
            ["Previous Page", "Next Page", self.page_box, self._of_pages],
            ["Zoom Out", self.zoom_box, "Zoom In", "Fit Width", "Fit Page", "Rotate Right"],
            ["Select Tool", "Crop Tool", "Crop Next Table or Figure", "Zoom to Region and Back"],
        ]
        groups[-1] += [_stretch(), "Show Table Cells", "Side by Side", "Keys", "Right Panel"]
        for group in groups:
            if group is not groups[0]:
                self.addSeparator()
            for part in group:
                self.addAction(commands[part]) if isinstance(part, str) else self.addWidget(part)

    def ask_for_page(self) -> None:
        self.page_box.setFocus()
        self.page_box.selectAll()

    def _box(self, name: str, widest: str) -> LineEdit:
        box = named(LineEdit(alignment=Qt.AlignmentFlag.AlignCenter), name)
        box.setToolTip(name)
        box.setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 16)
        box.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        box.editingFinished.connect(self._finish)
        return box

    def _go_to_page(self) -> None:
        if not (tab := self._documents.current):
            return
        typed, count = self.page_box.text().strip(), len(tab.geometries)
        labelled = {printed.casefold(): number for number, printed in tab.labels.items()}
        page = int(typed) if typed.isdecimal() and len(typed) < 10 else 0
        if not 1 <= page <= count:
            page = labelled.get(typed.casefold(), 0) if typed else tab.canvas.page
        if page:
            tab.jump(Destination(page))
            tab.canvas.setFocus()
        else:
            self.refused.emit(f"There is no page {typed}. Choose a page from 1 to {count:,}.")

    def _zoom(self) -> None:
        percent = re.fullmatch(r"\s*(\d{1,5}(?:[.,]\d+)?)\s*%?\s*", self.zoom_box.text())
        if tab := self._documents.current:
            if percent:
                tab.canvas.set_zoom(float(percent[1].replace(",", ".")) / 100 * ACTUAL_SIZE)
            tab.canvas.setFocus()

    def _finish(self) -> None:
        self.page_box.setModified(False)
        self.zoom_box.setModified(False)
        self._refresh()

    def _refresh(self) -> None:
        page = zoom = whole = ""
        if tab := self._documents.current:
            page, zoom = str(tab.canvas.page), f"{tab.canvas.pages.zoom / ACTUAL_SIZE:.0%}"
            whole = f" of {len(tab.geometries):,} "
            if printed := tab.labels.get(tab.canvas.page):
                whole += f"({printed[:12]}) "
        self._of_pages.setText(whole)
        for box, text in ((self.page_box, page), (self.zoom_box, zoom)):
            box.setEnabled(bool(text))
            if not box.isModified() and box.text() != text:
                box.setText(text)


def _stretch() -> QWidget:
    space = QWidget()
    space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return space
