"""The queue as a list: each claim with its outcome, its status and the place of its evidence."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from cachetools import LRUCache
from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from pdfvision_gui.ui.outcome_signs import OUTCOME_TONES, outcome_picture
from pdfvision_gui.ui.review.queue import ReviewQueue
from pdfvision_gui.ui.review.rows import ClaimRow, title_of, where_of
from pdfvision_gui.ui.theme import Colours, colours
from pdfvision_gui.ui.widgets import LongList, is_selected, paint_line

_Index = QModelIndex | QPersistentModelIndex

_SIGN, _MARGIN = 18, 9
_TITLE_LINES = 2
_ROWS_KEPT = 60


class _ClaimModel(QAbstractListModel):
    def __init__(self, rows: dict[str, ClaimRow], parent: QObject) -> None:
        super().__init__(parent)
        self._rows = rows
        self.listed: list[str] = []

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.listed)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self._rows[self.listed[index.row()]].spoken()
        return None


class ClaimList(LongList):
    def __init__(self, queue: ReviewQueue) -> None:
        super().__init__("Claims")
        self._queue = queue
        self._is_arranging = False
        self._model = _ClaimModel(queue.rows, self)
        self.setModel(self._model)
        self.setSelectionMode(LongList.SelectionMode.SingleSelection)
        self.setItemDelegate(_ClaimDelegate(lambda at: queue.rows[self._model.listed[at]], self))
        self.set_row_height((_TITLE_LINES + 1) * self.fontMetrics().height() + 12)
        self.selectionModel().currentRowChanged.connect(self._moved)
        queue.changed.connect(self._arrange)
        queue.chosen.connect(self._show_current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def _show_current(self) -> None:
        self._arrange()
        at = self.currentIndex()
        if at.isValid():
            self.scrollTo(at.siblingAtRow(at.row() + 1))  # A look at what comes next.
        self.scrollTo(at)

    def _arrange(self) -> None:
        """The selected row stays where it is on the screen while others sort in around it."""
        listed, key, before = self._queue.listed, self._queue.key, self._model.listed
        self._is_arranging = True
        if listed != before:
            bar, shown = self.verticalScrollBar(), self.visualRect(self.currentIndex())
            scrolled = bar.value()
            if key and key in before and shown.intersects(self.viewport().rect()):
                scrolled += (listed.index(key) - before.index(key)) * shown.height()
            self._model.beginResetModel()
            self._model.listed = listed
            self._model.endResetModel()
            self.updateGeometries()
            bar.setValue(scrolled)
        self.setAutoScroll(False)
        self.setCurrentIndex(self._model.index(listed.index(key) if key else -1))
        self.setAutoScroll(True)
        self._is_arranging = False
        self.viewport().update()

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_arranging:
            self._queue.select(self._model.listed[index.row()])


class _RowLook(NamedTuple):
    size: QSize
    density: float
    theme: Colours
    is_selected: bool
    has_focus: bool


class _ClaimDelegate(QStyledItemDelegate):
    """Rows are kept as pictures: while checks arrive, the list is painted many times a second."""

    def __init__(self, row_at: Callable[[int], ClaimRow], parent: QObject) -> None:
        super().__init__(parent)
        self._row_at = row_at
        self._drawn: LRUCache[str, tuple[ClaimRow, _RowLook, QPixmap]] = LRUCache(_ROWS_KEPT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row, rect, density = (
            self._row_at(index.row()),
            option.rect,
            painter.device().devicePixelRatioF(),
        )
        has_focus = bool(option.state & QStyle.StateFlag.State_HasFocus)
        look = _RowLook(rect.size(), density, colours(), is_selected(option), has_focus)
        drawn = self._drawn.get(row.entry.key)
        if not (drawn and drawn[0] is row and drawn[1] == look):
            picture = QPixmap(look.size * density)
            picture.setDevicePixelRatio(density)
            picture.fill(QColor(look.theme.chosen if look.is_selected else look.theme.panel))
            with QPainter(picture) as own:
                _paint_row(own, row, look, option.font)
            drawn = self._drawn[row.entry.key] = row, look, picture
        painter.drawPixmap(rect.topLeft(), drawn[2])


def _paint_row(painter: QPainter, row: ClaimRow, look: _RowLook, font: QFont) -> None:
    entry, theme, rect = row.entry, look.theme, QRect(QPoint(), look.size)
    height = QFontMetrics(font).height()
    if look.has_focus:
        painter.fillRect(0, 0, 3, rect.height(), QColor(theme.accent))
    painter.fillRect(0, rect.bottom(), rect.width(), 1, QColor(theme.hover))
    painter.drawPixmap(_MARGIN, 5, outcome_picture(row.outcome, row.is_judged, _SIGN, look.density))
    line = rect.adjusted(_SIGN + 2 * _MARGIN, 5, -_MARGIN, 0)
    line.setHeight(height)
    small = QFont(font)
    small.setPointSizeF(small.pointSizeF() * 0.92)
    small.setBold(True)
    used = paint_line(painter, line, small, row.caption, getattr(theme, OUTCOME_TONES[row.outcome]))
    small.setBold(False)
    status = f"check: {row.status_caption.lower()}" if row.is_judged and entry.check else ""
    rest = " · ".join(filter(None, [status, "note" if entry.note else "", where_of(entry)]))
    paint_line(painter, line.adjusted(used + 8, 0, 0, 0), small, rest, theme.muted)
    painter.setFont(font)
    text = title_of(entry)
    for number in range(1, _TITLE_LINES + 1):
        cut = len(text) if number == _TITLE_LINES else _first_line(painter, text, line.width())
        paint_line(
            painter,
            line.translated(0, number * height + 1),
            font,
            text[:cut],
            theme.text,
        )
        text = text[cut:].lstrip()


def _first_line(painter: QPainter, text: str, width: int) -> int:
    """How many characters fit, up to the end of a word."""
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
    if shown == text:
        return len(text)
    return max(text.rfind(" ", 0, len(shown)), 0) or len(shown) - 1
