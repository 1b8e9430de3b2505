"""Paint one page of the canvas from its tiles."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.ui.canvas.marks import rect_of
from pdfvision_gui.ui.canvas.tiles import Tile, TileStore
from pdfvision_gui.ui.theme import LIGHT


def paint_page(
    painter: QPainter,
    page: int,
    frame: Box,
    tiles: Sequence[Tile],
    store: TileStore,
    *,
    explain: bool = True,
) -> bool:
    """Returns whether all of `tiles` were there, so that the page is sharp."""
    sheet = rect_of(frame)
    painter.fillRect(sheet.adjusted(-1, -1, 1, 2), QColor(0, 0, 0, 40))
    painter.fillRect(sheet, Qt.GlobalColor.white)
    sharp = True
    for tile in tiles:
        if image := store.image(tile):
            painter.drawImage(_place(tile, frame), image)
            continue
        sharp = False
        painter.save()
        painter.setClipRect(_place(tile, frame))
        for other, picture in store.stand_ins(tile):
            painter.drawImage(_place(other, frame), picture)
        painter.restore()
    if explain and not sharp and (error := store.failures.get(page)):
        painter.setPen(QColor(LIGHT.danger))
        seen = sheet.intersected(QRectF(painter.window())).adjusted(20, 20, -20, -20)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(seen, flags, f"Page {page} could not be drawn.\n{error}")
    return sharp


def _place(tile: Tile, frame: Box) -> QRectF:
    share, width, height = tile.share, frame.width, frame.height
    left, top = frame.left + share.left * width, frame.top + share.top * height
    return QRectF(left, top, share.width * width, share.height * height)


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
