"""A small picture of a piece of evidence."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from pdfvision_gui.core.claims.evidence import Evidence
from pdfvision_gui.services.review.sources import Sources
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.canvas.marks import rect_of
from pdfvision_gui.ui.theme import SELECTION_COLOUR, colours
from pdfvision_gui.workers.pool import WorkerPool
from pdfvision_gui.workers.render_tasks import render_png

_ROOM = QSize(315, 130)
_MOST_ZOOM = 1.6
_MARGIN = 8


class Picture(QWidget):
    """Hidden until it is drawn, and for good if it cannot be: the page itself says why."""

    def __init__(self, piece: Evidence, sources: Sources, pool: WorkerPool, scope: Scope) -> None:
        super().__init__()
        self.setAccessibleName(f"Picture of the place on page {piece.page}")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()
        self.image, self._outline = QImage(), QRectF()
        density = self.devicePixelRatioF()

        def draw() -> tuple[QImage, QRectF]:
            document = sources.open_version(piece.file, piece.sha256)
            geometry = document.survey(piece.page).geometry
            subject = piece.hit.bbox if piece.hit else piece.region
            region = subject.padded(_MARGIN).clamped(geometry.bounds)
            shown = geometry.to_display(region)
            zoom = min(_MOST_ZOOM, _ROOM.width() / shown.width, _ROOM.height() / shown.height)
            task = partial(render_png, document.file, piece.page, region, zoom * density)
            image = QImage.fromData(pool.submit(task).result())
            image.setDevicePixelRatio(density)
            outline = geometry.to_display(subject).moved(-shown.left, -shown.top).scaled(zoom)
            return image, rect_of(outline.padded(1))

        scope.run(draw, self._drawn, lambda _: None)

    def _drawn(self, drawn: tuple[QImage, QRectF]) -> None:
        self.image, self._outline = drawn
        self.setFixedHeight(round(self.image.deviceIndependentSize().height()) + 1)
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.image)
            painter.setPen(QColor(colours().line))
            painter.drawRect(QRectF(self.rect().topLeft(), self.image.deviceIndependentSize()))
            painter.setPen(QPen(QColor(SELECTION_COLOUR), 1, Qt.PenStyle.DashLine))
            painter.drawRect(self._outline)
