"""Draw a region, or reshape the selected one by its handles."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ui.canvas.marks import Mark, MarkStyle
from pdfvision_gui.ui.canvas.view import Canvas
from pdfvision_gui.ui.theme import SELECTION_COLOUR

_GRIP = 6
_LEAST_DRAG = 4
_Handle = tuple[int, int]
"""Which edges it moves: -1 for left or top, 1 for right or bottom, 0 for neither."""
_CURSORS = {
    (1, 0): Qt.CursorShape.SizeHorCursor,
    (0, 1): Qt.CursorShape.SizeVerCursor,
    (1, 1): Qt.CursorShape.SizeFDiagCursor,
    (1, -1): Qt.CursorShape.SizeBDiagCursor,
}


class CropTool(QObject):
    """Handles work with either tool; drawing needs `drawing`.

    Signals: `drawn(page, Box)` and `reshaped(page, Box)`, both all through a drag;
    `hovered(page)` while drawing is on.
    """

    drawn = Signal(int, object)
    reshaped = Signal(int, object)
    hovered = Signal(int)

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.drawing = False
        self.region: tuple[int, Box] | None = None
        self.offers: dict[int, list[Box]] = {}
        """Detected tables and figures by page, which one click selects."""
        self._drag: tuple[int, Box, _Handle | None] | None = None

    def marks(self, page: int) -> list[Mark]:
        offers = self.offers.get(page, []) if self.drawing else []
        marks = [Mark(offers, SELECTION_COLOUR, MarkStyle.OFFER)]
        if self.region and self.region[0] == page:
            marks.append(Mark([self.region[1]], SELECTION_COLOUR, MarkStyle.REGION))
        return marks

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(SELECTION_COLOUR), 1.25))
        painter.setBrush(Qt.GlobalColor.white)
        for point in self._handles().values():
            painter.drawRect(QRectF(point.x() - 2.5, point.y() - 2.5, 5, 5))

    def mouse(self, event: QMouseEvent) -> bool:
        point = event.position()
        if self._drag:
            self._dragged(point, done=event.type() == QEvent.Type.MouseButtonRelease)
            return True
        handle = next(
            (
                h
                for h, at in self._handles().items()
                if (at - point).manhattanLength() <= 1.5 * _GRIP
            ),
            None,
        )
        if not handle and not self.drawing:
            return False
        page, x, y = self._canvas.to_page(point)
        if (
            event.type() == QEvent.Type.MouseButtonPress
            and event.button() == Qt.MouseButton.LeftButton
        ):
            self._drag = (
                (*self.region, handle) if handle and self.region else (page, Box(x, y, x, y), None)
            )
        elif self.drawing:
            self.hovered.emit(page)
        cursor = handle and (_CURSORS.get(handle) or _CURSORS[-handle[0], -handle[1]])
        self._canvas.viewport().setCursor(cursor or Qt.CursorShape.CrossCursor)
        return True

    def _handles(self) -> dict[_Handle, QPointF]:
        if not self.region:
            return {}
        box = self._canvas.to_widget(*self.region)
        x, y = box.centre
        return {
            (dx, dy): QPointF(x + dx * box.width / 2, y + dy * box.height / 2)
            for dx in (-1, 0, 1)
            for dy in (-1, 0, 1)
            if dy or (dx and box.height > 4 * _GRIP)
        }

    def _dragged(self, point: QPointF, *, done: bool) -> None:
        assert self._drag
        page, start, handle = self._drag
        if done:
            self._drag = None
        edges = list(self._canvas.to_widget(page, start))
        for axis, (side, to) in enumerate(
            zip(handle or (1, 1), (point.x(), point.y()), strict=True)
        ):
            if side:
                edges[axis + side + 1] = to
        (left, right), (top, bottom) = sorted(edges[0::2]), sorted(edges[1::2])
        seen, pages = self._canvas.seen, self._canvas.pages
        box = pages.to_page(page, Box(left, top, right, bottom).moved(seen.left, seen.top))
        box = box.clamped(pages.geometry(page).bounds).rounded()
        if min(right - left, bottom - top) >= _LEAST_DRAG and box.area:
            (self.reshaped if handle else self.drawn).emit(page, box)
        elif done and not handle:
            under = [offer for offer in self.offers.get(page, []) if offer.contains(*start.centre)]
            if under:
                self.drawn.emit(page, min(under, key=lambda offer: offer.area))
