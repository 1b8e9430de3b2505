"""One open document: its canvas, its tools, and where the reader has been."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QFileSystemWatcher, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.core.navigation import Destination, PageLink
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.core.text.layer import Source, TextLayer
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.canvas.cell_tool import CellTool
from pdfvision_gui.ui.canvas.crop_tool import CropTool
from pdfvision_gui.ui.canvas.select_tool import SelectTool
from pdfvision_gui.ui.canvas.tiles import TileStore
from pdfvision_gui.ui.canvas.view import Canvas, Viewpoint
from pdfvision_gui.ui.documents.library import PdfId, has_changed
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.widgets import Banner, stack
from pdfvision_gui.workers import tasks
from pdfvision_gui.workers.pool import WorkerPool

if TYPE_CHECKING:
    from pdfvision_gui.services.cells import SelectedCells

T = TypeVar("T")

_TILE_PIXELS = 10_000_000
"""More than a 4K screen. Tiles in view are kept even past it."""
_PAGES_KEPT = 24


class DocumentTab(QWidget):
    """Signals: `reload_wanted(PdfId)` after the file has changed; `outside_link(address)`."""

    reload_wanted = Signal(object)
    outside_link = Signal(str)

    def __init__(
        self, document: Document, geometries: Sequence[PageGeometry], pool: WorkerPool, scope: Scope
    ) -> None:
        super().__init__()
        self.document, self.geometries, self.scope = document, geometries, scope
        self.pdf = PdfId.of(document)
        self.path = self.pdf.path
        self.labels: dict[int, str] = {}
        """The printed page numbers, such as iv, where they are not the page's own."""
        self.ocr: Ocr | None = None
        """The pages that OCR has read, whose text can then be selected."""
        self._pool = pool
        self._tiles = TileStore(document.file, pool, scope, most_pixels=_TILE_PIXELS)
        self._fetched: dict[tuple[object, ...], Any] = {}
        self._hits_in_view: list[Hit] = []
        self.canvas = Canvas(geometries, self._tiles)
        self.crop = CropTool(self.canvas)
        self.select = SelectTool(self.canvas, self._text_of, self._links_of)
        self.cells = CellTool(self.canvas, self._tables_of)
        self.canvas.tools = [self.crop, self.cells, self.select]
        self.canvas.mark_sources.update(
            cells=self.cells.marks, text=self.select.marks, crop=self.crop.marks
        )
        self.cells.began.connect(self.select.clear)
        self.select.followed.connect(self._follow)
        self.crop.hovered.connect(self.offer_areas)
        self.behind: list[Viewpoint] = []
        self.ahead: list[Viewpoint] = []
        self.before_zoom: Viewpoint | None = None
        """The view to return to, while zoomed to a region."""
        self.banner = Banner(closable=True)
        self.setLayout(stack(self.banner, self.canvas, spacing=0))
        self._watcher = QFileSystemWatcher([str(self.path)] if self.path.exists() else [], self)
        self._watcher.fileChanged.connect(self._check_file)
        self.canvas.sharp.connect(self._read_labels, Qt.ConnectionType.SingleShotConnection)

    def lay_out(self, view: Viewpoint) -> None:
        """Take the final size at once, so that a jump made now still holds when the tab shows."""
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.canvas.restore(view)

    def show_hits(self, in_view: list[Hit]) -> None:
        """Repaint only if they differ, since a running search reports many times a second."""
        if in_view != self._hits_in_view:
            self._hits_in_view = in_view
            self.canvas.viewport().update()

    def release(self) -> None:
        self.scope.close()
        self._tiles.release()
        self.select.release()
        self.cells.release()
        self._fetched.clear()
        self.canvas.mark_sources.clear()
        self.canvas.scroll_bar.ticks = tuple
        self.canvas.tools = []
        self.deleteLater()

    def jump(self, target: Destination) -> None:
        if target.page:
            self.note_departure()
            self.canvas.go_to(target.page, target.box)

    def note_departure(self) -> None:
        self.behind = [*self.behind[-99:], self.canvas.viewpoint]
        self.ahead = []

    def retrace(self, *, forward: bool) -> None:
        source, other = (self.ahead, self.behind) if forward else (self.behind, self.ahead)
        if source:
            other.append(self.canvas.viewpoint)
            self.canvas.restore(source.pop())

    def show_region(
        self, page: int, region: Box, focus: Box | None = None, *, zoom: bool = False
    ) -> None:
        """Bring a region into view; zoomed to it if asked, or if the last one was."""
        if page != self.canvas.page:
            self.note_departure()
        if zoom:
            self.before_zoom = self.before_zoom or self.canvas.viewpoint
        if self.before_zoom:
            self.canvas.zoom_to(page, region)
        else:
            self.canvas.reveal(page, focus or region)

    def centre_on(self, page: int, focus: Box, context: Box) -> None:
        """Show as much of `context` as leaves `focus` in view."""
        self.leave_region(None)
        if page != self.canvas.page:
            self.note_departure()
        self.canvas.reveal(page, context, centre=True)
        self.canvas.reveal(page, focus, least=True)

    def leave_region(self, keep_in_view: tuple[int, Box] | None) -> None:
        if view := self.before_zoom:
            self.before_zoom = None
            self.canvas.restore(view._replace(turn=self.canvas.pages.turn))
            if keep_in_view:
                self.canvas.reveal(*keep_in_view)

    def selected_words(self) -> list[SelectedRegion]:
        """One for each page."""
        file, hits = self.document.file, map(self.select.selected_hit, self.select.pages)
        return [
            SelectedRegion(self.document, hit.page, hit.region, parts=(hit,))
            for hit in (
                replace(hit, attachment=file.attachment) for hit in hits if hit and hit.text
            )
        ]

    def selected_cells(self) -> Callable[[], SelectedCells] | None:
        """To be called off the window's thread, as it loads the reader of figures."""
        table, cells = self.cells.table, self.cells.cells

        def load(table: Table, ocr: Ocr | None) -> SelectedCells:
            from pdfvision_gui.services.cells import SelectedCells

            return SelectedCells(self.document, table, cells, ocr)

        return partial(load, table, self.ocr) if table else None

    def copy_text(self) -> None:
        pages, ocr = self.select.pages, self.ocr
        self.scope.run(
            lambda: {page: self._read(page, ocr) for page in pages},
            lambda layers: QGuiApplication.clipboard().setText(
                self.select.selected_text({page: layer for page, layer in layers.items() if layer})
            ),
        )

    def find_areas(self, page: int, then: Callable[[list[Box]], None]) -> None:
        """Have the layout model find the page's tables and figures."""

        def look() -> list[Box]:
            from pdfvision_gui.services.documents.visual_regions import visual_regions

            return [area.box.rounded() for area in visual_regions(self.document, page)]

        def found(boxes: list[Box]) -> None:
            self.crop.offers[page] = boxes
            self.canvas.viewport().update()
            then(boxes)

        self.scope.run(look, found)

    def offer_areas(self, page: int) -> None:
        if page not in self.crop.offers:
            self.crop.offers[page] = []
            self.find_areas(page, lambda _: None)

    def _read_labels(self) -> None:
        """It loads every page, so it waits for the first to show, and holds up no drawing."""
        labels = self.document.submit(tasks.labels, len(self.geometries), priority=0.5)
        # Without labels the pages go by their numbers, so a failure needs no word.
        self.scope.watch(labels, self._take_labels, lambda _: None)

    def _take_labels(self, labels: dict[int, str]) -> None:
        if labels:
            self.labels = labels
            self.canvas.moved.emit()

    def _follow(self, link: PageLink) -> None:
        if isinstance(link.target, str):
            self.outside_link.emit(link.target)
        else:
            self.jump(link.target)

    def _read(self, page: int, ocr: Ocr | None) -> TextLayer | None:
        read = self.document.page(page, ocr)
        return (read.survey.needs_ocr and read.layer(Source.OCR)) or read.layer(Source.NATIVE)

    def _text_of(self, page: int) -> TextLayer | None:
        return self._fetch(("text", page, self.ocr), partial(self._read, page, self.ocr))

    def _tables_of(self, page: int) -> tuple[Table, ...] | None:
        def read(ocr: Ocr | None) -> tuple[Table, ...]:
            from pdfvision_gui.services.tables import tables_on

            return tables_on(self.document, page, ocr)

        return self._fetch(("tables", page, self.ocr), partial(read, self.ocr))

    def _links_of(self, page: int) -> list[PageLink] | None:
        task = partial(tasks.links, self.document.file, page)
        return self._fetch(("links", page), lambda: self._pool.submit(task, priority=2).result())

    def _fetch(self, key: tuple[object, ...], work: Callable[[], T]) -> T | None:
        """What `work` gave, or None while it runs in the background."""

        def keep(value: T | PdfVisionError) -> None:
            self._fetched[key] = None if isinstance(value, PdfVisionError) else value
            self.canvas.viewport().update()

        if key not in self._fetched:
            if len(self._fetched) > 3 * _PAGES_KEPT:
                del self._fetched[next(iter(self._fetched))]
            self._fetched[key] = None
            self.scope.run(work, keep, keep)
        fetched: T | None = self._fetched[key]
        return fetched

    def _check_file(self) -> None:
        if not self.path.exists():
            self.banner.say(
                f"{self.path.name} was moved or deleted. It can no longer be read.", "danger"
            )
        elif has_changed(self.document):
            self.banner.say(
                f"{self.path.name} has changed on disk. The pages and hits here are from before.",
                "danger",
                [("Reload", partial(self.reload_wanted.emit, self.pdf))],
            )
