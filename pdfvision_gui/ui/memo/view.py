"""The memo, readable as a document, with each claim marked by how it stands."""

from __future__ import annotations

import time
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QMenu, QTextEdit, QToolTip

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.review import Outcome
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.ui.canvas.scroll_marks import MarkedScrollBar, Tick
from pdfvision_gui.ui.memo.document import MemoDocument
from pdfvision_gui.ui.outcome_signs import OUTCOME_TONES, outcome_picture
from pdfvision_gui.ui.theme import Colours, colours
from pdfvision_gui.ui.widgets import as_tooltip

_TURN_SECONDS = 0.008
_MOST_LIVE_EDITS = 8
"""Each gap that is opened in the text on show lays it out again. Past this, it is set anew."""
_SIGN = 14
_ROOM = _SIGN + 4
_OVERSCAN = 400
"""Positions beyond the corners of the view: a table's row need not start in its first cell."""


class ClaimMark(NamedTuple):
    span: Span
    outcome: Outcome | None
    """None while it is being checked."""
    is_judged: bool
    is_quiet: bool
    """A sentence without a figure is only underlined, or it would drown the figures."""
    caption: str


class MemoView(QTextEdit):
    """Signals: `chosen(key)` for a click on a mark; `claim_wanted()` for the selected words."""

    chosen = Signal(str)
    claim_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Memo")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self._bar = MarkedScrollBar()
        self._bar.ticks = self._ticks
        self._bar.rangeChanged.connect(lambda *_: self._bar.refresh())
        self.setVerticalScrollBar(self._bar)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.marks: dict[str, ClaimMark] = {}
        self._current: str | None = None
        self._memo: Memo | None = None
        self._shown: MemoDocument | None = None
        self._signed: set[Span] = set()
        """The stretches of the memo that have room for a sign after them."""
        self._placed: list[tuple[Span, str]] = []
        """The marks' positions in the document, in order."""
        self._rects: dict[Span, list[QRectF]] = {}
        self._steps: Iterator[None] = iter(())
        self._setting = QTimer(self, interval=0)
        self._setting.timeout.connect(self._set_more)

    @property
    def is_ready(self) -> bool:
        return self._shown is not None and not self._setting.isActive()

    @property
    def selected_span(self) -> Span | None:
        cursor = self.textCursor()
        if not (self._shown and self.is_ready and cursor.selectedText().strip()):
            return None
        return self._shown.span(cursor.selectionStart(), cursor.selectionEnd())

    def show_memo(self, memo: Memo | None, changes: Mapping[str, ClaimMark | None]) -> None:
        """`changes` are the marks that are new or may differ, with None for one that is gone."""
        moved = False
        for key, mark in changes.items():
            old = self.marks.pop(key, None)
            moved |= (old and old.span) != (mark and mark.span)
            if mark:
                self.marks[key] = mark
        is_other = memo is not self._memo and memo != self._memo
        self._memo = memo
        edits = len(self._wanted_signed() ^ self._signed) if moved else 0
        if memo and (is_other or edits > _MOST_LIVE_EDITS):
            self._steps = self._set(memo)
            self._setting.start()
        elif moved and self.is_ready:
            self._place_marks()
        self._bar.refresh()
        self.viewport().update()

    def select(self, key: str | None) -> None:
        """Outline its mark, put the caret there, and bring it into view."""
        self._current = key
        if key and key in self.marks and self._shown and self.is_ready:
            positions, bar = self._shown.positions(self.marks[key].span), self._bar
            cursor, scrolled = self.textCursor(), bar.value()
            cursor.setPosition(positions.start)
            self.setTextCursor(cursor)
            bar.setValue(scrolled)
            if rects := self._rects_of(positions):
                top, height = rects[0].top() - scrolled, self.viewport().height()
                if top < height * 0.05 or rects[-1].bottom() - scrolled > height * 0.85:
                    bar.setValue(round(rects[0].top() - height * 0.3))
        self.viewport().update()

    def rect_of(self, key: str) -> QRectF:
        """Of the mark's first line, in the viewport."""
        assert self._shown
        return self._rects_of(self._shown.positions(self.marks[key].span))[0].translated(
            -self._scrolled
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        """The marks go first, so that the words stand on them."""
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-self._scrolled)
            theme, seen = colours(), QRectF(event.rect()).translated(self._scrolled)
            for positions, key in self._in_view():
                rects = self._rects_of(positions)
                if rects and rects[0].top() < seen.bottom() and rects[-1].bottom() > seen.top():
                    self._paint_mark(painter, theme, rects, key)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rects.clear()
        super().resizeEvent(event)
        # The lines break anew, which may push the selected claim out of view.
        if event.size().width() != event.oldSize().width() and not self.selected_span:
            self.select(self._current)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_on_mark = not event.buttons() and self._key_at(event.position())
        shape = Qt.CursorShape.PointingHandCursor if is_on_mark else Qt.CursorShape.IBeamCursor
        self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection() and (key := self._key_at(event.position())):
            self.chosen.emit(key)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            key = self._key_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), as_tooltip(self.marks[key].caption) if key else "")
            return True
        return super().viewportEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, run in (("Make a Claim of It", self.claim_wanted.emit), ("Copy", self.copy)):
            menu.addAction(text, run).setEnabled(self.selected_span is not None)
        menu.popup(event.globalPos())

    @property
    def _scrolled(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self._bar.value())

    def _wanted_signed(self) -> set[Span]:
        return {mark.span for mark in self.marks.values() if not mark.is_quiet}

    def _set(self, memo: Memo) -> Iterator[None]:
        self._signed = self._wanted_signed()
        return self._setting_steps(memo, sorted(self._signed))

    def _setting_steps(self, memo: Memo, signed: list[Span]) -> Iterator[None]:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.1)
        document = MemoDocument(memo, font)
        yield from document.fill()
        for span in signed:
            document.leave_room(span, _ROOM)
            yield
        old, self._shown = self._shown, document
        document.setParent(self)
        self.setDocument(document)
        if old:
            old.deleteLater()

    def _set_more(self) -> None:
        deadline = time.monotonic() + _TURN_SECONDS
        for _ in self._steps:
            if time.monotonic() > deadline:
                return
        self._setting.stop()
        self._place_marks()
        self.select(self._current)

    def _place_marks(self) -> None:
        assert self._shown
        document, wanted = self._shown, self._wanted_signed()
        for span in self._signed - wanted:
            document.leave_room(span, 0)
        for span in wanted - self._signed:
            document.leave_room(span, _ROOM)
        self._signed = wanted
        self._placed = sorted((document.positions(m.span), key) for key, m in self.marks.items())
        self._rects.clear()
        self._bar.refresh()

    def _in_view(self) -> list[tuple[Span, str]]:
        if not self.is_ready:
            return []
        corners = QPoint(0, 0), self.viewport().rect().bottomRight()
        first, last = (self.cursorForPosition(corner).position() for corner in corners)
        end = bisect_left(self._placed, last + _OVERSCAN, key=lambda each: each[0].start)
        return [each for each in self._placed[:end] if each[0].end > first - _OVERSCAN]

    def _key_at(self, point: QPointF) -> str | None:
        """Of marks within one another, the shortest."""
        point += self._scrolled
        under = [
            (positions.end - positions.start, key)
            for positions, key in self._in_view()
            if any(rect.contains(point) for rect in self._rects_of(positions))
        ]
        return min(under)[1] if under else None

    def _rects_of(self, positions: Span) -> list[QRectF]:
        """One for each line, in the document's coordinates."""
        if positions not in self._rects:
            self._rects[positions] = list(self._measure(*positions))
        return self._rects[positions]

    def _measure(self, start: int, end: int) -> Iterator[QRectF]:
        document = self.document()
        block = document.findBlock(start)
        while block.isValid() and block.position() < end:
            corner = document.documentLayout().blockBoundingRect(block).topLeft()
            layout, first, last = block.layout(), start - block.position(), end - block.position()
            for number in range(
                layout.lineForTextPosition(max(first, 0)).lineNumber(), layout.lineCount()
            ):
                line = layout.lineAt(number)
                if (begins := line.textStart()) >= last:
                    break
                ends = max(first, begins), min(last, begins + line.textLength())
                left, right = sorted(line.cursorToX(at)[0] for at in ends)  # type: ignore[index]
                yield QRectF(
                    left - 2, line.y() - 1, right - left + 2, line.height() + 2
                ).translated(corner)
            block = block.next()

    def _paint_mark(self, painter: QPainter, theme: Colours, rects: list[QRectF], key: str) -> None:
        mark, is_current = self.marks[key], key == self._current
        tone = OUTCOME_TONES[mark.outcome]
        fill = theme.hover if mark.outcome is None else getattr(theme, f"{tone}_fill")
        is_plain = mark.is_quiet and not mark.is_judged
        if is_plain and not is_current:
            painter.setPen(QPen(QColor(theme.faint), 1, Qt.PenStyle.DotLine))
            for rect in rects:
                painter.drawLine(rect.bottomLeft(), rect.bottomRight())
            return
        painter.setPen(QPen(QColor(theme.accent), 2) if is_current else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.chosen if is_plain else fill))
        for rect in rects:
            painter.drawRoundedRect(rect, 4, 4)
        if not is_plain:
            sign = outcome_picture(mark.outcome, mark.is_judged, _SIGN, self.devicePixelRatioF())
            left = rects[-1].right() + 1 if mark.is_quiet else rects[-1].right() - _SIGN - 2
            painter.drawPixmap(QPoint(round(left), round(rects[-1].center().y() - _SIGN / 2)), sign)

    def _ticks(self) -> Iterator[Tick]:
        theme, length = colours(), len(self._memo.text) if self._memo else 0
        for mark in self.marks.values() if self._bar.maximum() else ():
            if mark.outcome in (Outcome.FAILS, Outcome.OPEN) and not mark.is_quiet:
                colour = getattr(theme, OUTCOME_TONES[mark.outcome])
                yield mark.span.start / max(length, 1), colour, mark.outcome is Outcome.OPEN
