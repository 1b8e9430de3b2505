"""The list of totals, those that do not add up first."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from pdfvision_gui.core.claims.model import Check, Status
from pdfvision_gui.core.claims.review import Entry, Outcome
from pdfvision_gui.core.numbers.vocabulary import SCALE_NAMES
from pdfvision_gui.ui.outcome_signs import OUTCOME_TONES, outcome_picture
from pdfvision_gui.ui.search.hit_model import Index
from pdfvision_gui.ui.theme import colours
from pdfvision_gui.ui.widgets import as_tooltip, demibold, is_selected, paint_line

PADDING = 6
_SIGN = 16
_EXPONENTS = {name: exponent for exponent, name in SCALE_NAMES.items()}


class TotalRow(NamedTuple):
    check: Check
    outcome: Outcome
    difference: str
    """By how much a total that differs exceeds its parts, in the table's own scale."""

    @classmethod
    def of(cls, check: Check) -> TotalRow:
        figure, difference = check.hits[0].figure if check.hits else None, ""
        if check.status is Status.DIFFERS and figure and check.derivation:
            gap = figure.value - Decimal(repr(check.derivation.value))
            shown = gap.scaleb(-_EXPONENTS.get(figure.scale or "", 0)).normalize()
            difference = f"{shown:+,f}".replace("-", "−")
        return cls(check, Entry.of(check).outcome, difference)

    @property
    def lines(self) -> tuple[str, str, str]:
        """The printed total, what became of it, and what it is the total of."""
        claim = self.check.claim
        found = f"off by {self.difference}" if self.difference else self.check.caption.lower()
        if self.outcome is Outcome.HOLDS:
            found = "adds up across" if claim.id.endswith("-across") else "adds up"
        subject = claim.statement or "Totals on this page may be missed"
        return claim.figure or "Page", found, f"p. {claim.page} · {subject}"


class TotalsModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[TotalRow] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_tooltip(self.rows[index.row()].lines[-1])
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ". ".join(self.rows[index.row()].lines)
        return None

    def reset(self, rows: Iterable[TotalRow]) -> None:
        self.beginResetModel()
        self.rows = list(rows)
        self.endResetModel()

    def add(self, row: TotalRow) -> None:
        at = bisect_right(self.rows, _rank(row), key=_rank)
        self.beginInsertRows(QModelIndex(), at, at)
        self.rows.insert(at, row)
        self.endInsertRows()


class TotalDelegate(QStyledItemDelegate):
    def __init__(self, model: TotalsModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme, rect, font = self._model.rows[index.row()], colours(), option.rect, option.font
        total, found, subject = row.lines
        painter.save()
        if is_selected(option):
            painter.fillRect(rect, QColor(theme.chosen))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, QColor(theme.hover))
        sign = outcome_picture(row.outcome, False, _SIGN, painter.device().devicePixelRatioF())
        painter.drawPixmap(rect.left() + PADDING, rect.top() + PADDING, sign)
        inside = rect.adjusted(_SIGN + 2 * PADDING, PADDING, -PADDING, 0)
        used = paint_line(painter, inside, demibold(font), total, theme.text)
        tone = getattr(theme, OUTCOME_TONES[row.outcome])
        paint_line(painter, inside.adjusted(used + PADDING, 0, 0, 0), font, found, tone)
        below = inside.adjusted(0, option.fontMetrics.height(), 0, 0)
        paint_line(painter, below, font, subject, theme.muted, Qt.TextElideMode.ElideMiddle)
        painter.restore()


def _rank(row: TotalRow) -> int:
    return row.check.status.rank
