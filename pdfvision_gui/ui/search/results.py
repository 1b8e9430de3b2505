"""What a search has found in one PDF so far."""

from __future__ import annotations

from dataclasses import dataclass, field

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import PageResult
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.ui.documents.library import PdfId

_OCR_HELPS = {
    "raster_image_no_native_text",
    "vector_graphics_no_native_text",
    "glyph_garbage_text",
    "raster_backed_text_layer",
}


@dataclass(eq=False)
class PdfResults:
    pdf: PdfId
    order: tuple[int, int]
    """The place of its file in the search, and its own among the PDFs in that file."""
    document: Document | None = None
    error: PdfVisionError | None = None
    is_finished: bool = False
    """Every page was reached. One that is not among `pages` was ruled out by the index."""
    pages: dict[int, PageResult] = field(default_factory=dict)
    hits: dict[int, tuple[Hit, ...]] = field(default_factory=dict)
    """By page, for those that have any."""
    hit_count: int = 0
    unsearched: set[int] = field(default_factory=set)
    warned: set[int] = field(default_factory=set)

    @property
    def page_count(self) -> int:
        return self.document.info.page_count if self.document else 0

    @property
    def reached(self) -> int:
        return self.page_count if self.is_finished else len(self.pages)

    @property
    def searched(self) -> int:
        return self.reached - len(self.unsearched)

    @property
    def needing_ocr(self) -> set[int]:
        return {number for number in self.unsearched if self.pages[number].needs_ocr}

    @property
    def pictured(self) -> set[int]:
        """Searched pages on which OCR might find more."""
        return {
            number
            for number in self.warned - self.unsearched
            if any(notice.code in _OCR_HELPS for notice in self.pages[number].notices)
        }

    def hits_on(self, number: int) -> tuple[Hit, ...]:
        return self.hits.get(number, ())

    def note_coverage(self, result: PageResult) -> None:
        """It replaces an earlier result for the page."""
        self.pages[result.number] = result._replace(hits=())
        for pages, holds in ((self.unsearched, not result.searched), (self.warned, result.notices)):
            (pages.add if holds else pages.discard)(result.number)

    def set_hits(self, number: int, hits: tuple[Hit, ...]) -> bool:
        """Returns whether they differ from those that the page had."""
        before = self.hits.pop(number, ())
        if hits:
            self.hits[number] = hits
        self.hit_count += len(hits) - len(before)
        return before != hits
