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
from pdfvision_gui.ui.evidence.strips import fits_folded, folded
from pdfvision_gui.ui.evidence.subjects import Subject
from pdfvision_gui.ui.theme import colours
from pdfvision_gui.ui.widgets import Dialog, named, stack
from pdfvision_gui.workers.pool import WorkerPool
from pdfvision_gui.workers.tasks import render_rgb

_MARGIN = 8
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
        self._subject: Subject | None = None
        self._drawn: tuple[Subject, QSizeF] | None = None
        self._busy = False
        self._failure = ""
        self.image: QImage | None = None

    def sizeHint(self) -> QSize:
        return QSize(300, 220)

    def show_subject(self, subject: Subject | None) -> None:
        # While a region is dragged its last picture may stay, but never another hit's.
        if _identity(subject) != _identity(self._subject):
            self.image, self._failure, self._drawn = None, "", None
            self.update()
        self._subject = subject
        self._draw()

    def enlarge(self) -> None:
        if subject := self._subject:
            self._scope.run(lambda: QImage.fromData(subject.png()), partial(_show_whole, self))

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
        subject = self._subject
        if subject and self.isVisible() and not self._busy and (subject, room) != self._drawn:
            self._busy, self._drawn = True, (subject, room)
            arrived = partial(self._arrived, subject)
            work = partial(_picture, self._pool, subject, room, self.devicePixelRatioF())
            self._scope.run(work, arrived, arrived)

    def _arrived(self, subject: Subject, result: QImage | PdfVisionError) -> None:
        self._busy = False
        if _identity(subject) == _identity(self._subject):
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


def _identity(subject: Subject | None) -> object:
    return subject and (subject.pick.document, subject.pick.page, subject.pick.hit)


def _picture(pool: WorkerPool, subject: Subject, room: QSizeF, ratio: float) -> QImage:
    if subject.options.proofs:
        proof = QImage.fromData(subject._replace(options=subject.options._replace(scale=2)).png())
        size = room.toSize().boundedTo(proof.size())
        smooth = Qt.TransformationMode.SmoothTransformation
        return proof.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, smooth)
    document, page, region, *_ = subject.pick
    geometry = document.survey(page).geometry.rotated(subject.options.turn)
    shown = geometry.to_display(region)
    scale = min(room.width() / shown.width, room.height() / shown.height, _MOST_ZOOM * ratio)
    readable = _READABLE_ZOOM * ratio
    if scale < readable and fits_folded(QSizeF(shown.width, shown.height) * readable, room):
        scale = readable
    width, height = geometry.pixel_size(region, scale)
    task = partial(render_rgb, document.file, page, region, (width, height), subject.options.turn)
    samples = pool.submit(task, priority=0.5).result()
    crop = QImage(samples, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
    return folded(crop, math.ceil(room.width()))
