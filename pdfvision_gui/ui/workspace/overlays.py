"""Which marks stand on which page: hits, the selection, and what other panels draw."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.ui.canvas.marks import Mark, MarkStyle
from pdfvision_gui.ui.canvas.scroll_marks import Tick
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.documents.selection import Selection
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.documents.tabs import DocumentTabs
from pdfvision_gui.ui.search.panel import SearchPanel
from pdfvision_gui.ui.search.wording import alarm, is_unsure
from pdfvision_gui.ui.theme import ALERT_COLOUR, SELECTION_COLOUR, query_colour

PageMarks = Mapping[tuple[PdfId, int], Sequence[Mark]]


class Overlays:
    def __init__(self, documents: DocumentTabs, search: SearchPanel, selection: Selection) -> None:
        self._documents, self._selection = documents, selection
        self._session, self._listed = search.session, search.list.hits.listed
        self._others: dict[str, PageMarks] = {}
        documents.opened.connect(self._attach)
        documents.switched.connect(self.refresh)
        selection.changed.connect(self.refresh)
        search.session.progressed.connect(self._refresh_hits)

    def set_marks(self, owner: str, marks: PageMarks) -> None:
        self._others[owner] = marks
        self.refresh()

    def refresh(self) -> None:
        for tab in self._documents.panes.in_view:
            pick = self._selection.current
            # Cells and totals have marks of their own, and no handles to resize them by.
            here = pick and pick.document is tab.document and not (pick.parts or tab.cells.cells)
            tab.crop.region = (pick.page, pick.region) if pick and here else None
            tab.canvas.viewport().update()
        self._refresh_hits()

    def _refresh_hits(self) -> None:
        for tab in self._documents.panes.in_view:
            tab.ocr = self._session.ocr.done_in(tab.pdf)
            tab.show_hits(self._hits_near(tab, tab.canvas.pages_in_view))
            tab.canvas.scroll_bar.refresh()

    def _attach(self, tab: DocumentTab) -> None:
        tab.canvas.mark_sources = {"hits": partial(self._marks, tab), **tab.canvas.mark_sources}
        tab.canvas.scroll_bar.ticks = partial(self._ticks, tab)
        self.refresh()

    def _hits_near(self, tab: DocumentTab, pages: range) -> list[Hit]:
        """With those of the page before, which may run on."""
        results = self._session.results.get(tab.pdf)
        if not results or results.document is not tab.document:
            return []
        numbers = range(pages.start - 1, pages.stop)
        return [hit for page in numbers for hit in self._listed(results.hits_on(page))]

    def _marks(self, tab: DocumentTab, page: int) -> Iterator[Mark]:
        groups: dict[tuple[str, MarkStyle, int], list[Box]] = defaultdict(list)
        for hit in self._hits_near(tab, range(page, page + 1)):
            if boxes := _boxes_on(hit, page):
                groups[_look(hit)] += boxes
        yield from (Mark(boxes, *look) for look, boxes in groups.items())
        for marks in self._others.values():
            yield from marks.get((tab.pdf, page), ())
        pick = self._selection.current
        if pick and pick.hit and pick.document is tab.document:
            yield Mark(_boxes_on(pick.hit, page), SELECTION_COLOUR, MarkStyle.CURRENT)

    def _ticks(self, tab: DocumentTab) -> Iterator[Tick]:
        if results := self._session.results.get(tab.pdf):
            count = len(tab.geometries)
            for page in results.hits:
                if hits := self._listed(results.hits_on(page)):
                    yield (page - 0.5) / count, query_colour(hits[0].query_index), False
            yield from (((page - 0.5) / count, ALERT_COLOUR, True) for page in results.unsearched)


def _boxes_on(hit: Hit, page: int) -> tuple[Box, ...]:
    if hit.page == page:
        return hit.boxes
    return hit.continues.boxes if hit.continues and hit.continues.page == page else ()


def _look(hit: Hit) -> tuple[str, MarkStyle, int]:
    if hit.hidden:
        return ALERT_COLOUR, MarkStyle.HIDDEN, 0
    if alarm(hit):
        return ALERT_COLOUR, MarkStyle.UNSURE, 0
    style = MarkStyle.UNSURE if is_unsure(hit) else MarkStyle.HIT
    return query_colour(hit.query_index), style, hit.query_index
