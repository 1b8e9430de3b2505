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


class MarkStyle(Enum):
    HIT = auto()
    UNSURE = auto()
    """Dashed: OCR has low confidence in it, it is struck out, or it differs from the query."""
    HIDDEN = auto()
    """Hatched: no reader can see it."""
    CURRENT = auto()
    REGION = auto()
    OFFER = auto()
    """A dashed outline around something that can be picked."""
    TEXT = auto()
    """Selected text."""
    NOTE = auto()
    """No outline, only `Mark.note` after the box."""


class Mark(NamedTuple):
    """Boxes in page-view units. Hits of different `variant` get different outlines."""

    boxes: Sequence[Box]
    colour: str
    style: MarkStyle = MarkStyle.HIT
    variant: int = 0
    note: str = ""


MarkSource = Callable[[int], Iterable[Mark]]
"""The marks of a page."""


def rect_of(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.right - box.left, box.bottom - box.top)


def paint_mark(painter: QPainter, mark: Mark, to_widget: QTransform) -> None:
    if mark.style is MarkStyle.NOTE:
        _paint_note(painter, mark, to_widget.mapRect(rect_of(mark.boxes[-1])))
        return
    colour = QColor(mark.colour)
    tint = QColor(colour)
    tint.setAlpha(90 if mark.style is MarkStyle.HIT else 60)
    pen, brush, margin = QPen(colour.darker(125), 1), QBrush(tint), 0.5
    match mark.style:
        case MarkStyle.HIT:
            margin += 0.5 * bool(mark.variant)
            pen.setStyle(_QUERY_LINES[mark.variant % len(_QUERY_LINES)])
            pen.setWidthF(1.5 if mark.variant else 1)
        case MarkStyle.UNSURE:
            pen = QPen(colour.darker(150), 1.5, Qt.PenStyle.DashLine)
        case MarkStyle.HIDDEN:
            pen, brush = QPen(colour, 1.5), QBrush(colour, Qt.BrushStyle.BDiagPattern)
        case MarkStyle.CURRENT:
            pen, brush, margin = QPen(colour, 2), QBrush(), 1.5
        case MarkStyle.REGION:
            tint.setAlpha(14)
            pen, brush, margin = QPen(colour, 1.25), QBrush(tint), 0
        case MarkStyle.OFFER:
            pen, brush = QPen(colour, 1.5, Qt.PenStyle.DashLine), QBrush()
        case MarkStyle.TEXT:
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


def _paint_note(painter: QPainter, mark: Mark, after: QRectF) -> None:
    """As large as the print beside it, on white so that it reads over the next column."""
    painter.save()
    font = painter.font()
    font.setPixelSize(max(round(0.85 * min(after.height(), after.width() * 2)), 6))
    font.setBold(True)
    painter.setFont(font)
    flags = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
    place = painter.boundingRect(after.translated(after.width() + 3, 0), flags, mark.note)
    if len(mark.note) > 1:
        painter.fillRect(place, Qt.GlobalColor.white)
    painter.setPen(QColor(mark.colour))
    painter.drawText(place, flags, mark.note)
    painter.restore()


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
