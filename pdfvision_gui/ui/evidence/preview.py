"""A live picture of the selection."""

from __future__ import annotations

import math
from functools import partial

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QWidget

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.evidence.crops import Crop
from pdfvision_gui.ui.evidence.strips import fits_folded, folded
from pdfvision_gui.ui.theme import colours
from pdfvision_gui.ui.widgets import Dialog, named, stack
from pdfvision_gui.workers.pool import WorkerPool
from pdfvision_gui.workers.tasks import render_rgb

_MARGIN = 8
_HIGHEST_ROW = 30
_READABLE_ZOOM, _MOST_ZOOM = 1.6, 4


class Preview(QFrame):
    """One picture is drawn at a time, and then the latest that was asked for."""

    def __init__(self, pool: WorkerPool, scope: Scope) -> None:
        super().__init__()
        self.setAccessibleName("Preview of the crop")
        self.setToolTip("Click to see the picture as it will be exported")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(110)
        self._pool, self._scope = pool, scope
        self._crop: Crop | None = None
        self._drawn: tuple[Crop, QSizeF] | None = None
        self._busy = False
        self._failure = ""
        self.image: QImage | None = None

    def sizeHint(self) -> QSize:
        return QSize(300, 220)

    def show_crop(self, crop: Crop | None) -> None:
        # While a region is dragged its last picture may stay, but never another hit's.
        if _identity(crop) != _identity(self._crop):
            self.image, self._failure, self._drawn = None, "", None
            self.update()
        self._crop = crop
        self._draw()

    def enlarge(self) -> None:
        if crop := self._crop:
            self._scope.run(lambda: QImage.fromData(crop.png()), partial(_show_whole, self))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.enlarge()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        with QPainter(self) as painter:
            if self.image:
                size, ratio = QSizeF(self.image.size()), self.devicePixelRatioF()
                fitted = size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
                target = QRectF(room.topLeft(), fitted.boundedTo(size / ratio))
                target.moveCenter(room.center())
                target.moveTopLeft(target.topLeft().toPoint().toPointF())
                painter.drawImage(target, self.image)
            else:
                painter.setPen(QColor(colours().danger))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(room, flags, self._failure)

    def _draw(self) -> None:
        room = (QSizeF(self.size()) - QSizeF(2 * _MARGIN, 2 * _MARGIN)) * self.devicePixelRatioF()
        crop = self._crop
        if crop and self.isVisible() and not self._busy and (crop, room) != self._drawn:
            self._busy, self._drawn = True, (crop, room)
            arrived = partial(self._arrived, crop)
            work = partial(_picture, self._pool, crop, room, self.devicePixelRatioF())
            self._scope.run(work, arrived, arrived)

    def _arrived(self, crop: Crop, result: QImage | PdfVisionError) -> None:
        self._busy = False
        if _identity(crop) == _identity(self._crop):
            self.image = result if isinstance(result, QImage) else None
            self._failure = "" if self.image else str(result)
            self.update()
        self._draw()


def _show_whole(parent: QWidget, image: QImage) -> None:
    dialog = Dialog(parent.window(), f"{image.width():,} × {image.height():,} pixels")
    picture, area = named(QLabel(), "The picture as exported"), QScrollArea()
    picture.setPixmap(QPixmap.fromImage(image))
    area.setWidget(picture)
    area.setAlignment(Qt.AlignmentFlag.AlignCenter)
    dialog.setLayout(stack(area, margin=_MARGIN))
    dialog.resize((image.size() + QSize(48, 48)).boundedTo(parent.window().size()))
    dialog.show()


def _identity(crop: Crop | None) -> object:
    return crop and (crop.pick.document, crop.pick.page, crop.pick.hit)


def _picture(pool: WorkerPool, crop: Crop, room: QSizeF, ratio: float) -> QImage:
    if crop.options.proofs:
        proof = QImage.fromData(crop._replace(options=crop.options._replace(scale=2)).png())
        size = room.toSize().boundedTo(proof.size())
        smooth = Qt.TransformationMode.SmoothTransformation
        return proof.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, smooth)
    document, page, region, *_ = crop.pick
    geometry = document.survey(page).geometry.rotated(crop.options.turn)
    shown = geometry.to_display(region)
    scale = min(room.width() / shown.width, room.height() / shown.height, _MOST_ZOOM * ratio)
    readable = _READABLE_ZOOM * ratio
    is_row = shown.height < _HIGHEST_ROW
    if (
        is_row
        and scale < readable
        and fits_folded(QSizeF(shown.width, shown.height) * readable, room)
    ):
        scale = readable
    width, height = geometry.pixel_size(region, scale)
    task = partial(render_rgb, document.file, page, region, (width, height), crop.options.turn)
    samples = pool.submit(task, priority=0.5).result()
    picture = QImage(samples, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
    return folded(picture, math.ceil(room.width()))
