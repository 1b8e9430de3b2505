"""A row of the queue: the person's verdict at the left, the machine's status below the claim."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from pdfvision_gui.core.claims.review import Entry, Verdict
from pdfvision_gui.ui.icons import paint_icon
from pdfvision_gui.ui.review.standing import VERDICT_LOOKS, Standing, title_of, where_of
from pdfvision_gui.ui.theme import colours
from pdfvision_gui.ui.widgets import is_selected

_BADGE, _MARGIN = 18, 9


class Row(NamedTuple):
    entry: Entry
    standing: Standing

    def spoken(self) -> str:
        entry = self.entry
        verdict = entry.verdict.caption if entry.verdict else "Not reviewed"
        return ". ".join([title_of(entry), self.standing.caption, where_of(entry), verdict])


class RowPainter(QStyledItemDelegate):
    def __init__(self, row_at: Callable[[int], Row], parent: QObject) -> None:
        super().__init__(parent)
        self._row_at = row_at

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        (entry, standing), theme, rect = self._row_at(index.row()), colours(), option.rect
        painter.save()
        if is_selected(option):
            painter.fillRect(rect, QColor(theme.chosen))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), QColor(theme.accent))
        badge = QRectF(rect.left() + _MARGIN, rect.center().y() - _BADGE / 2, _BADGE, _BADGE)
        _paint_verdict(painter, badge, entry.verdict)
        line = rect.adjusted(_BADGE + 2 * _MARGIN, 4, -_MARGIN, 0)
        line.setHeight(option.fontMetrics.height())
        painter.setFont(option.font)
        _write(painter, line, title_of(entry), theme.muted if entry.verdict else theme.text)
        line.translate(0, line.height() + 1)
        small = QFont(option.font)
        small.setPointSizeF(small.pointSizeF() * 0.92)
        small.setBold(standing.is_problem)
        painter.setFont(small)
        used = _write(painter, line, standing.caption, getattr(theme, standing.tone))
        small.setBold(False)
        painter.setFont(small)
        rest = " · ".join(filter(None, ["note" if entry.note else "", where_of(entry)]))
        _write(painter, line.adjusted(used + 8, 0, 0, 0), rest, theme.muted)
        painter.restore()


def _write(painter: QPainter, rect: QRect, text: str, colour: str) -> int:
    """Returns the width that it took."""
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    painter.setPen(QColor(colour))
    painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return metrics.horizontalAdvance(shown)


def _paint_verdict(painter: QPainter, rect: QRectF, verdict: Verdict | None) -> None:
    theme = colours()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if not verdict:
        painter.setPen(QPen(QColor(theme.faint), 1.2))
        painter.drawEllipse(rect.adjusted(1, 1, -1, -1))
        return
    name, tone = VERDICT_LOOKS[verdict]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(getattr(theme, tone)))
    painter.drawEllipse(rect)
    paint_icon(painter, rect.adjusted(1, 1, -1, -1), name, QColor(theme.panel))
