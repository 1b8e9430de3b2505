"""The scrolling, zooming view of a document's pages."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.ui.canvas.layout import ACTUAL_SIZE, GAP, PageLayout
from pdfvision_gui.ui.canvas.marks import MarkSource, page_transform, paint_mark
from pdfvision_gui.ui.canvas.scroll_marks import MarkedScrollBar
from pdfvision_gui.ui.canvas.tiles import Tile, TileStore, paint_page, tiles_of
from pdfvision_gui.ui.theme import colours

_LEAST_ZOOM, _MOST_ZOOM = 0.02 * ACTUAL_SIZE, 32 * ACTUAL_SIZE
_MOST_REGION_ZOOM = 5 * ACTUAL_SIZE
_MARGIN = 30
_PINCH = Qt.NativeGestureType.ZoomNativeGesture
_MOUSE_EVENTS = (
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.MouseMove,
    QEvent.Type.MouseButtonRelease,
)


class PageFit(StrEnum):
    NONE = "none"
    WIDTH = "width"
    PAGE = "page"


class Viewpoint(NamedTuple):
    """What is in view: the spot at the middle of the top edge, as fractions of its page."""

    page: int = 1
    across: float = 0.5
    down: float = -0.02
    zoom: float = ACTUAL_SIZE
    fit: PageFit = PageFit.WIDTH
    turn: int = 0

    @classmethod
    def of(cls, stored: Any) -> Viewpoint:
        """From the settings file; the top of the document unless it holds a usable one."""
        try:
            across, down, zoom = numbers = [float(stored[key]) for key in cls._fields[1:4]]
            page, turn = int(stored["page"]), int(stored["turn"])
            view = cls(page, across, down, zoom, PageFit(stored["fit"]), turn)
        except (KeyError, TypeError, ValueError, OverflowError):
            return cls()
        return view if view.turn % 90 == 0 and all(map(math.isfinite, numbers)) else cls()


class Tool(Protocol):
    def mouse(self, event: QMouseEvent) -> bool:
        """Returns whether the event is dealt with, so that later tools do not see it."""

    def paint(self, painter: QPainter) -> None: ...


class Canvas(QAbstractScrollArea):
    """Signals: `moved()` after a scroll or zoom; `sharp()` when all that is in view is drawn."""

    moved = Signal()
    sharp = Signal()

    def __init__(self, geometries: Sequence[PageGeometry], tiles: TileStore) -> None:
        super().__init__()
        self._geometries, self._tiles = geometries, tiles
        self.pages = PageLayout(geometries)
        self.fit = PageFit.WIDTH
        self.mark_sources: dict[str, MarkSource] = {}
        self.tools: list[Tool] = []
        self.scroll_bar = MarkedScrollBar()
        self._asked_for: tuple[int, int] | None = None
        self.setVerticalScrollBar(self.scroll_bar)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Pages")
        self.viewport().setMouseTracking(True)
        tiles.changed.connect(self.viewport().update)

    @property
    def seen(self) -> Box:
        """The part of the sheet that is in view."""
        size = self.viewport().size()
        left, top = self.horizontalScrollBar().value(), self.scroll_bar.value()
        return Box.sized(left, top, size.width(), size.height())

    @property
    def page(self) -> int:
        """The page that is being read: the one just gone to, or the one a third down the view."""
        seen = self.seen
        if self._asked_for and self._asked_for[1] == seen.top:
            return self._asked_for[0]
        return self.pages.page_at(seen.top + min(seen.height / 3, seen.top + GAP))

    @property
    def pages_in_view(self) -> range:
        seen = self.seen
        return self.pages.pages_between(seen.top, seen.bottom)

    @property
    def viewpoint(self) -> Viewpoint:
        spot = self._spot(QPointF(self.seen.width / 2, 0))
        return Viewpoint(*spot, self.pages.zoom, self.fit, self.pages.turn)

    def restore(self, view: Viewpoint) -> None:
        if view.turn != self.pages.turn:
            self.pages = PageLayout(self._geometries, view.turn)
        self.fit, page = view.fit, min(max(view.page, 1), len(self.pages))
        self._lay_out(self._fitted(page) or view.zoom)
        self._pin((page, view.across, view.down), QPointF(self.seen.width / 2, 0))

    def set_zoom(self, zoom: float, about: QPointF | None = None) -> None:
        about = QPointF(self.viewport().rect().center()) if about is None else about
        spot, self.fit = self._spot(about), PageFit.NONE
        self._lay_out(zoom)
        self._pin(spot, about)

    def set_fit(self, fit: PageFit) -> None:
        page = self.page
        self.restore(self.viewpoint._replace(fit=fit, across=0.5))
        if fit is PageFit.PAGE:
            self.go_to(page)

    def turn(self, degrees: int) -> None:
        page = self.page
        self.restore(
            Viewpoint(
                page, zoom=self.pages.zoom, fit=self.fit, turn=(self.pages.turn + degrees) % 360
            )
        )
        self.go_to(page)

    def go_to(self, page: int, point: Box | None = None) -> None:
        """Put the top of a page, or a point on it, at the top of the view."""
        page = min(max(page, 1), len(self.pages))
        target = self.pages.to_sheet(page, point) if point else self.pages.frame(page)
        self.scroll_bar.setValue(round(max(target.top, self.pages.frame(page).top) - GAP))
        self._arrived(page)

    def scroll_screens(self, count: int) -> None:
        self.scroll_bar.setValue(self.scroll_bar.value() + count * self.scroll_bar.pageStep())

    def reveal(self, page: int, box: Box, *, centre: bool = False, least: bool = False) -> None:
        """Scroll only if needed, unless `box` is to be centred; with `least`, only that far."""
        target, seen = self.pages.to_sheet(page, box), self.seen
        if centre or target.left < seen.left or target.right > seen.right:
            self.horizontalScrollBar().setValue(round(target.centre[0] - seen.width / 2))
        if least:
            top = max(seen.top, target.bottom + 2 * _MARGIN - seen.height)
            self.scroll_bar.setValue(round(min(top, target.top - 2 * _MARGIN)))
        elif centre or target.top < seen.top + _MARGIN or target.bottom > seen.bottom - _MARGIN:
            self.scroll_bar.setValue(
                round(target.centre[1] - seen.height * (0.5 if centre else 0.4))
            )
        self._arrived(page)

    def zoom_to(self, page: int, box: Box) -> None:
        shown, seen = self.pages.geometry(page).to_display(box), self.seen
        room = (
            (seen.width - 3 * GAP) / max(shown.width, 1),
            (seen.height - 3 * GAP) / max(shown.height, 1),
        )
        self.set_zoom(min(*room, _MOST_REGION_ZOOM))
        self.reveal(page, box, centre=True)

    def to_widget(self, page: int, box: Box) -> Box:
        return self.pages.to_sheet(page, box).moved(-self.seen.left, -self.seen.top)

    def to_page(self, point: QPointF, page: int | None = None) -> tuple[int, float, float]:
        """The page under a point of the viewport, or the given one, and the point in its units."""
        x, y = point.x() + self.seen.left, point.y() + self.seen.top
        page = page or self.pages.page_at(y)
        return page, *self.pages.to_page(page, Box(x, y, x, y))[:2]

    def paintEvent(self, event: QPaintEvent) -> None:
        seen, sharp = self.seen, True
        wanted: list[Tile] = []
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().backdrop))
            for page in self.pages_in_view:
                frame, tiles = self._tiles_under(page, seen)
                wanted += tiles
                sharp &= paint_page(painter, page, frame, tiles, self._tiles)
                to_widget = page_transform(self.pages.geometry(page), frame)
                for source in self.mark_sources.values():
                    for mark in source(page):
                        paint_mark(painter, mark, to_widget)
            for tool in self.tools:
                tool.paint(painter)
        ahead = Box(seen.left, seen.top - seen.height / 2, seen.right, seen.bottom + seen.height)
        for page in self.pages.pages_between(ahead.top, ahead.bottom) if sharp else ():
            wanted += self._tiles_under(page, ahead)[1]
        self._tiles.want(wanted)
        if sharp:
            self.sharp.emit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in _MOUSE_EVENTS and isinstance(event, QMouseEvent):
            return any(tool.mouse(event) for tool in self.tools)
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == _PINCH:
            self.set_zoom(self.pages.zoom * (1 + event.value()), event.position())
            return True
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_zoom(self.pages.zoom * 1.0015 ** event.angleDelta().y(), event.position())
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.go_to(1 if event.key() == Qt.Key.Key_Home else len(self.pages))
        elif event.key() == Qt.Key.Key_Space:
            self.scroll_screens(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        before = event.oldSize().width() if event.oldSize().isValid() else self.seen.width
        spot, page = self._spot(QPointF(before / 2, 0)), self.page
        self._lay_out(self._fitted(page) or self.pages.zoom)
        self._pin(spot, QPointF(self.seen.width / 2, 0))
        self._arrived(page)

    def hideEvent(self, event: QHideEvent) -> None:
        self._tiles.release()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def _arrived(self, page: int) -> None:
        self._asked_for = page, self.scroll_bar.value()
        self.moved.emit()

    def _tiles_under(self, page: int, area: Box) -> tuple[Box, list[Tile]]:
        """The page's frame in the viewport, snapped to device pixels, and its tiles in `area`."""
        ratio, seen, geometry = self.devicePixelRatioF(), self.seen, self.pages.geometry(page)
        frame, scale = self.pages.frame(page), self.pages.zoom * ratio
        left, top = round((frame.left - seen.left) * ratio), round((frame.top - seen.top) * ratio)
        pixels = area.moved(-seen.left, -seen.top).scaled(ratio).moved(-left, -top)
        snapped = Box.sized(left, top, *geometry.pixel_size(geometry.bounds, scale))
        return snapped.scaled(1 / ratio), list(
            tiles_of(page, geometry, self.pages.turn, scale, pixels)
        )

    def _fitted(self, page: int) -> float | None:
        # Measured as if without a horizontal scroll bar, which would come and go with the zoom.
        (width, height), room = self.pages.points(page), self.maximumViewportSize()
        across, down = (room.width() - 2 * GAP) / width, (room.height() - 2 * GAP) / height
        return {PageFit.WIDTH: across, PageFit.PAGE: min(across, down)}.get(self.fit)

    def _lay_out(self, zoom: float) -> None:
        seen = self.seen
        self.pages.zoom = min(max(zoom, _LEAST_ZOOM), _MOST_ZOOM)
        self.pages.least_width = seen.width
        for bar, whole, part in (
            (self.horizontalScrollBar(), self.pages.width, seen.width),
            (self.scroll_bar, self.pages.height, seen.height),
        ):
            bar.setRange(0, min(max(round(whole - part), 0), 2**31 - 1))
            bar.setPageStep(round(0.92 * part))
            bar.setSingleStep(36)
        self.viewport().update()

    def _spot(self, point: QPointF) -> tuple[int, float, float]:
        x, y = point.x() + self.seen.left, point.y() + self.seen.top
        page = self.pages.page_at(y + GAP)
        frame = self.pages.frame(page)
        return page, (x - frame.left) / frame.width, (y - frame.top) / frame.height

    def _pin(self, spot: tuple[int, float, float], point: QPointF) -> None:
        page, across, down = spot
        frame = self.pages.frame(page)
        self.horizontalScrollBar().setValue(round(frame.left + across * frame.width - point.x()))
        self.scroll_bar.setValue(round(frame.top + down * frame.height - point.y()))
        self.moved.emit()
