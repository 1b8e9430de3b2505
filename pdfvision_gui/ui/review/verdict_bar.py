"""The person's part: a note, and one button for each verdict."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QPlainTextEdit, QSizePolicy, QWidget

from pdfvision_gui.core.claims.review import Entry, Verdict
from pdfvision_gui.ui.outcome_signs import OUTCOME_TONES
from pdfvision_gui.ui.theme import colours
from pdfvision_gui.ui.widgets import row

VERDICT_KEYS = {Verdict.SUPPORTED: "S", Verdict.NOT_SUPPORTED: "N", Verdict.UNCLEAR: "U"}
_MOST_NOTE_LINES = 4
_PADDING = 7


class VerdictBar(QWidget):
    """Signals: `judged(Verdict | None)`; `noted(key, before, after)`; `note_left()`."""

    judged = Signal(object)
    noted = Signal(str, str, str)
    note_left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._key, self._text = "", ""
        self.note = _NoteBox(self)
        self.note.textChanged.connect(self._typed)
        self.buttons = {verdict: _VerdictButton(verdict) for verdict in Verdict}
        for verdict, each in self.buttons.items():
            each.clicked.connect(partial(self._clicked, verdict))
        layout = row(*self.buttons.values(), self.note)
        layout.setStretch(len(self.buttons), 1)
        self.setLayout(layout)

    def show_entry(self, entry: Entry | None, *, is_saved: bool) -> None:
        """While typing is on its way to the disk, the box is ahead of `entry`."""
        self.setEnabled(entry is not None)
        for verdict, each in self.buttons.items():
            each.setChecked(entry is not None and entry.verdict is verdict)
        key, text = (entry.key, entry.note) if entry else ("", "")
        if key != self._key or (is_saved and text != self._text):
            self._key = ""
            self.note.setPlainText(text)
            self.note.moveCursor(self.note.textCursor().MoveOperation.End)
            self._key, self._text = key, text

    def _clicked(self, verdict: Verdict, *_: object) -> None:
        self.judged.emit(None if self.buttons[verdict].isChecked() else verdict)

    def _typed(self) -> None:
        before, self._text = self._text, self.note.toPlainText()
        if self._key and before != self._text:
            self.noted.emit(self._key, before, self._text)


class _NoteBox(QPlainTextEdit):
    """Grows with its text. Enter and Escape leave it; Shift+Enter starts a line."""

    def __init__(self, bar: VerdictBar) -> None:
        super().__init__(placeholderText="Note (T)", tabChangesFocus=True)
        self.setAccessibleName("Note")
        self._left = bar.note_left
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        lines = min(max(round(self.document().size().height()), 1), _MOST_NOTE_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 16)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        leaves = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
        if leaves and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._left.emit()
        else:
            super().keyPressEvent(event)


class _VerdictButton(QAbstractButton):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(text=verdict.caption, checkable=True)
        self._verdict = verdict
        self.setToolTip(f"{verdict.caption}, and on to the next claim ({VERDICT_KEYS[verdict]})")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def nextCheckState(self) -> None:
        """It shows a verdict only once that is saved."""

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        width = metrics.horizontalAdvance(self.text()) + metrics.height() + 3 * _PADDING
        return QSize(width, metrics.height() + 2 * _PADDING + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, chosen = colours(), self.isChecked()
        tone = (
            getattr(theme, OUTCOME_TONES[self._verdict.outcome])
            if self.isEnabled()
            else theme.faint
        )
        frame = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        side = self.fontMetrics().height()
        spare = max(self.width() - self.sizeHint().width(), 0) // 2
        key = QRectF(_PADDING + spare + 0.5, (self.height() - side) // 2 + 0.5, side, side)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.accent if self.hasFocus() else theme.line))
            is_hot = self.isEnabled() and self.underMouse()
            painter.setBrush(QColor(tone if chosen else theme.hover if is_hot else theme.panel))
            painter.drawRoundedRect(frame, 5, 5)
            painter.setPen(QColor(theme.panel if chosen else tone))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(key, 3, 3)
            words = frame.adjusted(key.right() + _PADDING - 1, 0, 0, 0)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.text())
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.8)
            font.setBold(True)
            painter.setFont(font)
            painter.drawText(key, Qt.AlignmentFlag.AlignCenter, VERDICT_KEYS[self._verdict])
