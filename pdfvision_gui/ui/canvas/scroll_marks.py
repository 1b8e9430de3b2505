"""A scroll bar that shows where the hits and the unread pages are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar

Tick = tuple[float, str, bool]
"""How far down the document, in what colour, and whether it is a warning."""


class MarkedScrollBar(QScrollBar):
    def __init__(self) -> None:
        super().__init__()
        self.ticks: Callable[[], Iterable[Tick]] = tuple
        self._drawn: dict[str, list[QRect]] | None = None
        self._drawn_for_height = 0

    def refresh(self) -> None:
        self._drawn = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drawn is None or self._drawn_for_height != self.height():
            self._drawn, self._drawn_for_height = self._by_colour(), self.height()
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, marks in self._drawn.items():
                painter.setBrush(QColor(colour))
                painter.drawRects(marks)

    def _by_colour(self) -> dict[str, list[QRect]]:
        reach, width = (self.height() - 3) / 2, self.width() - 5
        marks = defaultdict(list)
        for y, colour, warns in {(2 * int(at * reach), c, w) for at, c, w in self.ticks()}:
            marks[colour].append(QRect(0, y, 4, 3) if warns else QRect(4, y, width, 2))
        return marks
