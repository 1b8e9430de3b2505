"""The form in which a person says how a figure is to be read."""

from __future__ import annotations

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from pdfvision_gui.core.claims.model import Correction, Interpretation, Operator
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.ui.widgets import (
    LineEdit,
    button,
    label,
    named,
    row,
    small_label,
    stack,
    with_native_keys,
)

_OPERATORS = {
    Operator.VALUE: "The figure itself",
    Operator.SUM: "Sum",
    Operator.DIFFERENCE: "First less second",
    Operator.RATIO: "First over second",
    Operator.GROWTH: "Growth to first from second",
    Operator.AVERAGE: "Average",
    Operator.PRODUCT: "Product",
}
_PAIRED = Operator.DIFFERENCE, Operator.RATIO, Operator.GROWTH
_HINT = (
    "Click figures on the page; Ctrl+D adds selected cells or a hit. A second click takes one out."
)


class CorrectionForm(QWidget):
    """Signals: `submitted(Correction)`; `cancelled()`; `picked()` when `operands` change."""

    submitted = Signal(object)
    cancelled = Signal()
    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.operands: list[Hit] = []
        self._before, self._reading = Correction(), Interpretation()
        self._title = label(tone="strong", wrap=True)
        self.subject = named(
            LineEdit(placeholderText="such as net sales, or Europe revenue"), "Subject"
        )
        self.period = named(LineEdit(placeholderText="such as 2024, or Q2 2024"), "Period")
        self.operator = named(QComboBox(), "Calculation")
        self.operator.addItems(list(_OPERATORS.values()))
        self.operator.currentIndexChanged.connect(self._refresh)
        self._cells = label(wrap=True)
        self._submit = button("Check Again", self._finish, "primary")
        self._reset = button("Read It from the Memo", lambda: self.submitted.emit(Correction()))
        words = row(self.subject, label("Period"), self.period)
        words.setStretch(0, 1)
        words.setStretch(2, 1)
        cells = row(self.operator, self._cells, spacing=10)
        cells.setStretch(1, 1)
        form = QFormLayout()
        form.addRow("Subject", words)
        form.addRow("Or cells", cells)
        hint = small_label(with_native_keys(_HINT), wrap=True)
        buttons = row(self._submit, button("Cancel", self.cancelled.emit), None, self._reset)
        self.setLayout(stack(self._title, form, hint, None, buttons))
        self.setFocusProxy(self.subject)

    def start(self, entry: Entry) -> None:
        self._before = before = entry.claim.correction or Correction()
        self._reading = (entry.check and entry.check.memo_says) or Interpretation()
        self._title.setText(f"What is {entry.claim.figure}?")
        self.subject.setText(before.subject or self._reading.subject)
        self.period.setText(before.period or self._reading.period)
        self.operands = list(before.operands)
        self._operator = before.operator or Operator.VALUE
        self._reset.setVisible(entry.claim.correction is not None)
        self._refresh()
        self.subject.setFocus()
        self.subject.selectAll()

    def toggle(self, hit: Hit) -> None:
        """Add the cell, or take it out."""
        others = [operand for operand in self.operands if not operand.same_place(hit)]
        self.operands = others if len(others) < len(self.operands) else [*others, hit]
        if len(self.operands) > 1 and self._operator is Operator.VALUE:
            self._operator = Operator.SUM
        elif len(self.operands) == 1 and self._operator is Operator.SUM:
            self._operator = Operator.VALUE
        self._refresh()
        self.operator.setFocus()
        self.picked.emit()

    def event(self, event: QEvent) -> bool:
        """Esc is the form's, though the window has a use for it too."""
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._submit.click()
        else:
            super().keyPressEvent(event)

    @property
    def _operator(self) -> Operator:
        return list(_OPERATORS)[self.operator.currentIndex()]

    @_operator.setter
    def _operator(self, operator: Operator) -> None:
        self.operator.setCurrentIndex(list(_OPERATORS).index(operator))

    def _refresh(self) -> None:
        count, operator = len(self.operands), self._operator
        fits = (
            count == 1
            if operator is Operator.VALUE
            else count == 2
            if operator in _PAIRED
            else count > 1
        )
        cells = ",  ".join(map(_described, self.operands)) or "None picked"
        wanted = "one cell" if operator is Operator.VALUE else "two cells"
        self._cells.setText(cells if fits or not count else f"{cells} — this takes {wanted}")
        self._submit.setEnabled(fits or not count)

    def _finish(self) -> None:
        before, reading = self._before, self._reading
        subject, period = self.subject.text().strip(), self.period.text().strip()
        self.submitted.emit(
            replace(
                before,
                # What stands as the memo was read stays the memo's to say.
                subject=subject if before.subject or subject != reading.subject else "",
                period=period if before.period or period != reading.period else "",
                operator=self._operator if self.operands else None,
                operands=tuple(self.operands),
            )
        )


def _described(hit: Hit) -> str:
    label = hit.figure.row_label if hit.figure else None
    return f"{hit.text} ({label[:40]})" if label else hit.text or f"a cell on page {hit.page}"
