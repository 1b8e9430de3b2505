"""What is drawn over a page. Each kind differs in line as well as in colour."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QTransform

from pdfvision_gui.core.geometry import Box, PageGeometry

_QUERY_LINES = (
    Qt.PenStyle.SolidLine,
    Qt.PenStyle.DotLine,
    Qt.PenStyle.DashDotLine,
    Qt.PenStyle.DashDotDotLine,
)


class Style(Enum):
    HIT = auto()
    UNSURE = auto()
    """Dashed: OCR has low confidence in it."""
    HIDDEN = auto()
    """Hatched: no reader can see it."""
    CURRENT = auto()
    REGION = auto()
    OFFER = auto()
    """A dashed outline around something that can be picked."""
    TEXT = auto()
    """Selected text."""


class Mark(NamedTuple):
    """Boxes in page-view units. Hits of different `variant` get different outlines."""

    boxes: Sequence[Box]
    colour: str
    style: Style = Style.HIT
    variant: int = 0


MarkSource = Callable[[int], Iterable[Mark]]
"""The marks of a page."""


def rect_of(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.right - box.left, box.bottom - box.top)


def paint_mark(painter: QPainter, mark: Mark, to_widget: QTransform) -> None:
    colour = QColor(mark.colour)
    tint = QColor(colour)
    tint.setAlpha(90 if mark.style is Style.HIT else 60)
    pen, brush, margin = QPen(colour.darker(125), 1), QBrush(tint), 0.5
    match mark.style:
        case Style.HIT:
            margin += 0.5 * bool(mark.variant)
            pen.setStyle(_QUERY_LINES[mark.variant % len(_QUERY_LINES)])
            pen.setWidthF(1.5 if mark.variant else 1)
        case Style.UNSURE:
            pen = QPen(colour.darker(150), 1.5, Qt.PenStyle.DashLine)
        case Style.HIDDEN:
            pen, brush = QPen(colour, 1.5), QBrush(colour, Qt.BrushStyle.BDiagPattern)
        case Style.CURRENT:
            pen, brush, margin = QPen(colour, 2), QBrush(), 1.5
        case Style.REGION:
            tint.setAlpha(14)
            pen, brush, margin = QPen(colour, 1.25), QBrush(tint), 0
        case Style.OFFER:
            pen, brush = QPen(colour, 1.5, Qt.PenStyle.DashLine), QBrush()
        case Style.TEXT:
            pen = QPen(Qt.PenStyle.NoPen)
    rects = (to_widget.mapRect(rect_of(box)) for box in mark.boxes)
    # As a highlighter does, it leaves black print black. An outline must show on any ground.
    grown = [rect.adjusted(-margin, -margin, margin, margin) for rect in rects]
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRects(grown)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(grown)


def page_transform(geometry: PageGeometry, frame: Box) -> QTransform:
    """From page-view units to the pixels in which the page has `frame`."""
    width, height = geometry.display_size
    origin, right, down = (
        geometry.to_display(Box(x, y, x, y)) for x, y in ((0, 0), (1, 0), (0, 1))
    )
    shown = QTransform(
        right.left - origin.left, right.top - origin.top,
        down.left - origin.left, down.top - origin.top,
        origin.left, origin.top,
    )  # fmt: skip
    return shown * QTransform(
        frame.width / width, 0, 0, frame.height / height, frame.left, frame.top
    )
