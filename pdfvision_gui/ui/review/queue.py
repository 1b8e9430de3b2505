"""The list of claims, problems first."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent

from pdfvision_gui.core.claims.review import Entry, Verdict
from pdfvision_gui.ui.review.inspector import Inspector
from pdfvision_gui.ui.review.ledger import Ledger
from pdfvision_gui.ui.review.rows import Row, RowPainter
from pdfvision_gui.ui.review.standing import CHECKING, FILTERS, UNCHECKED_RANK, words_of
from pdfvision_gui.ui.widgets import LongList

Index = QModelIndex | QPersistentModelIndex


class _Model(QAbstractListModel):
    def __init__(self, rows: dict[str, Row], parent: LongList) -> None:
        super().__init__(parent)
        self.rows = rows
        self.listed: list[str] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.listed)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self.rows[self.listed[index.row()]].spoken()
        return None


class Queue(LongList):
    """Signals: `chosen()` when `key` names another entry; `entered()`; `remove_wanted()`;
    `unjudge_wanted()`; `counted()` after any change to `rows`; `doubted(key)` when a check finds
    a problem with an entry that was judged supported before it ended.
    """

    chosen = Signal()
    entered = Signal()
    remove_wanted = Signal()
    unjudge_wanted = Signal()
    counted = Signal()
    doubted = Signal(str)

    def __init__(self, ledger: Ledger, inspector: Inspector) -> None:
        super().__init__("Claims")
        self._ledger, self._inspector = ledger, inspector
        self.rows: dict[str, Row] = {}
        self.key: str | None = None
        self._order: dict[str, tuple[int, int]] = {}
        self._filter, self._words = FILTERS["All"], list[str]()
        self._late: set[str] = set()
        """Problems that came to light during the review, and have not been selected yet."""
        self._is_arranging = False
        self._model = _Model(self.rows, self)
        self.setModel(self._model)
        self.setSelectionMode(LongList.SelectionMode.SingleSelection)
        self.setItemDelegate(RowPainter(lambda at: self.rows[self.listed[at]], self))
        self.set_row_height(2 * self.fontMetrics().height() + 9)
        self.selectionModel().currentRowChanged.connect(self._moved)
        self.chosen.connect(lambda: self._late.discard(self.key or ""))
        inspector.changed.connect(self._update)

    @property
    def listed(self) -> list[str]:
        return self._model.listed

    @property
    def entry(self) -> Entry | None:
        return self._ledger.entries.get(self.key) if self.key else None

    def narrow(self, name: str, text: str) -> None:
        self._filter, self._words = FILTERS[name], text.casefold().split()
        passing = self._passing(pinned=None)
        self.select(self.key if self.key in passing else next(iter(passing), None))

    def select(self, key: str | None) -> None:
        """The entry is listed while it is selected, whatever the filter says."""
        before, self.key = self.key, key if key in self.rows else None
        self._arrange()
        at = self.currentIndex()
        if at.isValid():
            self.scrollTo(at.siblingAtRow(at.row() + 1))  # A look at what comes next.
        self.scrollTo(at)
        if self.key != before:
            self.chosen.emit()

    def step(self, by: int) -> None:
        if self.key and 0 <= (at := self.listed.index(self.key) + by) < len(self.listed):
            self.select(self.listed[at])

    def next_open(self, taken: Collection[str] = ()) -> str | None:
        """The next listed entry that has no verdict, going round; but late problems first."""
        listed = self.listed
        at = listed.index(self.key) + 1 if self.key else 0
        late = [key for key in listed[:at] if key in self._late]
        onward = (key for key in (*late, *listed[at:], *listed[:at]) if key not in taken)
        return next((key for key in onward if not self.rows[key].entry.verdict), None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                self.entered.emit()
            case Qt.Key.Key_Delete:
                self.remove_wanted.emit()
            case Qt.Key.Key_Backspace if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self.remove_wanted.emit()  # A Mac has no other Delete key.
            case Qt.Key.Key_Backspace:
                self.unjudge_wanted.emit()
            case _:
                super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def _update(self, keys: list[str]) -> None:
        for key in keys:
            if entry := self._ledger.entries.get(key):
                standing = self._inspector.standing(entry)
                was_checking = key in self.rows and self.rows[key].standing is CHECKING
                self.rows[key] = Row(entry, standing)
                # While it is checked anew, it keeps its place.
                kept = self._order[key][0] if key in self._order else UNCHECKED_RANK
                rank = kept if standing.rank is None else standing.rank
                if was_checking and standing.is_problem and self.key not in (None, key):
                    self._late.add(key)
                    if kept == UNCHECKED_RANK and entry.verdict is Verdict.SUPPORTED:
                        self.doubted.emit(key)
                self._order[key] = rank, self._ledger.positions[key]
            elif self.rows.pop(key, None):
                del self._order[key]
        if self.key and self.key not in self.rows:
            at = self.listed.index(self.key)
            nearest = (*self.listed[at:], *self.listed[:at][::-1])
            self.select(next((key for key in nearest if key in self.rows), None))
        else:
            self._arrange()
        self.viewport().update()
        self.counted.emit()

    def _passing(self, pinned: str | None) -> list[str]:
        rows = self.rows
        keys = [key for key, row in rows.items() if self._filter(*row)]
        for word in self._words:
            keys = [key for key in keys if word in words_of(rows[key].entry)]
        if pinned and pinned not in keys:
            keys.append(pinned)
        return sorted(keys, key=self._order.__getitem__)

    def _arrange(self) -> None:
        """The selected row stays where it is on the screen while others sort in around it."""
        listed, bar = self._passing(self.key), self.verticalScrollBar()
        self._is_arranging = True
        if listed != self.listed:
            shown, scrolled = self.visualRect(self.currentIndex()), bar.value()
            if self.key in self.listed and shown.intersects(self.viewport().rect()):
                scrolled += (listed.index(self.key) - self.listed.index(self.key)) * shown.height()
            self._model.beginResetModel()
            self._model.listed = listed
            self._model.endResetModel()
            self.updateGeometries()
            bar.setValue(scrolled)
        self.setAutoScroll(False)
        self.setCurrentIndex(self._model.index(listed.index(self.key) if self.key else -1))
        self.setAutoScroll(True)
        self._is_arranging = False

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_arranging:
            self.key = self.listed[index.row()]
            self.chosen.emit()
