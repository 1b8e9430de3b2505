"""Small pictures of the pages, with their hit counts and a mark on those that are unread."""

from __future__ import annotations

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.navigation import Destination
from pdfvision_gui.core.wording import counted
from pdfvision_gui.ui.canvas.marks import rect_of
from pdfvision_gui.ui.canvas.tiles import Tile, TileStore, paint_page, tiles_of
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.documents.tabs import DocumentTabs
from pdfvision_gui.ui.search.hit_model import Index
from pdfvision_gui.ui.search.panel import SearchPanel
from pdfvision_gui.ui.theme import LIGHT, colours, query_colour
from pdfvision_gui.ui.widgets import LongList, is_selected, paint_placeholder
from pdfvision_gui.workers.pool import WorkerPool

_SIDE, _MARGIN = 150, 10
_PIXELS_KEPT = 3_000_000


class _PageModel(QAbstractListModel):
    def __init__(self, search: SearchPanel, parent: LongList) -> None:
        super().__init__(parent)
        self._search = search
        self.tab: DocumentTab | None = None

    def show(self, tab: DocumentTab | None) -> None:
        self.beginResetModel()
        self.tab = tab
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.tab.geometries) if self.tab else 0

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        caption, hits, unread = self.facts(index.row() + 1)
        return f"Page {caption}, {counted(hits, 'hit')}{', not searched' if unread else ''}"

    def facts(self, page: int) -> tuple[str, int, bool]:
        """Its caption, its number of hits, and whether it could not be searched."""
        assert self.tab
        printed = self.tab.labels.get(page)
        caption = f"{page} ({printed})" if printed else str(page)
        if not (results := self._search.session.results.get(self.tab.pdf)):
            return caption, 0, False
        hits = self._search.list.hits.listed(results.hits_on(page))
        return caption, len(hits), page in results.unsearched


class _ThumbnailDelegate(QStyledItemDelegate):
    def __init__(self, view: Thumbnails) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, theme, page = self._view, colours(), index.row() + 1
        if not view.tiles:
            return
        frame, tiles = view.place(page, option.rect)
        caption, hits, unread = view.pages.facts(page)
        sheet = rect_of(frame)
        painter.save()
        if is_selected(option):
            painter.fillRect(sheet.adjusted(-3, -3, 3, 3), QColor(theme.accent))
        paint_page(painter, page, frame, tiles, view.tiles, explain=False)
        painter.setPen(QColor(theme.muted))
        below = option.rect.adjusted(0, round(sheet.bottom()) - option.rect.top() + 5, 0, 0)
        painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, caption)
        inside = sheet.adjusted(4, 4, -4, -4)
        if hits:
            _badge(painter, inside, f"{hits:,}", query_colour(0), Qt.AlignmentFlag.AlignTop)
        if unread:
            _badge(painter, inside, "not searched", LIGHT.danger_fill, Qt.AlignmentFlag.AlignBottom)
        painter.restore()


class Thumbnails(LongList):
    def __init__(self, documents: DocumentTabs, search: SearchPanel, pool: WorkerPool) -> None:
        super().__init__("Pages")
        self._documents, self._pool = documents, pool
        self._following = False
        self.tiles: TileStore | None = None
        self.pages = _PageModel(search, self)
        self.setModel(self.pages)
        self.setItemDelegate(_ThumbnailDelegate(self))
        self.setSelectionMode(LongList.SelectionMode.SingleSelection)
        self.set_row_height(_SIDE + 2 * _MARGIN + self.fontMetrics().height())
        documents.opened.connect(lambda tab: tab.canvas.moved.connect(self._follow))
        documents.switched.connect(self._switch)
        search.session.progressed.connect(self.viewport().update)

    def place(self, page: int, row: QRect) -> tuple[Box, list[Tile]]:
        assert self.pages.tab
        layout, ratio = self.pages.tab.canvas.pages, self.devicePixelRatioF()
        geometry, scale = layout.geometry(page), _SIDE / max(layout.points(page)) * ratio
        pixels = Box.sized(0, 0, *geometry.pixel_size(geometry.bounds, scale))
        size = pixels.scaled(1 / ratio)
        left, top = (row.width() - size.width) // 2, (_SIDE - size.height) // 2
        frame = size.moved(left, row.top() + _MARGIN + top)
        return frame, list(tiles_of(page, geometry, layout.turn, scale, pixels))

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        if self.pages.tab and current.isValid() and not self._following:
            self.pages.tab.jump(Destination(current.row() + 1))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.tiles:
            paint_placeholder(self, "No document is open.")
            return
        last = self.rowAt(self.viewport().height())
        rows = range(max(self.rowAt(0), 0), last + 1 if last >= 0 else self.pages.rowCount())
        self.tiles.want(tile for row in rows for tile in self.place(row + 1, QRect())[1])

    def _switch(self) -> None:
        tab = self._documents.current
        if tab is self.pages.tab:
            return
        if self.tiles:
            self.tiles.release()
        self.tiles = None
        if tab:
            file = tab.document.file
            self.tiles = TileStore(
                file, self._pool, tab.scope, most_pixels=_PIXELS_KEPT, priority=5
            )
            self.tiles.changed.connect(self.viewport().update)
        self.pages.show(tab)
        self._follow()

    def _follow(self) -> None:
        if self.pages.tab and self.isVisible():
            self._following = True
            self.setCurrentIndex(self.pages.index(self.pages.tab.canvas.page - 1))
            self._following = False
            self.viewport().update()


def _badge(painter: QPainter, within: QRectF, text: str, fill: str, edge: Qt.AlignmentFlag) -> None:
    rect = painter.boundingRect(
        within.adjusted(0, 0, -5, 0), edge | Qt.AlignmentFlag.AlignRight, text
    )
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(rect.adjusted(-5, 0, 5, 0), 7, 7)
    painter.setPen(QColor(LIGHT.text))
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
