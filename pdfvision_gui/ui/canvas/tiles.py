"""Pictures of pages, drawn in tiles by workers, kept for a while and painted."""

from __future__ import annotations

import math
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.core.text.page import PdfFile
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.canvas.marks import rect_of
from pdfvision_gui.ui.theme import LIGHT
from pdfvision_gui.workers.pool import WorkerPool
from pdfvision_gui.workers.tasks import render_rgb

_SIDE = 768
_WORTH_FINISHING_SECONDS = 1.0


class Tile(NamedTuple):
    """A part of a page that is drawn `page_size` device pixels large."""

    page: int
    geometry: PageGeometry
    """With `turn` added."""
    turn: int
    page_size: tuple[int, int]
    pixels: Box

    @property
    def share(self) -> Box:
        """Its place as fractions of the page as shown."""
        (width, height), box = self.page_size, self.pixels
        return Box(box.left / width, box.top / height, box.right / width, box.bottom / height)

    @property
    def region(self) -> Box:
        (width, height), share = self.geometry.display_size, self.share
        shown = Box(
            share.left * width, share.top * height, share.right * width, share.bottom * height
        )
        return self.geometry.from_display(shown)


def tiles_of(
    page: int, geometry: PageGeometry, turn: int, scale: float, seen: Box
) -> Iterator[Tile]:
    """The tiles under `seen`, which is in device pixels from the page's corner."""
    width, height = size = geometry.pixel_size(geometry.bounds, scale)
    whole = Box(0, 0, width, height)
    part = seen.clamped(whole)
    if part.area:
        for top in range(int(part.top // _SIDE) * _SIDE, math.ceil(part.bottom), _SIDE):
            for left in range(int(part.left // _SIDE) * _SIDE, math.ceil(part.right), _SIDE):
                pixels = Box.sized(left, top, _SIDE, _SIDE).clamped(whole)
                yield Tile(page, geometry, turn, size, pixels)


class TileStore(QObject):
    """Signals: `changed()` when a tile has arrived or a page has failed."""

    changed = Signal()

    def __init__(
        self, file: PdfFile, pool: WorkerPool, scope: Scope, *, most_pixels: int, priority: int = 0
    ) -> None:
        super().__init__()
        self._file, self._pool, self._scope = file, pool, scope
        self._most_pixels, self._priority = most_pixels, priority
        self._images: OrderedDict[Tile, QImage] = OrderedDict()
        self._held = 0.0
        self._pending: dict[Tile, tuple[Future[bytes], float]] = {}
        self.failures: dict[int, PdfVisionError] = {}

    def image(self, tile: Tile) -> QImage | None:
        if tile in self._images:
            self._images.move_to_end(tile)
        return self._images.get(tile)

    def stand_ins(self, wanted: Tile) -> list[tuple[Tile, QImage]]:
        """Tiles of the same page from other zooms, the nearest zoom last."""
        others = [
            (tile, image)
            for tile, image in self._images.items()
            if (tile.page, tile.turn) == (wanted.page, wanted.turn)
            and tile.share.shared_area(wanted.share)
        ]
        others.sort(key=lambda other: -abs(math.log(other[0].page_size[0] / wanted.page_size[0])))
        return others[-6:]

    def want(self, tiles: Iterable[Tile]) -> None:
        """Ask for these, the first most urgently, and no longer for any other."""
        wanted = {tile: None for tile in tiles if tile.page not in self.failures}
        for tile, (future, since) in list(self._pending.items()):
            if tile not in wanted:
                stuck = time.monotonic() - since > _WORTH_FINISHING_SECONDS
                if stuck:
                    self._pool.abort(future)
                if stuck or future.cancel():
                    del self._pending[tile]
        for rank, tile in enumerate(wanted):
            if tile not in self._images and tile not in self._pending:
                self._request(tile, rank)
        while self._held > self._most_pixels:
            if not (spare := next((tile for tile in self._images if tile not in wanted), None)):
                break
            self._held -= spare.pixels.area
            del self._images[spare]

    def release(self) -> None:
        self.want(())
        self._images.clear()
        self._held = 0

    def _request(self, tile: Tile, rank: int) -> None:
        size = int(tile.pixels.width), int(tile.pixels.height)
        task = partial(render_rgb, self._file, tile.page, tile.region, size, tile.turn)
        future = self._pool.submit(task, priority=self._priority + rank / 1000)
        self._pending[tile] = future, time.monotonic()
        self._scope.watch(future, partial(self._arrived, tile, size), partial(self._failed, tile))

    def _arrived(self, tile: Tile, size: tuple[int, int], samples: bytes) -> None:
        self._pending.pop(tile, None)
        image = QImage(samples, *size, 3 * size[0], QImage.Format.Format_RGB888)
        self._held += 0 if tile in self._images else tile.pixels.area
        self._images[tile] = image.convertToFormat(QImage.Format.Format_RGB32)
        self.changed.emit()

    def _failed(self, tile: Tile, error: PdfVisionError) -> None:
        self._pending.pop(tile, None)
        self.failures[tile.page] = error
        self.changed.emit()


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
