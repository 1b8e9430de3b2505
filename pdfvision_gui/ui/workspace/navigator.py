"""Keep the selection and the page in view in step."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.navigation import Destination, parse_destination
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.documents.selection import SelectedRegion, Selection
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.documents.tabs import DocumentTabs
from pdfvision_gui.ui.messages import Messages
from pdfvision_gui.ui.search.panel import SearchPanel

if TYPE_CHECKING:
    from pdfvision_gui.services.cells import CellSum


class Navigator:
    def __init__(
        self, documents: DocumentTabs, search: SearchPanel, selection: Selection, messages: Messages
    ) -> None:
        self._documents, self._search, self._selection = documents, search, selection
        self._messages = messages
        self._cropping = self._shows_grid = False
        selection.changed.connect(self._drop_other_selections)
        self._cells_pick: SelectedRegion | None = None
        documents.opened.connect(self._attach)
        documents.dropped.connect(self._drop)
        search.list.chosen.connect(self._show_hit)
        search.list.pdf_chosen.connect(partial(documents.show_pdf, passing=True))
        search.form.place_given.connect(self._go_here)
        search.form.paged.connect(self._scroll)
        search.coverage.page_chosen.connect(self.show_place)

    def show_place(self, pdf: PdfId, page: int, region: Box | None = None) -> None:
        def show(tab: DocumentTab) -> None:
            if box := self._arrive(tab, Destination(page, region)):
                tab.show_region(page, box, zoom=True)

        self._documents.show_pdf(pdf, show, passing=True)

    def show_in_context(
        self, pdf: PdfId, page: int, focus: Box | None, context: Box | None
    ) -> None:
        """At the zoom that the reader has chosen: `focus`, and with it `context` if that fits."""

        def show(tab: DocumentTab) -> None:
            if box := self._arrive(tab, Destination(page, focus)):
                tab.centre_on(page, box, context or box)

        self._documents.show_pdf(pdf, show, passing=True)

    def go(self, tab: DocumentTab, target: Destination) -> None:
        """To a place that the user gave. Its region becomes the selection."""
        page = tab.canvas.page if target.page is None else target.page
        if box := self._arrive(tab, Destination(page, target.box)):
            self._pick(tab, page, box)
            tab.show_region(page, box, zoom=True)

    def paste(self) -> None:
        if target := parse_destination(QGuiApplication.clipboard().text()):
            self._go_here(target)
        else:
            self._messages.tell(
                "The clipboard holds no region. Copy one such as page=3&viewrect=72,180,468,40."
            )

    def toggle_zoom(self, tab: DocumentTab) -> None:
        pick = self._pick_in(tab)
        if tab.before_zoom:
            tab.leave_region(pick and (pick.page, pick.hit.bbox if pick.hit else pick.region))
        elif pick:
            tab.show_region(pick.page, pick.region, zoom=True)
        else:
            self._search.select_first(self._zoom_to_hit)

    def escape(self) -> None:
        """One step back: to the page from a panel, then out of a zoom, then to no selection."""
        self._messages.dismiss()
        if not (tab := self._documents.current):
            return
        if not tab.canvas.hasFocus():
            tab.canvas.setFocus()
        elif tab.before_zoom:
            self.toggle_zoom(tab)
        else:
            tab.select.clear()
            tab.cells.clear()
            self._search.list.clearSelection()
            self._selection.choose(None)

    def turn(self, degrees: int, tab: DocumentTab) -> None:
        tab.canvas.turn(degrees)
        if pick := self._pick_in(tab):
            self._selection.choose(pick)  # Its preview turns too.
            if pick.page == tab.canvas.page:
                tab.show_region(pick.page, pick.region)

    def set_cropping(self, on: bool) -> None:
        self._cropping = on
        for tab in self._documents.tabs:
            tab.crop.drawing = on
            tab.canvas.viewport().update()
        if on and (current := self._documents.current):
            current.offer_areas(current.canvas.page)

    def show_grid(self, on: bool) -> None:
        self._shows_grid = on
        for tab in self._documents.tabs:
            tab.cells.shows_grid = on
            tab.canvas.viewport().update()

    def pick_page(self, tab: DocumentTab) -> None:
        self._pick(tab, tab.canvas.page, tab.geometries[tab.canvas.page - 1].bounds.rounded())

    def pick_area(self, tab: DocumentTab) -> None:
        page = tab.canvas.page

        def pick_next(areas: list[Box]) -> None:
            self._messages.note("" if areas else f"No table or figure was found on page {page}.")
            if areas:
                pick = self._pick_in(tab)
                last = areas.index(pick.region) if pick and pick.region in areas else -1
                area = areas[(last + 1) % len(areas)]
                self._pick(tab, page, area)
                tab.show_region(page, area)

        self._messages.note("Looking for tables and figures…")
        tab.find_areas(page, pick_next)

    def _attach(self, tab: DocumentTab) -> None:
        tab.crop.drawing, tab.cells.shows_grid = self._cropping, self._shows_grid
        tab.cells.changed.connect(partial(self._pick_cells, tab))
        tab.crop.drawn.connect(partial(self._pick, tab))
        tab.crop.reshaped.connect(lambda _, box: self._selection.reshape(box))
        tab.select.clicked.connect(partial(self._search.list.select_at, tab.pdf))

    def _pick_cells(self, tab: DocumentTab) -> None:
        table, cells, load = tab.cells.table, tab.cells.cells, tab.selected_cells()
        if self._cells_pick and tab is self._documents.current:
            self._selection.choose(None)
        if not (table and load):
            return

        def choose(summed: CellSum) -> None:
            if tab.cells.cells is cells:
                region = Box.around(map(table.area_of, cells)).rounded()
                self._cells_pick = SelectedRegion(tab.document, table.page, region, None, *summed)
                self._search.list.clearSelection()
                self._selection.choose(self._cells_pick)

        tab.scope.run(lambda: load().summed(), choose)

    def _drop_other_selections(self) -> None:
        """Or Ctrl+C and Ctrl+D would take words or cells that were selected before."""
        pick = self._selection.current
        if pick is not self._cells_pick:
            self._cells_pick = None
        for tab in self._documents.tabs if pick else ():
            tab.select.clear()
            if not self._cells_pick or tab is not self._documents.current:
                tab.cells.clear()

    def _scroll(self, screens: int) -> None:
        if tab := self._documents.current:
            tab.canvas.scroll_screens(screens)

    def _drop(self, path: Path) -> None:
        if (pick := self._selection.current) and pick.pdf.path == path:
            self._selection.choose(None)

    def _pick_in(self, tab: DocumentTab) -> SelectedRegion | None:
        pick = self._selection.current
        return pick if pick and pick.document is tab.document else None

    def _pick(self, tab: DocumentTab, page: int, region: Box) -> None:
        self._search.list.clearSelection()
        self._selection.choose(SelectedRegion(tab.document, page, region))

    def _show_hit(self, pick: SelectedRegion | None) -> None:
        current = self._selection.current
        if pick and pick.hit:
            self._selection.choose(pick)
            page, region, focus = pick.page, pick.region, pick.hit.bbox

            def show(tab: DocumentTab) -> None:
                if self._pick_in(tab):  # Not if the file has changed since the search.
                    tab.show_region(page, region, focus)

            self._documents.show_pdf(pick.pdf, show, passing=True)
        elif current and current.hit:
            self._selection.choose(None)

    def _zoom_to_hit(self) -> None:
        if (pick := self._selection.current) and pick.hit:
            self.show_place(pick.pdf, pick.page, pick.region)
        else:
            self._messages.note("Select a hit or draw a region to zoom to.")

    def _go_here(self, target: Destination) -> None:
        if tab := self._documents.current:
            self.go(tab, target)

    def _arrive(self, tab: DocumentTab, target: Destination) -> Box | None:
        """The part of the region that is on the page. Without one, it goes to the page."""
        page, region, count = target.page or 0, target.box, len(tab.geometries)
        if not 1 <= page <= count:
            self._messages.tell(
                f"There is no page {page}: {tab.pdf.name} has pages 1 to {count:,}.", "danger"
            )
            return None
        bounds = tab.geometries[page - 1].bounds
        if region and region.clamped(bounds.padded(1)) != region:
            self._messages.tell(
                f"The region {region.to_argument()} reaches outside page {page}, which is"
                f" {bounds.to_argument()}. Check that it is meant for this document.",
                "warning",
            )
        if region and (inside := region.clamped(bounds).rounded()).area:
            return inside
        tab.jump(Destination(page))
        return None
