"""A scroll bar that shows where the hits and the unread pages are."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar

Tick = tuple[float, str, bool]
"""How far down the document, in what colour, and whether it is a warning."""


class MarkedScrollBar(QScrollBar):
    def __init__(self) -> None:
        super().__init__()
        self.ticks: Callable[[], Iterable[Tick]] = tuple
        self._drawn: set[tuple[int, str, bool]] | None = None
        self._drawn_for_height = 0

    def refresh(self) -> None:
        self._drawn = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drawn is None or self._drawn_for_height != self.height():
            self._drawn_for_height = self.height()
            reach = (self.height() - 3) / 2
            self._drawn = {(2 * int(at * reach), *look) for at, *look in self.ticks()}  # type: ignore[misc]
        with QPainter(self) as painter:
            for y, colour, warns in self._drawn:
                width = 4 if warns else self.width() - 5
                painter.fillRect(0 if warns else 4, y, width, 3 if warns else 2, QColor(colour))
