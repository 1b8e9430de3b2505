"""The document's own table of contents."""

from __future__ import annotations

from collections import defaultdict
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from pdfvision_gui.core.navigation import OutlineEntry
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.documents.tabs import DocumentTabs
from pdfvision_gui.ui.widgets import as_tooltip, paint_placeholder
from pdfvision_gui.workers import tasks
from pdfvision_gui.workers.pool import WorkerPool

_TOP = -1
_FEW = 8


class Outline(QTreeWidget):
    """It is read when first seen, and each branch gets its rows when first opened."""

    def __init__(self, documents: DocumentTabs, pool: WorkerPool) -> None:
        super().__init__(columnCount=2)
        self.setAccessibleName("Outline")
        self.setUniformRowHeights(True)
        self._documents, self._pool = documents, pool
        self._tab: DocumentTab | None = None
        self._entries: list[OutlineEntry] = []
        self._children: dict[int, list[int]] = {}
        self._placeholder = ""
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance("000000"))
        self.itemExpanded.connect(lambda item: self._fill(item, _index(item)))
        self.itemClicked.connect(self._follow)
        self.itemActivated.connect(self._follow)
        documents.switched.connect(self._refresh)

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here."""

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._entries:
            paint_placeholder(self, self._placeholder if self._tab else "No document is open.")

    def _refresh(self) -> None:
        tab = self._documents.current
        if tab is self._tab:
            return
        self._tab = tab if self.isVisible() else None
        self._entries, self._placeholder = [], ""
        self.clear()
        if tab and self._tab:
            future = self._pool.submit(partial(tasks.outline, tab.document.file))
            tab.scope.watch(future, partial(self._show, tab))

    def _show(self, tab: DocumentTab, entries: list[OutlineEntry]) -> None:
        if tab is not self._tab:
            return
        self._entries, self._placeholder = entries, "This document has no outline."
        self._children, above = defaultdict(list), [_TOP]
        for index, entry in enumerate(entries):
            while len(above) > 1 and entries[above[-1]].level >= entry.level:
                above.pop()
            self._children[above[-1]].append(index)
            above.append(index)
        self.clear()
        self._fill(self.invisibleRootItem(), _TOP)
        self.setCurrentIndex(self.model().index(0, 0))
        if self.topLevelItemCount() <= _FEW:
            for row in range(self.topLevelItemCount()):
                self.expand(self.model().index(row, 0))
        self.viewport().update()

    def _fill(self, parent: QTreeWidgetItem, index: int) -> None:
        parent.addChildren([self._item(child) for child in self._children.pop(index, ())])

    def _item(self, index: int) -> QTreeWidgetItem:
        _, title, target = self._entries[index]
        item = QTreeWidgetItem([" ".join(title.split()), str(target.page or "")])
        item.setData(0, Qt.ItemDataRole.UserRole, index)
        item.setToolTip(0, as_tooltip(title))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if index in self._children:
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return item

    def _follow(self, item: QTreeWidgetItem) -> None:
        if self._tab:
            self._tab.jump(self._entries[_index(item)].target)


def _index(item: QTreeWidgetItem) -> int:
    return int(item.data(0, Qt.ItemDataRole.UserRole))
