"""Select text, follow links, and pick the hit under the pointer."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.navigation import PageLink
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.core.text.layer import Span, TextLayer
from pdfvision_gui.ui.canvas.marks import Mark, MarkStyle
from pdfvision_gui.ui.canvas.view import Canvas
from pdfvision_gui.ui.theme import SELECTION_COLOUR
from pdfvision_gui.ui.widgets import as_tooltip

_MARGIN = 4
_ACROSS = 6
_Position = tuple[int, int]
"""A page, and an offset in its text."""


class SelectTool(QObject):
    """`text_of` and `links_of` give None while a page is still being read.

    Signals: `followed(PageLink)`; `clicked(page, x, y)` for a click on no link.
    """

    followed = Signal(object)
    clicked = Signal(int, float, float)

    def __init__(
        self,
        canvas: Canvas,
        text_of: Callable[[int], TextLayer | None],
        links_of: Callable[[int], list[PageLink] | None],
    ) -> None:
        super().__init__(canvas)
        self._canvas, self._text_of, self._links_of = canvas, text_of, links_of
        self._pressed_at: QPointF | None = None
        self._anchor: _Position | None = None
        self._ends: tuple[_Position, _Position] | None = None

    @property
    def pages(self) -> range:
        return range(self._ends[0][0], self._ends[1][0] + 1) if self._ends else range(0)

    def selected_text(self, layers: dict[int, TextLayer]) -> str:
        lines = (
            layer.shown(part)
            for page, layer in layers.items()
            for span in self._span(page, layer)
            for _, part in layer.by_row(span)
        )
        return "\n".join(filter(None, lines))

    def selected_hit(self, page: int) -> Hit | None:
        """The selected words of a page. Those that no reader can see are left out of its text."""
        layer = self._text_of(page)
        span = next(self._span(page, layer), None) if layer else None
        if not (layer and span and (boxes := tuple(layer.boxes(span)))):
            return None
        return Hit(
            page,
            Box.around(boxes).padded(_MARGIN).clamped(self._canvas.pages.geometry(page).bounds),
            " ".join(layer.shown(span).split()),
            boxes,
            source=layer.source,
            struck=layer.struck(span),
            confidence=layer.confidence(span),
            origin=Origin.DRAWN,
        )

    def clear(self) -> None:
        self._select(None, None)

    def release(self) -> None:
        """Let go of the tab. The window makes no full collection that would find the cycle."""
        self._text_of = self._links_of = lambda _: None

    def select_page(self, page: int) -> None:
        self._select((page, 0), (page, 2**31))

    def marks(self, page: int) -> list[Mark]:
        layer = self._text_of(page) if page in self.pages else None
        if not layer:
            return []
        return [
            Mark(layer.boxes(span), SELECTION_COLOUR, MarkStyle.TEXT)
            for span in self._span(page, layer)
        ]

    def paint(self, painter: QPainter) -> None:
        """All that it shows is in `marks`."""

    def mouse(self, event: QMouseEvent) -> bool:
        point, kind = event.position(), event.type()
        page, x, y = self._canvas.to_page(point)
        link = next((link for link in self._links_of(page) or () if link.box.contains(x, y)), None)
        if kind == QEvent.Type.MouseMove and self._pressed_at is None:
            self._hover(page, x, y, link)
        elif kind == QEvent.Type.MouseMove:
            self._select(self._anchor, self._position(page, x, y))
        elif event.button() != Qt.MouseButton.LeftButton:
            return False
        elif kind == QEvent.Type.MouseButtonPress:
            self._pressed_at, self._anchor = point, self._position(page, x, y)
            self.clear()
        elif kind == QEvent.Type.MouseButtonDblClick:
            self._select_word(page, x, y)
        elif self._pressed_at is not None:
            if (point - self._pressed_at).manhattanLength() < 4:
                self.followed.emit(link) if link else self.clicked.emit(page, x, y)
            self._pressed_at = None
        return True

    def _hover(self, page: int, x: float, y: float, link: PageLink | None) -> None:
        layer = self._text_of(page)
        on_text = layer and any(row.box.contains(x, y) for row in layer.rows)
        cursor = Qt.CursorShape.IBeamCursor if on_text else Qt.CursorShape.ArrowCursor
        viewport = self._canvas.viewport()
        viewport.setCursor(Qt.CursorShape.PointingHandCursor if link else cursor)
        viewport.setToolTip(
            as_tooltip(link.target) if link and isinstance(link.target, str) else ""
        )

    def _span(self, page: int, layer: TextLayer) -> Iterator[Span]:
        if self._ends and page in self.pages:
            (first, start), (last, end) = self._ends
            size = len(layer.text)
            span = Span(start if page == first else 0, min(end, size) if page == last else size)
            if span.start < span.end:
                yield span

    def _select(self, one: _Position | None, other: _Position | None) -> None:
        self._ends = (min(one, other), max(one, other)) if one and other else None
        self._canvas.viewport().update()

    def _select_word(self, page: int, x: float, y: float) -> None:
        layer, position = self._text_of(page), self._position(page, x, y)
        if layer and position:
            start = end = position[1]
            while start and not layer.text[start - 1].isspace():
                start -= 1
            while end < len(layer.text) and not layer.text[end].isspace():
                end += 1
            self._select((page, start), (page, end))

    def _position(self, page: int, x: float, y: float) -> _Position | None:
        layer = self._text_of(page)
        if not layer or not layer.rows:
            return None
        row = min(layer.rows, key=lambda row: distance(row.frame, x, y, row.angle))
        along = Box(x, y, x, y).turned(-row.angle).left
        middles = {at: layer.frame(Span(at, at + 1)).centre[0] for at in range(row.start, row.end)}
        nearest = min(middles, key=lambda at: abs(middles[at] - along))
        leftward = middles[row.end - 1] < middles[row.start]
        return page, nearest + ((along > middles[nearest]) != leftward)


def distance(frame: Box, x: float, y: float, angle: float) -> float:
    """To a box in the upright frame of text that runs at `angle`.

    A step across the lines counts more, so that a pointer past the end of a line still means it.
    """
    (left, top, right, bottom), (x, y, *_) = frame, Box(x, y, x, y).turned(-angle)
    return math.hypot(max(left - x, 0, x - right), _ACROSS * max(top - y, 0, y - bottom))
